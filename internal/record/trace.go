package record

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
)

const (
	// maxTraceValues keeps a record well within the longest line that a store reads.
	maxTraceValues = 100_000
	maxTraceNames  = 100
	maxTraceName   = 100
)

// Trace has a fit's named vectors, with one value an iteration. None of them is empty.
type Trace map[string][]float64

// NewTrace returns what a record keeps of an estimate's trace, or says why it keeps nothing.
func NewTrace(given map[string][]float64) (Trace, error) {
	var trace Trace
	count := 0
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if name == "" || len(name) > maxTraceName || strings.ContainsFunc(name, unicode.IsControl) {
			return nil, fmt.Errorf("%.40q is no name; use 1 to %d bytes on one line", name, maxTraceName)
		}
		if len(given[name]) == 0 {
			continue
		}
		if trace == nil {
			trace = Trace{}
		}
		trace[name] = given[name]
		count += len(given[name])
	}
	if count > maxTraceValues || len(trace) > maxTraceNames {
		return nil, fmt.Errorf("it passes the limit of %d values or of %d names", maxTraceValues, maxTraceNames)
	}
	return trace, nil
}
