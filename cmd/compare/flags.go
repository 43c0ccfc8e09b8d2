package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/internal/output/report"
	"github.com/unshuffle/unshuffle/internal/plugin/bridge"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/study"
)

var axisHelp = map[string]string{
	"n":           "rows",
	"p":           "predictors, or a share of n such as 0.1n",
	"m":           "responses",
	"h":           "moved rows, or a share of n",
	"snr":         "‖B‖²/(mσ²), a plain ratio; inf for no noise",
	"design":      "X: gaussian, rademacher, t or correlated",
	"design_df":   "degrees of freedom of a t design",
	"rho":         "correlation of neighbouring columns of a correlated design",
	"b":           `B: diagonal, gaussian, stable-rank, or entries such as "1 0; 0 1"`,
	"stable_rank": "stable rank of B, from 1 to min(p, m)",
	"noise":       "gaussian or t",
	"noise_df":    "degrees of freedom of t noise",
	"block":       "move rows only within blocks of this size; 0 for anywhere",
	"file":        "a correctly linked `file` (.csv, .xlsx or .npy) to move rows in, in place of synthetic data",
}

var optionHelp = map[string]string{
	"trials":  "datasets drawn in each cell: a `number`",
	"seed":    "the `number` that decides every dataset",
	"workers": "`number` of fits run at once (default: one for each CPU)",
	"threads": "`number` of threads for each fit",
	"timeout": "longest `time` for one fit, or for a plugin to load",
}

func addOptionFlags(flags *pflag.FlagSet, names ...string) {
	for _, name := range names {
		flags.String(name, study.DefaultOptions[name], optionHelp[name])
	}
}

// listFlag is a comma list to which a repeated flag adds.
type listFlag struct {
	text string
	set  bool
}

func (l *listFlag) Set(text string) error {
	if l.set {
		text = l.text + "," + text
	}
	l.text, l.set = text, true
	return nil
}

func (l *listFlag) String() string { return l.text }
func (l *listFlag) Type() string   { return "list" }

func flagName(axis string) string { return strings.NewReplacer("_", "-", "file", "data").Replace(axis) }

var readingHelp = map[string]string{
	"x":         "the data file's predictor `columns`: names, numbers from 1, or ranges such as 2-62",
	"y":         "its response `columns`",
	"text":      "predictor `columns` that are categories, though they hold numbers",
	"missing":   "`words` that mean no value, besides NA and an empty cell",
	"keep":      "`words`, such as NA, that are categories and not missing values",
	"decimal":   "the decimal `mark`: point or comma (default: as the numbers show)",
	"delimiter": "the `character` between cells, or tab or space (default: as the rows show)",
	"header":    "the `line` with the names, or none (default: the first full row)",
	"sheet":     "`name` of the workbook's sheet",
	"encoding":  "`name` of a text file's encoding, such as windows-1252 (default: UTF-8)",
	"formulas":  "`saved` accepts the saved values of a workbook that needs recalculating",
}

func addReadingFlags(flags *pflag.FlagSet) {
	for _, key := range study.ReadingKeys {
		flags.Var(&listFlag{}, key, readingHelp[key])
	}
}

// addStudyFlags declares the flags that specFromFlags reads.
func addStudyFlags(flags *pflag.FlagSet) {
	addEstimatorsFlag(flags, defaultEstimators)
	for _, axis := range synth.Axes {
		flags.Var(&listFlag{text: study.DefaultData[axis]}, flagName(axis), axisHelp[axis])
	}
	addReadingFlags(flags)
	addRunFlags(flags)
}

func addEstimatorsFlag(flags *pflag.FlagSet, standard string) {
	flags.SortFlags = false
	flags.Var(&listFlag{text: standard}, "estimators", "names or paths, each with optional :name=value; or all")
}

func addRunFlags(flags *pflag.FlagSet) {
	addOptionFlags(flags, "trials", "seed", "workers", "threads", "timeout")
	flags.String("out", "", "keep records in this `folder`, and run only those that it lacks")
	flags.Bool("retry-failed", false, "run stored failures again")
	flags.Var(&listFlag{}, "rerun", "set aside the stored records of these estimators, and fit them afresh")
	addInterpreterFlags(flags)
}

func addInterpreterFlags(flags *pflag.FlagSet) {
	for _, l := range bridge.Languages {
		flags.String(l.Setting, "", fmt.Sprintf("`program` that runs %s scripts (or set %s)", l.Name, l.Variable()))
	}
}

// givenFlags spells out those of the named settings that the spec has.
func givenFlags(spec study.Spec, names []string) (words []string) {
	for _, name := range names {
		if v, ok := spec.Options[name]; ok {
			words = append(words, "--"+name, v.Text)
		}
	}
	return words
}

func addVersusFlag(flags *pflag.FlagSet) {
	flags.String("versus", "", "add paired differences from the estimator with this `label`")
}

func addFormatFlag(flags *pflag.FlagSet, formats []string) *string {
	return flags.String("format", report.Table, "`name` of the output format: "+strings.Join(formats, ", "))
}

// gridFromFlags holds the data flags that were given.
func gridFromFlags(flags *pflag.FlagSet) study.Grid {
	grid := study.Grid{}
	for _, axis := range synth.Axes {
		if flag := flags.Lookup(flagName(axis)); flag != nil && flag.Changed {
			grid[axis] = study.List("--"+flag.Name, flag.Value.String())
		}
	}
	for _, key := range append(slices.Clone(study.ReadingKeys), "file") { // one value, commas and all
		if flag := flags.Lookup(flagName(key)); flag != nil && flag.Changed {
			grid[key] = []study.Value{{Text: flag.Value.String(), Origin: "--" + flag.Name}}
		}
	}
	return grid
}

// specFromFlags holds only the flags that were given.
func specFromFlags(flags *pflag.FlagSet) (spec study.Spec, err error) {
	spec = study.Spec{Grids: []study.Grid{gridFromFlags(flags)}, Options: map[string]study.Value{}}
	flags.Visit(func(flag *pflag.Flag) {
		spec.Options[flag.Name] = study.Value{Text: flag.Value.String(), Origin: "--" + flag.Name}
	})
	if list, ok := spec.Options["estimators"]; ok {
		spec.Estimators, err = parseEstimators(list.Text)
	}
	return spec, err
}

func parseEstimators(list string) (specs []catalog.Spec, err error) {
	for _, item := range study.List("--estimators", list) {
		if item.Text == "" {
			return nil, errors.New("--estimators has an empty name; compare list shows the names")
		}
		spec := catalog.Parse(item.Text)
		spec.Origin = item.Origin
		specs = append(specs, spec)
	}
	return specs, nil
}

func addAlphaFlag(flags *pflag.FlagSet) {
	flags.String("alpha", study.DefaultOptions["alpha"], "largest `chance` of any wrong verdict on recovery")
}
