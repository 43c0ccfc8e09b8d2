// Package oraclemap is the yardstick for estimators that expect most rows to be in place.
package oraclemap

import (
	"context"
	"math"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/plugins/internal/rescale"
)

// New returns the estimator.
func New() framework.Estimator { return rescale.Wrap(estimator{}) }

type estimator struct{}

func (estimator) Describe(framework.Params) (framework.Info, error) {
	return framework.Info{
		Name:     "oracle-map",
		Summary:  "oracle-b with a bonus for staying in place: the most probable permutation",
		Revision: "1",
		Uses:     []string{framework.Unmatched, framework.Wide},
		Needs:    framework.Needs{B: true, Sigma: true, H: true},
	}, nil
}

// Fit gives a row the prior 1 − α of staying, and α/n of going to each other row.
// Y may have lost rows after h of the n moved, which leaves α = h/n.
func (estimator) Fit(ctx context.Context, p framework.Problem, _ framework.Params) (framework.Estimate, error) {
	n, _ := p.X.Dims()
	r, _ := p.Y.Dims()
	h := *p.Truth.H
	sigma := *p.Truth.Sigma
	if h == 0 {
		return framework.Estimate{Permutation: assign.Identity(r)}, nil
	}
	// Half a row is taken to stay, which keeps the bonus finite when all have moved.
	alpha := min(float64(h), float64(n)-0.5) / float64(n)
	bonus := sigma * sigma * math.Log((1-alpha)*float64(n)/alpha)
	if bonus == 0 {
		perm, err := assign.MatchFitted(ctx, p.Y, p.X, p.Truth.B)
		return framework.Estimate{Permutation: perm}, err
	}
	scores := assign.Fitted(p.Y, p.X, p.Truth.B)
	for i := range r {
		scores.Sparse = append(scores.Sparse, assign.Entry{Row: i, Col: i, Value: bonus})
	}
	perm, err := assign.Solve(ctx, scores)
	return framework.Estimate{Permutation: perm}, err
}
