// Package oraclemap is the yardstick for estimators that expect most rows to be in place.
// X, Y and the true B, σ and h go in, and a permutation comes out. Fit has the whole method.
package oraclemap

import (
	"context"
	"math"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/plugins/internal/rescale"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
)

// New returns the estimator.
func New() framework.Estimator { return rescale.Wrap(estimator{}) }

type estimator struct{}

func (estimator) Describe(framework.Params) (framework.Info, error) {
	return framework.Info{
		Name:     "oracle-map",
		Summary:  "oracle-b with a bonus for staying in place: the most probable permutation",
		Revision: "1",
		Uses:     []string{framework.Unmatched, framework.Wide, framework.Blocks, framework.Trusted},
		Needs:    framework.Needs{B: true, Sigma: true, H: true},
	}, nil
}

// Fit gives a row that can move the prior 1 − α of staying, and α/s of going to each other row
// of the s in its block. Y may have lost rows after h moved, which leaves α as it was.
func (estimator) Fit(ctx context.Context, p framework.Problem, _ framework.Params) (framework.Estimate, error) {
	r, _ := p.Y.Dims()
	h := float64(*p.Truth.H)
	sigma := *p.Truth.Sigma
	if h == 0 {
		return framework.Estimate{Permutation: assign.Identity(r)}, nil
	}
	partition := p.Partition()
	if sigma*sigma == 0 {
		perm, err := partition.MatchFitted(ctx, p.Y, p.X, p.Truth.B)
		return framework.Estimate{Permutation: perm}, err
	}
	parts := partition.Parts(p.X.RawMatrix().Rows)
	movable := float64(rows.Movable(parts))
	// Half a row is taken to stay, which keeps the bonus finite when all have moved.
	alpha := min(h, movable-0.5) / movable
	scores := assign.Fitted(p.Y, p.X, p.Truth.B)
	for _, part := range parts {
		bonus := sigma * sigma * math.Log((1-alpha)*float64(len(part))/alpha)
		for _, i := range part {
			if i < r {
				scores.Sparse = append(scores.Sparse, assign.Entry{Row: i, Col: i, Value: bonus})
			}
		}
	}
	perm, err := partition.Solve(ctx, scores)
	return framework.Estimate{Permutation: perm}, err
}
