package stats

import (
	"math"
	"slices"
	"sort"
	"strconv"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Mean is the t interval. A single value has no limits.
func Mean(values []float64, alpha float64) Interval {
	if len(values) == 0 {
		return Unknown()
	}
	if len(values) == 1 {
		return Interval{values[0], math.NaN(), math.NaN()}
	}
	mean, standardError, t := moments(values)
	half := t.Quantile(1-alpha/2) * standardError
	return Interval{mean, mean - half, mean + half}
}

// TTest is the two-sided p-value for a mean of 0. It is 1 if every value is 0,
// and NaN if the values otherwise give no variance.
func TTest(values []float64) float64 {
	if len(values) < 2 {
		return math.NaN()
	}
	mean, standardError, t := moments(values)
	switch {
	case standardError > 0:
		return 2 * t.Survival(math.Abs(mean)/standardError)
	case mean == 0:
		return 1
	default:
		return math.NaN()
	}
}

func moments(values []float64) (mean, standardError float64, t distuv.StudentsT) {
	n := float64(len(values))
	t = distuv.StudentsT{Sigma: 1, Nu: n - 1}
	if slices.Min(values) == slices.Max(values) {
		return values[0], 0, t // exactly, where summing would round
	}
	mean, deviation := stat.MeanStdDev(values, nil)
	return mean, deviation / math.Sqrt(n), t
}

// Median is the order-statistic interval. Too few values have no limits: under
// six, at alpha = 0.05.
func Median(values []float64, alpha float64) Interval {
	n := len(values)
	sorted := slices.Sorted(slices.Values(values))
	interval := Interval{quantile(sorted, 0.5), math.NaN(), math.NaN()}
	// The most values that can be cut from each end.
	cut := sort.Search(n/2, func(k int) bool { return SignTail(n-k, k) > alpha/2 }) - 1
	if cut >= 0 {
		interval.Low = sorted[cut]
		interval.High = sorted[n-1-cut]
	}
	return interval
}

// Quartiles interpolates as NumPy and R do by default.
func Quartiles(values []float64) (q1, median, q3 float64) {
	sorted := slices.Sorted(slices.Values(values))
	return quantile(sorted, 0.25), quantile(sorted, 0.5), quantile(sorted, 0.75)
}

func quantile(sorted []float64, p float64) float64 {
	if len(sorted) == 0 {
		return math.NaN()
	}
	index, fraction := math.Modf(p * float64(len(sorted)-1))
	low := sorted[int(index)]
	if fraction == 0 || low == sorted[int(index)+1] {
		return low
	}
	return low + fraction*(sorted[int(index)+1]-low)
}

// Round keeps so many significant digits. It goes through decimal text, so the result is the same
// on every processor.
func Round(v float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'e', digits-1, 64), 64)
	return rounded
}
