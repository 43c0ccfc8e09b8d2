package fit

import "math"

// mostRounding is the share of a variance that rounding may make up before the variance is withheld.
const mostRounding = 1e-3

// Combine is a weighted sum of one response's terms, such as a prediction, with its interval. The noise
// is the standard deviation of anything independent that the interval should also cover.
//
// It has the fewest degrees of freedom of any of its terms. A term of NaN was left out, and counts as 0.
func (f *Fit) Combine(weights []float64, response int, level, noise float64) Term {
	var estimate float64
	var used []int
	for j, w := range weights {
		if term := f.Terms.At(j, response); w != 0 && !math.IsNaN(term) {
			estimate += w * term
			used = append(used, j)
		}
	}
	if len(f.Range) > 1 {
		return f.span(estimate, func(end *Fit) Term { return end.Combine(weights, response, level, noise) })
	}
	if f.Errors == nil {
		return newTerm(estimate, math.NaN(), 0, level)
	}
	freedom := math.Inf(1)
	for _, j := range used {
		freedom = min(freedom, f.Errors.Freedom[j])
	}
	t := newTerm(estimate, f.Errors.ofSum(weights, used, response), freedom, level)
	wider := newTerm(estimate, math.Hypot(t.Error, noise), freedom, level)
	t.Low, t.High = wider.Low, wider.High
	return t
}

// ofSum is NaN if the covariance is unknown, or if its entries cancel so far that rounding decides.
func (e *Errors) ofSum(weights []float64, used []int, response int) float64 {
	if len(used) == 1 {
		return math.Abs(weights[used[0]]) * e.Standard.At(used[0], response)
	}
	if e.Covariance == nil {
		return math.NaN()
	}
	const epsilon = 0x1p-52
	first := response * len(weights)
	var variance, size float64
	for _, j := range used {
		for _, k := range used {
			part := weights[j] * e.Covariance.At(first+j, first+k) * weights[k]
			variance += part
			size += math.Abs(part)
		}
	}
	if epsilon*size > mostRounding*variance {
		return math.NaN()
	}
	return math.Sqrt(variance)
}
