package fitting

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/internal/app"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/data/linked"
	"github.com/unshuffle/unshuffle/internal/fit"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/study"
)

const (
	defaultLevel   = 0.95
	mostReplicates = 100_000
)

// Request is that of compare fit.
type Request struct {
	Source     linked.Source
	Estimators []catalog.Spec
	// MaxShare and Share are nil unless they are given.
	MaxShare, Share *float64
	Level           setting.Typed[float64]
	// Bootstrap is the number of resamples, with 0 for no intervals. Unset, estimators give their own.
	Bootstrap setting.Typed[int]
	study.Settings
	// Links and Page are files to write, or "".
	Links, Page string
	// PageRows lets the page hold values of single rows.
	PageRows bool
	Captions study.Captions
}

var (
	parseLevel = setting.Number(func(v float64) bool { return v >= 0.5 && v <= 0.9999 },
		"a level from 0.5 to 0.9999, such as 0.9")
	parseMaxShare = pointer(setting.Number(func(v float64) bool { return v > 0 && v <= 1 },
		"a share above 0 and up to 1, such as 0.05 for 5%"))
	parseShare = pointer(setting.Number(func(v float64) bool { return v >= 0 && v < 1 },
		"a share from 0 to below 1, such as 0.14 for 14%"))
)

// Options lists its settings.
func (r *Request) Options(defaults app.Defaults) []setting.Option {
	s := &r.Source
	file := append(study.ReadingOptions(s),
		setting.Text(&s.YFile, "y_file",
			"take the responses from this `file`, row by row; --x and --y then default to all"),
		setting.Text(&s.Join, "join", "pair the two files' rows by the IDs in this `column`, not by position"),
		setting.Text(&s.ID, "id", "the `column` that names the rows in --links"),
		setting.Text(&s.WithY, "with_y",
			"predictor `columns` that came with the responses, and so stay with them").As(setting.Several),
	)
	for _, role := range data.Roles {
		file = append(file, study.RoleOption(s, role))
	}
	file = append(file,
		setting.Parsed(&r.MaxShare, parseMaxShare, "max_share", "",
			"a ceiling on the expected `share` of wrong links, such as 0.05"),
		setting.Parsed(&r.Share, parseShare, "share", "", "the known `share` of wrong links, such as 0.14"),
	)
	running := slices.Concat([]setting.Option{
		setting.Optional(&r.Level, parseLevel, "level", fmt.Sprint(defaultLevel),
			"the confidence `level` of the intervals"),
		setting.Optional(&r.Bootstrap, parseBootstrap, "bootstrap", "",
			"take intervals from this `number` of resamples, not the sandwich; 0 for none"),
	}, r.Settings.Options("seed", "workers", "threads", "timeout"), r.InterpreterOptions())
	return slices.Concat(
		[]setting.Option{
			app.EstimatorsOption(&r.Estimators, defaults.File),
			setting.Parsed(&s.Family, parseFamily, framework.Family, framework.Gaussian,
				"`name` of the responses' family: "+strings.Join(framework.Families, ", ")),
		},
		setting.Under(setting.FileGroup, file...), setting.Under(setting.RunningGroup, running...),
		setting.Under(setting.OutputGroup,
			setting.Parsed(&r.Links, parseCSVName, "links", "",
				"write each row's probability of being right, and any partner, to this CSV `file`"),
			setting.Text(&r.Page, "html",
				"write this `file`: one page with the coefficients, residuals and link probabilities"),
			setting.Toggle(&r.PageRows, "html_rows", "let that page hold single rows' values and IDs"),
		),
		r.Captions.Options(),
	)
}

func parseFamily(v setting.Value) (string, error) { return v.OneOf(framework.Families...) }

func pointer(parse func(setting.Value) (float64, error)) func(setting.Value) (*float64, error) {
	return func(v setting.Value) (*float64, error) {
		number, err := parse(v)
		return &number, err
	}
}

func parseBootstrap(v setting.Value) (int, error) {
	count, err := v.Int(0, mostReplicates)
	if count > 0 && count < fit.FewestReplicates {
		return 0, v.Errorf("use 0, or at least %d", fit.FewestReplicates)
	}
	return count, err
}

func parseCSVName(v setting.Value) (string, error) {
	if extension := strings.ToLower(filepath.Ext(v.Text)); extension == ".xlsx" || extension == ".npy" {
		return "", v.Errorf("this is written as CSV; end the name in .csv")
	}
	return v.Text, nil
}

func (r Request) fitOptions() fit.Options {
	settings := r.WithDefaults()
	options := fit.Options{
		Level: r.Level.Or(defaultLevel), Replicates: r.Bootstrap.Is, MaxShare: r.MaxShare, Share: r.Share,
		Sensitivity: r.Page != "", Seed: settings.Seed, Workers: settings.Workers, Host: settings.Host,
	}
	if r.Bootstrap.Is > 0 {
		options.Intervals = fit.Bootstrap
	} else if r.Bootstrap.IsSet() {
		options.Intervals = fit.NoIntervals
	}
	return options
}
