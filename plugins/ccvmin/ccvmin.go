// Package ccvmin seeks the least-squares permutation for one response, by branch and bound.
//
// With U an orthonormal basis of X, the best permutation maximises ‖z‖² over z = UᵀΠy. Start at Fit.
// search.go divides the box that holds z, and sorter.go maximises a linear function of z.
// X and Y go in, and a permutation and its refit come out.
//
// # Method
//
// On a box, ‖z‖² ≤ (l + u)ᵀz − lᵀu, which a sort maximises; up to 50 rounds of refitting and sorting from there give a
// candidate. It halves the longest side of each box that could hold a better one.
//
// As in its authors' program, boxes are examined from depth 2p to 2p + 2 (2p + 4 from p = 7, and 19 at most), so the
// answer is not certified. We sort where they solve assignments, go depth first, and have no tolerance.
package ccvmin

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/plugins/internal/rescale"
	"github.com/unshuffle/unshuffle/plugins/internal/slow"
)

// boxSeconds is about what a box of the last depth costs for each row, with those above it.
const boxSeconds = 1.5e-6

// New returns the estimator.
func New() framework.Estimator { return rescale.Wrap(estimator{}) }

type estimator struct{}

func (estimator) Describe(params framework.Params) (framework.Info, error) {
	_, err := slow.Read(params)
	return framework.Info{
		Name:       "ccvmin",
		Summary:    "Branch and bound on a concave form of least squares: for one response and few predictors",
		Citation:   "Peng and Tsakiris 2020",
		Revision:   "1",
		Uses:       []string{framework.Blocks, framework.Trusted},
		Parameters: []framework.Parameter{slow.Parameter},
	}, err
}

func (estimator) Fit(ctx context.Context, p framework.Problem, params framework.Params) (framework.Estimate, error) {
	allowSlow, err := slow.Read(params)
	if err != nil {
		return framework.Estimate{}, err
	}
	n, m := p.Y.Dims()
	if m > 1 {
		return framework.Estimate{NotApplicable: "it takes one response"}, nil
	}
	design := lsq.Factorize(p.X)
	_, last := depths(design.Rank())
	if answer, declined := slow.Declined(math.Ldexp(boxSeconds*float64(n), last), allowSlow); declined {
		return answer, nil
	}
	fit := framework.Estimate{Permutation: assign.Identity(n), Warnings: design.Warnings()}
	if design.Rank() > 0 {
		s := newSorter(design.Basis(), mat.Col(nil, 0, p.Y), p.Partition().Parts(n))
		z, err := maximise(ctx, s)
		if err != nil {
			return framework.Estimate{}, err
		}
		fit.Permutation, err = p.Partition().MatchFitted(ctx, p.Y, design.Basis(), mat.NewDense(len(z), 1, z))
		if err != nil {
			return framework.Estimate{}, err
		}
	}
	fit.Coefficients = design.Solve(p.Y, fit.Permutation)
	return fit, nil
}
