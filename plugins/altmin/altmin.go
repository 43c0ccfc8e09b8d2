// Package altmin refines the one-step estimate by alternating minimisation.
// X and Y go in, and a permutation and its refit come out. Fit has the whole method.
package altmin

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/plugins/internal/refit"
	"github.com/unshuffle/unshuffle/plugins/internal/rescale"
	"github.com/unshuffle/unshuffle/plugins/internal/trace"
)

var iterations = framework.Parameter{
	Name:    "iterations",
	Default: "100",
	Summary: "most rounds after the first match; 0 is onestep",
}

// New returns the estimator.
func New() framework.Estimator { return rescale.Wrap(estimator{}) }

type estimator struct{}

func parse(params framework.Params) (limit int, traced bool, _ error) {
	limit, errLimit := params.Int(iterations, 0)
	traced, errTrace := trace.Wanted(params)
	return limit, traced, errors.Join(errLimit, errTrace)
}

func (estimator) Describe(params framework.Params) (framework.Info, error) {
	_, _, err := parse(params)
	return framework.Info{
		Name:       "altmin",
		Summary:    "Starts as onestep, then matches and refits until the permutation stops changing",
		Citation:   "Zhang and Li, ICML 2020, section 3.2",
		Revision:   "1",
		Uses:       []string{framework.Unmatched, framework.Blocks, framework.Trusted},
		Parameters: []framework.Parameter{iterations, trace.Parameter},
	}, err
}

// Fit alternates perm ← match(Y, X·B) and B ← refit(perm). Round 0, from
// B = XᵀY, is the one-step estimator.
func (estimator) Fit(ctx context.Context, p framework.Problem, params framework.Params) (framework.Estimate, error) {
	limit, traced, err := parse(params)
	if err != nil {
		return framework.Estimate{}, err
	}
	matcher := p.Partition().Matcher()
	regression := refit.New(p.X, p.Y)
	recorder := trace.New(traced, p.X, p.Y)
	fit := framework.Estimate{Coefficients: start(p.X, p.Y)}
	for round := 0; round <= limit && !fit.Converged; round++ {
		perm, err := matcher.MatchFitted(ctx, p.Y, p.X, fit.Coefficients)
		if err != nil {
			return framework.Estimate{}, err
		}
		recorder.Add(perm)
		fit.Iterations = round
		fit.Converged = slices.Equal(perm, fit.Permutation)
		if !fit.Converged {
			fit.Permutation = perm
			fit.Coefficients, fit.Warnings = regression.On(perm)
		}
	}
	fit.Trace = recorder.Trace()
	return fit, nil
}

// start returns XᵀY, over the rows of X that Y is presumed to belong to.
//
// If Y has fewer rows than X, the scale of B decides which rows are matched. The rows of Y
// are a sample of those of X·B, noise aside, so B is scaled to give both the same mean square.
func start(x, y *mat.Dense) *mat.Dense {
	n, p := x.Dims()
	r, _ := y.Dims()
	if r >= n {
		return lsq.Mul(x.T(), y)
	}
	b := lsq.Mul(x.Slice(0, r, 0, p).T(), y)
	fittedSize := mat.Norm(lsq.Mul(x, b), 2) / math.Sqrt(float64(n))
	wantedSize := mat.Norm(y, 2) / math.Sqrt(float64(r))
	if fittedSize > 0 {
		b.Scale(wantedSize/fittedSize, b)
	}
	return b
}
