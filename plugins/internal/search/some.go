package search

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/plugins/internal/refit"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
)

// settleSome matches and refits where some rows of X or of Y have no partner.
func (b *Best) settleSome(ctx context.Context, perm []int) ([]int, error) {
	const mostMatches = 40
	for range mostMatches {
		points, centres := b.inUnitsOfNoise(perm)
		next := slices.Repeat([]int{framework.NoPartner}, len(perm))
		for t, own := range rows.Before(b.Parts, len(perm)) {
			partners := rows.Pick(centres, b.Parts[t])
			if b.HasForeign() && len(b.Parts[t]) > 1 {
				own = withPartners(points, own, partners)
			}
			if len(own) == 0 {
				continue
			}
			places, err := assign.Match(ctx, rows.Pick(points, own), partners)
			if err != nil {
				return nil, err
			}
			for k, place := range places {
				next[own[k]] = b.Parts[t][place]
			}
		}
		b.Matches++
		if own, _ := rows.Pairs(next); slices.Equal(next, perm) || len(own) <= b.Full.Rank() {
			break
		}
		perm = next
	}
	return perm, nil
}

// inUnitsOfNoise has the responses and the fitted values. The noise is from the median residual, which wrong
// links hardly sway.
func (b *Best) inUnitsOfNoise(perm []int) (points, centres *mat.Dense) {
	const rounding = 1e-9
	fitted := lsq.Mul(b.Design, refit.Coefficients(b.Design, b.Y, perm))
	own, partners := rows.Pairs(perm)
	residuals := rows.Less(rows.Pick(b.Y, own), rows.Pick(fitted, partners))
	residuals.Apply(func(_, _ int, v float64) float64 { return math.Abs(v) }, residuals)
	_, m := b.Y.Dims()
	units := mat.NewDense(m, m, nil)
	for c := range m {
		deviation := rows.Sorted(rows.Columns(residuals, c, c+1))[len(own)/2] / distuv.UnitNormal.Quantile(0.75)
		units.Set(c, c, 1/cmp.Or(deviation+rounding*mat.Norm(b.Y.ColView(c), math.Inf(1)), 1))
	}
	return lsq.Mul(b.Y, units), lsq.Mul(fitted, units)
}

// withPartners leaves out the rows that lie farther from every centre than noise would take any of them.
func withPartners(points *mat.Dense, own []int, centres *mat.Dense) []int {
	const falseAlarms, leeway = 0.01, 1.5 // The leeway is for the error in the noise and in the fit.
	n, m := points.Dims()
	farthest := math.Sqrt(leeway * distuv.ChiSquared{K: float64(m)}.Quantile(1-falseAlarms/float64(n)))
	return slices.DeleteFunc(slices.Clone(own), func(i int) bool {
		for j := range centres.RawMatrix().Rows {
			if floats.Distance(points.RawRowView(i), centres.RawRowView(j), 2) <= farthest {
				return false
			}
		}
		return true
	})
}
