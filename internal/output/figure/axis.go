package figure

import (
	"math"
	"slices"

	"gonum.org/v1/plot"

	"github.com/unshuffle/unshuffle/internal/analysis/stats"
	"github.com/unshuffle/unshuffle/internal/setting"
)

// These are shares of an axis: the room at each end, and the step from one named place to the next.
const axisMargin, namedStep = 1.0 / 40, 1.0 / 6

// axis is a range that all panels share. Values that are not finite numbers, such as a
// kind of design or an infinite SNR, have named places after the others.
type axis struct {
	title     string
	log       bool
	low, high float64
	finite    float64 // the largest value that is a number
	named     []plot.Tick
	// whole means that only whole numbers get ticks.
	whole bool
	// mostTicks, unless 0, is how many there is room for.
	mostTicks int
}

func newAxis(title string, log bool, values []float64) axis {
	a := axis{title: title, log: log, low: math.Inf(1), high: math.Inf(-1)}
	for _, v := range values {
		if !math.IsNaN(v) && !math.IsInf(v, 0) && (v > 0 || !log) {
			a.low = min(a.low, v)
			a.high = max(a.high, v)
		}
	}
	a.finite = a.high
	switch {
	case a.low > a.high:
		a.low, a.high, a.log = 0, 0, false
	case a.low < a.high:
	case log:
		a.low, a.high = a.low/2, a.high*2
	default:
		a.low -= max(math.Abs(a.low), 1) / 2
		a.high += max(math.Abs(a.high), 1) / 2
	}
	return a
}

func settingAxis(name string, log bool, texts []string) axis {
	var values []float64
	for _, text := range texts {
		values = append(values, number(text))
	}
	a := newAxis(settingTitle(name), log, values)
	numbers := a
	for i, text := range texts {
		if !math.IsNaN(values[i]) && !math.IsInf(values[i], 0) {
			continue
		}
		place := float64(len(a.named) + 1)
		if numbers.low < numbers.high {
			place = numbers.at(1 + place*namedStep)
		}
		a.named = append(a.named, plot.Tick{Value: place, Label: text})
	}
	named := float64(len(a.named))
	if numbers.low == numbers.high { // There are only names, at 1, 2 and so on.
		a.low, a.high = 0.6, named+0.4
	} else if named > 0 {
		a.high = numbers.at(1 + (named+0.2)*namedStep)
	}
	return a
}

// share is how far along the axis a value lies.
func (a axis) share(v float64) float64 {
	if a.log {
		return math.Log(max(v, a.low)/a.low) / math.Log(a.high/a.low)
	}
	return (v - a.low) / (a.high - a.low)
}

// at is the inverse of share, and goes on beyond the ends.
func (a axis) at(share float64) float64 {
	if a.log {
		return a.low * math.Pow(a.high/a.low, share)
	}
	return a.low + share*(a.high-a.low)
}

// relabel takes a title that is set, even an empty one.
func (a *axis) relabel(title setting.Value) {
	if title.IsSet() {
		a.title = title.Text
	}
}

// place reports whether the value is named, and so joined to no neighbour.
func (a axis) place(text string) (at float64, named bool) {
	if i := slices.IndexFunc(a.named, func(t plot.Tick) bool { return t.Label == text }); i >= 0 {
		return a.named[i].Value, true
	}
	return number(text), false
}

// clamp draws a missing limit of an interval at the estimate.
func (a axis) clamp(limit, estimate float64) float64 {
	if math.IsNaN(limit) {
		return estimate
	}
	return min(max(limit, a.low), a.high)
}

func (a axis) apply(to *plot.Axis) {
	to.Min = a.at(-axisMargin)
	to.Max = a.at(1 + axisMargin)
	to.Tick.Marker = a
	to.Label.Text = a.title
	to.Padding = 0
	if a.log {
		to.Scale = plot.LogScale{}
	}
}

// Ticks implements plot.Ticker with round numbers.
func (a axis) Ticks(low, high float64) []plot.Tick {
	if a.named != nil {
		high = a.finite
		if math.IsInf(high, 0) {
			return a.named
		}
	}
	values := linearTicks(low, high)
	if a.log && high/low > 5 {
		values = logTicks(low, high)
	}
	if a.whole {
		values = slices.DeleteFunc(values, func(v float64) bool { return v != math.Round(v) })
	}
	ticks := slices.Clone(a.named)
	for _, v := range a.thinned(values) {
		ticks = append(ticks, plot.Tick{Value: v, Label: short(v)})
	}
	return ticks
}

// thinned keeps the powers of ten of a log axis, and then every second tick, until there is room.
func (a axis) thinned(values []float64) []float64 {
	if a.mostTicks == 0 || len(values) <= a.mostTicks {
		return values
	}
	between := func(v float64) bool { return math.Abs(math.Remainder(math.Log10(v), 1)) > 1e-9 }
	if powers := slices.DeleteFunc(slices.Clone(values), between); a.log && len(powers) > 1 {
		values = powers
	}
	var kept []float64
	for i := 0; i < len(values); i += (len(values) + a.mostTicks - 1) / a.mostTicks {
		kept = append(kept, values[i])
	}
	return kept
}

func linearTicks(low, high float64) (values []float64) {
	step := math.Pow(10, math.Floor(math.Log10((high-low)/7)))
	for _, factor := range []float64{2, 2.5, 2} {
		if (high-low)/step > 7 {
			step *= factor
		}
	}
	for k := math.Ceil(low / step); k*step <= high && len(values) < 10; k++ {
		values = append(values, k*step+0)
	}
	return values
}

func logTicks(low, high float64) (values []float64) {
	decades := math.Log10(high / low)
	multiples := []float64{1}
	if long := low < 0.01 || high > 1e4; decades < 2.8 && !long {
		multiples = []float64{1, 2, 5}
	} else if decades < 2 {
		multiples = []float64{1, 3}
	}
	stride := math.Ceil(decades / 6)
	for power := stride * math.Floor(math.Log10(low)/stride); power <= math.Log10(high); power += stride {
		for _, multiple := range multiples {
			if v := multiple * math.Pow(10, power); v >= low && v <= high {
				values = append(values, v)
			}
		}
	}
	return values
}

func short(v float64) string { return setting.FormatNumber(stats.Round(v, 6) + 0) }
