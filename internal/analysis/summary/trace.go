package summary

import (
	"maps"
	"math"
	"slices"

	"github.com/unshuffle/unshuffle/internal/group"
	"github.com/unshuffle/unshuffle/internal/record"
)

// Step is the median of a row's traces at one iteration.
type Step struct {
	Value
	// Running counts the fits that had not stopped before it.
	Running int
}

func tracesOf(s record.Series) (traces []record.Trace) {
	for _, o := range s.Outcomes {
		if o.Trace != nil {
			traces = append(traces, o.Trace)
		}
	}
	return traces
}

// Steps summarises the row's traces of this name, up to the end of the longest. A fit that has stopped keeps its
// last value, since that is its answer however many more iterations are allowed. The median of only the fits that
// go on would be that of the hard trials.
func (row Row) Steps(name string) []Step {
	var runs [][]float64
	longest := 0
	for _, trace := range row.traces {
		if run := trace[name]; run != nil {
			runs = append(runs, run)
			longest = max(longest, len(run))
		}
	}
	steps := make([]Step, longest)
	for i := range steps {
		var values []float64
		for _, run := range runs {
			if i < len(run) {
				steps[i].Running++
			}
			if v := run[min(i, len(run)-1)]; !math.IsNaN(v) {
				values = append(values, v)
			}
		}
		steps[i].Value = median(values)
	}
	return steps
}

// TraceNames lists those that any row has.
func (r Report) TraceNames() (names []string) {
	for _, row := range r.Rows() {
		for _, trace := range row.traces {
			names = slices.AppendSeq(names, maps.Keys(trace))
		}
		names = group.Distinct(names)
	}
	slices.Sort(names)
	return names
}
