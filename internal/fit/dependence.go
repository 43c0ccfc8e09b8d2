package fit

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/internal/data/linked"
)

const (
	// leastEvidence is how many standard errors a sign of dependence needs.
	leastEvidence = 4
	// leastDesignEffect would bring a 95% interval's coverage under 90%.
	leastDesignEffect = 1.5
)

// dependenceNotes takes residuals from a fit that discounts wrong links, if there is one.
func (r Result) dependenceNotes() []string {
	if len(r.WithTerms()) == 0 {
		return nil
	}
	const effect = "intervals assume independent rows, and will be too narrow"
	if correlation, serious := r.Leading().serialCorrelation(r.Data); serious {
		const cause = "neighbouring rows have correlated residuals (lag-1 correlation %.2f); "
		return []string{fmt.Sprintf(cause+effect, correlation)}
	}
	if designEffect := r.Leading().designEffect(r.Data); designEffect > leastDesignEffect {
		const cause = "rows in the same block have correlated residuals (design effect %.1f); "
		return []string{fmt.Sprintf(cause+effect, designEffect)}
	}
	return nil
}

// serialCorrelation is the largest lag-1 correlation of any response's residuals, and
// whether it is enough to put intervals in doubt.
func (f *Fit) serialCorrelation(d *linked.Data) (largest float64, serious bool) {
	r, weights := f.residuals(d)
	for c, mean := range f.offsets(d) {
		var product, square float64
		for i := 1; i < len(weights); i++ {
			a := r.At(i-1, c) - mean
			b := r.At(i, c) - mean
			w := weights[i-1] * weights[i]
			product += w * a * b
			square += w * (a*a + b*b) / 2
		}
		if square > rounding(d, c) {
			largest = max(largest, product/square)
		}
	}
	return largest, largest > max(0.2, leastEvidence/math.Sqrt(float64(len(weights))))
}

// designEffect is the factor by which the blocks raise the variance of the mean residual.
// It is the largest for any response that chance does not explain, or else 1.
func (f *Fit) designEffect(d *linked.Data) float64 {
	largest := 1.0
	if d.Blocks == nil {
		return largest
	}
	r, weights := f.residuals(d)
	for c, mean := range f.offsets(d) {
		sums := make([]float64, slices.Max(d.Blocks)+1)
		squares := make([]float64, len(sums))
		var fourthPowers float64
		for i, block := range d.Blocks {
			residual := weights[i] * (r.At(i, c) - mean)
			sums[block] += residual
			squares[block] += residual * residual
			fourthPowers += math.Pow(residual, 4)
		}
		clustered := floats.Dot(sums, sums)
		independent := floats.Sum(squares)
		// Their difference sums the products of pairs in a block, which are uncorrelated if rows are independent.
		standardError := math.Sqrt(2 * (floats.Dot(squares, squares) - fourthPowers))
		if independent > rounding(d, c) && clustered-independent > leastEvidence*standardError {
			largest = max(largest, clustered/independent)
		}
	}
	return largest
}

// rounding is the sum of squares below which a response's residuals say nothing.
func rounding(d *linked.Data, response int) float64 {
	return 1e-12 * math.Pow(mat.Norm(d.Y.ColView(response), 2), 2)
}
