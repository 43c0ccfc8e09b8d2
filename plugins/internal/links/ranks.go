package links

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"
)

// tally is a column's distinct values in rising order, with the number of rows that have each.
type tally struct {
	values []float64
	counts []int
	// of has each row's place among the values.
	of []int32
}

func newTally(m *mat.Dense, column int) tally {
	type entry struct {
		value float64
		row   int
	}
	entries := make([]entry, m.RawMatrix().Rows)
	for i := range entries {
		entries[i] = entry{m.At(i, column), i}
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.value, b.value) })
	t := tally{of: make([]int32, len(entries))}
	for k, e := range entries {
		if k == 0 || e.value != entries[k-1].value {
			t.values = append(t.values, e.value)
			t.counts = append(t.counts, 0)
		}
		t.counts[len(t.counts)-1]++
		t.of[e.row] = int32(len(t.values) - 1)
	}
	return t
}

// sorted is the value that has so many rows before it in rising order.
func (t tally) sorted(before int) float64 {
	k := 0
	for ; before >= t.counts[k]; k++ {
		before -= t.counts[k]
	}
	return t.values[k]
}

// ranks has each row's rank on a scale from 0 to 1. Ties share the middle one.
func (t tally) ranks() []float64 {
	middles := make([]float64, len(t.counts))
	below := 0
	for k, count := range t.counts {
		middles[k] = (float64(below) + float64(count)/2) / float64(len(t.of))
		below += count
	}
	ranks := make([]float64, len(t.of))
	for i, k := range t.of {
		ranks[i] = middles[k]
	}
	return ranks
}

func talliesOf(m *mat.Dense) (tallies []tally) {
	for c := 0; m != nil && c < m.RawMatrix().Cols; c++ {
		tallies = append(tallies, newTally(m, c))
	}
	return tallies
}

// normalScores gives each column the Gaussian's quantiles, in the order of its values.
func normalScores(columns []tally) *mat.Dense {
	scores := mat.NewDense(len(columns[0].of), len(columns), nil)
	for c, t := range columns {
		for i, rank := range t.ranks() {
			scores.Set(i, c, distuv.UnitNormal.Quantile(rank))
		}
	}
	return scores
}

// HasFewValues reports whether so many rows of Y are tied that no file could settle the share.
func HasFewValues(y *mat.Dense) bool { return fewValues(talliesOf(y)) }

// Untied has the normal scores of Y, with ties broken at random.
func Untied(y *mat.Dense, seed uint64) *mat.Dense {
	rng := rand.New(rand.NewPCG(seed, 5))
	untied := mat.DenseCopyOf(y)
	for c, t := range talliesOf(y) {
		for i, place := range t.of {
			untied.Set(i, c, float64(place)+rng.Float64())
		}
	}
	return normalScores(talliesOf(untied))
}
