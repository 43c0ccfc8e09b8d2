package stats

import (
	"cmp"
	"math"
	"slices"
)

// Holm adjusts p-values for having run them all. NaNs are no tests, and stay NaN.
func Holm(pValues []float64) []float64 { return holm(pValues, 0) }

// AgainstBest adjusts the p-values of some rivals against whichever scored best. Picking the best amounts to
// comparing every pair, so this is Holm's method over all pairs, with a p-value of 1 for those not tested.
func AgainstBest(pValues []float64) []float64 {
	rivals := len(pValues)
	return holm(pValues, rivals*(rivals-1)/2)
}

func holm(pValues []float64, untested int) []float64 {
	var order []int
	for i, p := range pValues {
		if !math.IsNaN(p) {
			order = append(order, i)
		}
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(pValues[a], pValues[b]) })
	adjusted := slices.Clone(pValues)
	running := 0.0
	for rank, i := range order {
		running = max(running, float64(untested+len(order)-rank)*pValues[i])
		adjusted[i] = min(running, 1)
	}
	return adjusted
}
