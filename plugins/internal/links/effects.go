package links

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// blockEffects predicts each row's residual from the others of its block, as a random intercept.
// Without it, an omitted factor that a block shares would pass for wrong links.
func blockEffects(residuals *mat.Dense, weights []float64, blocks [][]int) *mat.Dense {
	n, m := residuals.Dims()
	effects := mat.NewDense(n, m, nil)
	totals, sums := make([]float64, len(blocks)), make([]float64, len(blocks))
	for c := range m {
		var square, products, pairs float64
		for b, block := range blocks {
			totals[b], sums[b] = 0, 0
			for _, i := range block {
				weighted := weights[i] * residuals.At(i, c)
				square += weighted * residuals.At(i, c)
				products += weighted * sums[b]
				pairs += weights[i] * totals[b]
				totals[b] += weights[i]
				sums[b] += weighted
			}
		}
		// The correlation within blocks is by moments.
		correlation := min(products/pairs/(square/floats.Sum(totals)), 1-1/unknowable)
		for b := 0; correlation > 0 && b < len(blocks); b++ {
			for _, i := range blocks[b] {
				others := totals[b] - weights[i]
				effects.Set(i, c, (sums[b]-weights[i]*residuals.At(i, c))/(others+1/correlation-1))
			}
		}
	}
	return effects
}
