package figure

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/group"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/setting"
)

// point is one row of a summary.
type point struct {
	*summary.Row
	value summary.Value
	// steps are its medians by iteration, in a plot of traces.
	steps []summary.Step
	// estimator is the label, without the parameters that are axes.
	estimator string
	// panel and line name its place in a drawing.
	panel, line string
	// settings holds every parameter by name, those of the estimator included.
	settings map[string]string
	// written has texts that stand in place of its cell's values in the data file, by axis.
	written map[string]string
}

// Settings of a point that are no parameters.
const (
	seedAxis    = "seed"
	machineAxis = "timed on"
)

// dataPrefix marks a data parameter whose bare name means an estimator's.
const dataPrefix = "data."

// dataAxes lists the settings that make panels when they vary. A name that an estimator's parameter
// has too is the data's only if the cells differ in it.
func dataAxes(r summary.Report) []string {
	taken := map[string]string{}
	for _, row := range r.Rows() {
		maps.Copy(taken, parameters(row.Identity))
	}
	cells := r.Cells()
	axes := data.Columns(cells)
	for i, name := range axes {
		differs := func(c data.Cell) bool { return c.Value(name) != cells[0].Value(name) }
		if _, ok := taken[name]; ok && !data.IsMain(name) && !slices.ContainsFunc(cells, differs) {
			axes[i] = dataPrefix + name
		}
	}
	return append(axes, seedAxis, machineAxis)
}

func parameters(e plugin.Identity) (values map[string]string) {
	_ = json.Unmarshal([]byte(e.Params), &values) // An identity's are valid.
	return values
}

// collect makes a point of each row.
func (f *Figure) collect(r summary.Report) {
	for _, row := range r.Rows() {
		p := point{Row: &row, value: row.Value(f.metric), estimator: row.Label}
		f.addSettings(&p)
		f.points = append(f.points, p)
	}
}

// measured reports whether a point has what the figure draws.
func (f *Figure) measured(p point) bool {
	untimed := f.Plot == Time && p.Value(metric.Seconds).Kind != summary.Measured
	return p.value.Kind == summary.Measured && !untimed
}

func (f *Figure) addSettings(p *point) {
	p.settings = map[string]string{}
	for name, value := range parameters(p.Identity) {
		if p.Choice != nil && slices.Contains(p.Choice.Varied(), name) {
			continue // A tuned estimator has no one value of it.
		}
		p.settings[name] = value
		if f.asksFor(p.Name + "." + name) {
			p.settings[p.Name+"."+name] = value
		}
	}
	for _, axis := range f.dataAxes {
		p.settings[axis] = p.Cell.Value(strings.TrimPrefix(axis, dataPrefix))
	}
	p.settings[seedAxis] = strconv.FormatUint(p.Seed, 10)
	for _, r := range f.ratios() {
		if v := r.in(p.Cell); v != "" {
			p.settings[r.String()] = v
		}
	}
	if (f.Plot == Time || f.metric.Timed) && p.Value(metric.Seconds).Kind == summary.Measured {
		p.settings[machineAxis] = p.Machine.String()
	}
	if v, ok := p.Cell.LogDetRatio(); ok {
		p.settings[logDet] = setting.FormatNumber(v)
	}
}

func (f *Figure) asksFor(name string) bool {
	return slices.ContainsFunc(slices.Concat(f.Against, f.Lines), func(v setting.Value) bool { return v.Text == name })
}

// distinct lists a setting's values: numbers in rising order, and text as it comes.
func distinct(points []point, name string) (values []string) {
	for _, p := range points {
		if v, ok := p.settings[name]; ok {
			values = append(values, v)
		}
	}
	values = group.Distinct(values)
	slices.SortStableFunc(values, func(a, b string) int {
		if math.IsNaN(number(a) - number(b)) {
			return 0
		}
		return cmp.Compare(number(a), number(b))
	})
	return values
}

func number(text string) float64 { return setting.Value{Text: text}.Float() }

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
	for _, name := range data.Names(func(axis *data.Axis) bool { return axis.Type == data.Size }) {
		if slices.Contains(keep, name) {
			continue
		}
		spellings := make([][]string, len(points))
		occurrences := map[string]int{} // at how many values of n each spelling occurs
		var uses [][2]string
		for i, p := range points {
			spellings[i] = spellingsOf(p.settings[name], p.Cell.N)
			for _, spelling := range spellings[i] {
				uses = append(uses, [2]string{spelling, p.settings[data.N]})
			}
		}
		for _, use := range group.Distinct(uses) {
			occurrences[use[0]]++
		}
		chosen := widest(spellings, occurrences)
		// With 0.25n and 0.5n at a doubling n, a size occurs as often as a share, but leaves more curves.
		for i := range spellings {
			spellings[i] = slices.Concat(spellings[i][1:], spellings[i][:1])
		}
		if shares := widest(spellings, occurrences); len(group.Distinct(shares)) < len(group.Distinct(chosen)) {
			chosen = shares
		}
		for i, p := range points {
			if p.settings[name] != "" {
				p.settings[name] = chosen[i]
			}
		}
	}
}

// widest picks the first of each list's spellings that occur at the most values of n.
func widest(spellings [][]string, occurrences map[string]int) (chosen []string) {
	for _, own := range spellings {
		chosen = append(chosen, slices.MaxFunc(own, func(a, b string) int { return occurrences[a] - occurrences[b] }))
	}
	return chosen
}

// spellingsOf lists a size as it is, and then as the shares of n that give it, round ones first.
func spellingsOf(size string, n int) []string {
	spellings := []string{size}
	for _, step := range []int{50, 10, 1} {
		for thousandths := step; thousandths <= 1000; thousandths += step {
			if strconv.Itoa(thousandths*n/1000) == size {
				spellings = append(spellings, short(float64(thousandths)/1000)+"n")
			}
		}
	}
	return spellings
}

func withoutParameter(label, name string) string {
	return regexp.MustCompile(":"+regexp.QuoteMeta(name)+"=[^:]*").ReplaceAllString(label, "")
}
