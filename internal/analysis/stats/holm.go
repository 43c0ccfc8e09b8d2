package stats

import (
	"cmp"
	"math"
	"slices"
)

// Holm adjusts p-values for having run them all. NaNs are no tests, and stay NaN.
func Holm(pValues []float64) []float64 {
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
		running = max(running, float64(len(order)-rank)*pValues[i])
		adjusted[i] = min(running, 1)
	}
	return adjusted
}
