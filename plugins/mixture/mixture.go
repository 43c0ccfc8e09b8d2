// Package mixture is an estimator that uses the fact that most rows have not moved.
package mixture

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/plugins/internal/rescale"
)

var relinking = framework.Parameter{Name: "relink", Default: "auto", Summary: "auto, or never, which only weights the rows and takes linear time"}

const (
	weakSignal = "the signal is too weak to re-link rows; only the coefficients can be trusted"
	someSignal = "the signal is too weak to re-link every row; the coefficients rest on the rows in place"
	noSignal   = "found no rows in place: nearly all have moved, or X predicts Y too weakly or not linearly; this is plain least squares"
	fewRows    = "there are too few rows for so many predictors to show a wrong link; this is plain least squares"
	fewValues  = "the responses take few values, so noise cannot be told from wrong links; this is plain least squares"
)

// New returns the estimator.
func New() framework.Estimator { return rescale.Wrap(estimator{}) }

type estimator struct{}

func (estimator) Describe(params framework.Params) (framework.Info, error) {
	_, err := params.Choice(relinking, "auto", "never")
	return framework.Info{
		Name:       "mixture",
		Summary:    "EM over which rows are in place, then assignment with a bonus for staying",
		Citation:   "this project; the EM follows Slawski, Diao and Ben-David, arXiv 1910.01623",
		Revision:   "1",
		Parameters: []framework.Parameter{relinking},
	}, err
}

func (estimator) Fit(ctx context.Context, p framework.Problem, params framework.Params) (framework.Estimate, error) {
	n, _ := p.X.Dims()
	plain := lsq.Factorize(p.X)
	fit := framework.Estimate{Permutation: assign.Identity(n), Warnings: plain.Warnings()}
	giveUp := func(reason string) (framework.Estimate, error) {
		fit.Coefficients, fit.Warnings = plain.Solve(p.Y, nil), append(fit.Warnings, reason)
		return fit, nil
	}
	if n <= plain.Rank()+1 {
		return giveUp(fewRows)
	}
	if discrete(p.Y) {
		return giveUp(fewValues)
	}
	model := newModel(p)
	if err := model.learn(ctx); err != nil {
		return fit, err
	}
	if model.collapsed() {
		return giveUp(noSignal)
	}
	fit.Coefficients, fit.Iterations, fit.Converged = model.coefficients(p.X), model.rounds, model.converged
	fit.MovedShare, fit.InPlace = new(model.alpha), model.inPlace
	if params.Text(relinking) == "never" {
		return fit, nil
	}

	links, err := model.relink(ctx)
	if err != nil {
		return fit, err
	}
	fit.Permutation, fit.LinkProbability = links.perm, links.probability
	fit.InPlace = slices.Clone(model.inPlace)
	for i, j := range links.perm {
		if i != j {
			fit.InPlace[i] = min(fit.InPlace[i], 1-links.probability[i])
		}
	}
	switch {
	case links.confident:
		fit.Coefficients, fit.MovedShare = plain.Solve(p.Y, links.perm), new(links.movedShare())
	case links.movedShare() > 0:
		fit.Warnings = append(fit.Warnings, someSignal)
	default:
		fit.Warnings = append(fit.Warnings, weakSignal)
	}
	return fit, nil
}

// withIntercept adds a column of ones if the data were centred, since they are not
// centred under weights.
func withIntercept(x, y *mat.Dense) *mat.Dense {
	if !centred(x) || !centred(y) {
		return x
	}
	n, p := x.Dims()
	wider := mat.NewDense(n, p+1, nil)
	for i := range n {
		copy(wider.RawRowView(i), x.RawRowView(i))
		wider.Set(i, p, 1)
	}
	return wider
}

func centred(m *mat.Dense) bool {
	n, _ := m.Dims()
	return floats.Norm(columnMeans(m), 2) <= 1e-9*mat.Norm(m, 2)/math.Sqrt(float64(n))
}
