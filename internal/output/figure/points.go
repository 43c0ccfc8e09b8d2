package figure

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"

	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/study"
)

// point is one row of a summary.
type point struct {
	*summary.Row
	source record.Source
	value  summary.Value
	// estimator is the label, without the parameters that are axes.
	estimator string
	// settings holds every parameter by name, those of the estimator included.
	settings map[string]string
}

// dataAxes are the settings that make panels when they vary.
var dataAxes = append(slices.Clone(synth.Axes), "seed", "timed on")

func collect(r summary.Report, spec Spec) (points []point, err error) {
	metric, plain := record.ParseMetric(spec.Metric)
	for _, b := range r.Blocks {
		for i := range b.Rows {
			p := point{Row: &b.Rows[i], source: b.Source, estimator: b.Rows[i].Label, settings: map[string]string{}}
			if plain {
				p.value = p.Metrics[metric]
			} else if p.TimeRatio != nil {
				p.value = *p.TimeRatio
			}
			if p.value.Kind != summary.Measured || spec.Plot == Time && p.Metrics[record.Seconds].Kind != summary.Measured {
				continue
			}
			if err := json.Unmarshal([]byte(p.Params), &p.settings); err != nil {
				return nil, err
			}
			for column, value := range b.Cell.Values() {
				p.settings[synth.Axes[column]] = value
			}
			p.settings["seed"] = strconv.FormatUint(b.Seed, 10)
			p.settings["timed on"] = ""
			if spec.Plot == Time || metric == record.Seconds {
				p.settings["timed on"] = p.Machine.String()
			}
			if v, ok := b.Cell.LogDetRatio(); ok {
				p.settings[logDet] = synth.FormatNumber(v)
			}
			points = append(points, p)
		}
	}
	if points == nil {
		return nil, fmt.Errorf("there is nothing to draw: no estimator here has a measured %s", spec.Metric)
	}
	return points, nil
}

// distinct lists a setting's values: numbers in rising order, and text as it comes.
func distinct(points []point, name string) (values []string) {
	for _, p := range points {
		if v, ok := p.settings[name]; ok && !slices.Contains(values, v) {
			values = append(values, v)
		}
	}
	slices.SortStableFunc(values, func(a, b string) int {
		if gap := number(a) - number(b); gap < 0 {
			return -1
		} else if gap > 0 {
			return 1
		}
		return 0
	})
	return values
}

func number(text string) float64 { return study.Value{Text: text}.Float() }

func knownSettings(points []point) []string {
	known := map[string]bool{}
	for _, p := range points {
		for name, value := range p.settings {
			if value != "" {
				known[name] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(known))
}

// asShares respells a size as a share of n where that joins more cells, so that p = 0.1n
// is one curve along n.
func asShares(points []point, keep []string) {
	for _, name := range []string{"p", "m", "h", "block"} {
		spellings := make([][]string, len(points))
		reach := map[string][]string{}
		for i, p := range points {
			spellings[i] = []string{p.settings[name]}
			for _, step := range []int{50, 10, 1} { // thousandths, round ones first
				for share := step; share <= 1000; share += step {
					if strconv.Itoa(share*p.source.Cell.N/1000) == p.settings[name] && !slices.Contains(keep, name) {
						spellings[i] = append(spellings[i], short(float64(share)/1000)+"n")
					}
				}
			}
			for _, spelling := range spellings[i] {
				reach[spelling] = appendNew(reach[spelling], p.settings["n"])
			}
		}
		for i, p := range points {
			p.settings[name] = slices.MaxFunc(spellings[i], func(a, b string) int { return len(reach[a]) - len(reach[b]) })
		}
	}
}

func withoutParameter(label, name string) string {
	return regexp.MustCompile(":"+regexp.QuoteMeta(name)+"=[^:]*").ReplaceAllString(label, "")
}
