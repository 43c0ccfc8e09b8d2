package relink

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/plugins/internal/evidence"
	"github.com/unshuffle/unshuffle/plugins/internal/links"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
	"github.com/unshuffle/unshuffle/plugins/internal/whiten"
)

// noiseShares are the shares of Y that starts from the sums take for noise, in turn. They were set by trial.
var noiseShares = []float64{0.1, 0.005, 0.4}

// FromSums starts from the sums over blocks and the trusted rows, which no wrong link changes, and matches
// and refits from there. It returns nil unless that ends in a fit which chance cannot explain.
func FromSums(ctx context.Context, file *links.File) (*Links, error) {
	q := whiten.All(file.Design)
	if q == nil || len(file.Parts) == 1 || file.HasCovariates() {
		return nil, nil
	}
	for _, share := range noiseShares {
		b := ridge(rows.Sums(q, file.Parts), rows.Sums(file.Y, file.Parts), share)
		perm, err := file.Partition.MatchFitted(ctx, file.Y, q, b)
		if err != nil {
			return nil, err
		}
		settled, err := Settle(ctx, file, perm)
		if err != nil {
			return nil, err
		}
		if Evidence(file.Data, settled.Perm) >= evidence.Convincing {
			return settled.Assess(), nil
		}
	}
	return nil, nil
}

// ridge is the posterior mean of B for whitened predictors, if noise is this share of Y.
func ridge(q, y *mat.Dense, noiseShare float64) *mat.Dense {
	_, p := q.Dims()
	gram := lsq.Mul(q.T(), q)
	for j := range p {
		gram.Set(j, j, gram.At(j, j)+float64(p)*noiseShare/(1-noiseShare))
	}
	return lsq.Factorize(gram).Solve(lsq.Mul(q.T(), y), nil)
}
