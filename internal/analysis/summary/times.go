package summary

import (
	"cmp"
	"maps"
	"slices"
	"unique"

	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/record"
)

type machine = unique.Handle[record.Machine]

// machines ranks where times were taken: first by how many of the series have
// times there, then by how many times.
func machines(series ...record.Series) []machine {
	estimators := map[machine]int{}
	fits := map[machine]int{}
	for _, s := range series {
		own := map[machine]int{}
		for _, o := range s.Outcomes {
			if o.Status == record.OK {
				own[o.Machine]++
			}
		}
		for m, count := range own {
			estimators[m]++
			fits[m] += count
		}
	}
	return slices.SortedFunc(maps.Keys(fits), func(a, b machine) int {
		return cmp.Or(estimators[b]-estimators[a], fits[b]-fits[a], cmp.Compare(a.Value().String(), b.Value().String()))
	})
}

// time summarises the times of one machine, the block's first if possible, and notes
// the others. It returns the outcomes that it used.
func (row *Row) time(s record.Series, inBlock []machine) (timed []record.Outcome) {
	row.Values[metric.Seconds.Name] = median(nil)
	own := machines(s)
	if len(own) == 0 {
		return nil
	}
	preferred := inBlock[0]
	if !slices.Contains(own, preferred) {
		row.OtherMachine = true
		row.notef("timed on (%v), unlike the rest of this cell (%v)", own[0].Value(), preferred.Value())
		preferred = own[0]
	}
	for _, m := range own {
		var outcomes []record.Outcome
		var seconds []float64
		for _, o := range s.Outcomes {
			if o.Status == record.OK && o.Machine == m {
				outcomes = append(outcomes, o)
				seconds = append(seconds, o.Value(metric.Seconds))
			}
		}
		if value := median(seconds); m == preferred {
			timed = outcomes
			row.Values[metric.Seconds.Name] = value
			row.Machine = m.Value()
		} else {
			row.notef("the time is from (%v); %d more fits took a median of %.3g ms on (%v)",
				preferred.Value(), value.Covered, 1000*value.Estimate, m.Value())
		}
	}
	return timed
}
