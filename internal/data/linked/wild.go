package linked

import (
	"fmt"
	"math"
	"slices"
)

const (
	// A value is wild beyond wildRanges times the range of the others. This was set by trial.
	wildRanges = 5
	// The others are all but mostWild at each end, and there must be at least fewestOthers.
	mostWild, fewestOthers = 2, 10
	mostWildNotes          = 5
)

// noteWild names the value that lies farthest out in each column, if it is far beyond all but a few.
func (d *Data) noteWild(columns []column) {
	if len(d.Used) < fewestOthers+2*mostWild {
		return
	}
	wayOut := "give --missing"
	if d.fromArrays {
		wayOut = "make it missing"
	}
	for _, c := range columns {
		low, high := inner(c.values)
		beyond := func(v float64) float64 { return math.Abs(v - min(max(v, low), high)) }
		farthest := 0
		for i, v := range c.values {
			if beyond(v) > beyond(c.values[farthest]) {
				farthest = i
			}
		}
		if low < high && beyond(c.values[farthest]) > wildRanges*(high-low) && len(d.RowNotes) < mostWildNotes {
			const format = "row %d has a wild value, %g, in %s, where nearly all lie from %.4g to %.4g; " +
				"mend it, or %s if it means no value"
			note := fmt.Sprintf(format, d.RowNumber(d.Used[farthest]), c.values[farthest], c.name, low, high, wayOut)
			d.RowNotes = append(d.RowNotes, note)
		}
	}
}

// inner returns the least and the greatest of the values, mostWild at each end aside.
func inner(values []float64) (low, high float64) {
	least := slices.Sorted(slices.Values(values[:mostWild+1]))
	greatest := slices.Clone(least)
	for _, v := range values[mostWild+1:] {
		if v < least[mostWild] {
			least[mostWild] = v
			slices.Sort(least)
		}
		if v > greatest[0] {
			greatest[0] = v
			slices.Sort(greatest)
		}
	}
	return least[mostWild], greatest[0]
}
