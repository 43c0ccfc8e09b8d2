// Package mixture is an estimator that uses the fact that most rows have not moved.
//
// X and Y go in. Out come the coefficients, a permutation, the share α of moved rows,
// and each row's probabilities of being in place and of being rightly linked.
//
// Start reading at Fit in this file, which has two steps:
//
//  1. em.go learns which rows are in place. It takes the density of such a row from
//     noise.go and tails.go, and that of a moved row from moved.go.
//  2. relink.go finds partners for the others, and partners.go says how sure they are.
//
// limits.go recognises the data on which the model has nothing to say.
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

var relinking = framework.Parameter{
	Name:    "relink",
	Default: "auto",
	Summary: "auto, or never, which only weights the rows and takes linear time",
}

// These are the warnings.
const (
	weakSignal = "the signal is too weak to re-link rows; only the coefficients can be trusted"
	someSignal = "the signal is too weak to re-link every row; the coefficients rest on the rows in place"
	noSignal   = "found no rows in place: nearly all have moved, " +
		"or X predicts Y too weakly or not linearly; this is plain least squares"
	fewRows   = "there are too few rows for so many predictors to show a wrong link; this is plain least squares"
	fewValues = "the responses take few values, so noise cannot be told from wrong links; this is plain least squares"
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

// Fit learns the model and re-links the rows. Where the model does not apply, it warns
// and returns plain least squares.
func (estimator) Fit(ctx context.Context, p framework.Problem, params framework.Params) (framework.Estimate, error) {
	n, _ := p.X.Dims()
	plain := lsq.Factorize(p.X)
	fit := framework.Estimate{Permutation: assign.Identity(n), Warnings: plain.Warnings()}
	giveUp := func(reason string) (framework.Estimate, error) {
		fit.Coefficients = plain.Solve(p.Y, nil)
		fit.Warnings = append(fit.Warnings, reason)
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
	fit.Coefficients = model.coefficients(p.X)
	fit.Iterations = model.rounds
	fit.Converged = model.converged
	fit.MovedShare = new(model.alpha)
	fit.InPlace = model.inPlace
	if params.Text(relinking) == "never" {
		return fit, nil
	}

	links, err := model.relink(ctx)
	if err != nil {
		return fit, err
	}
	fit.Permutation = links.perm
	fit.LinkProbability = links.probability
	fit.InPlace = slices.Clone(model.inPlace)
	for i, j := range links.perm {
		if i != j { // A row cannot be both in place and rightly linked elsewhere.
			fit.InPlace[i] = min(fit.InPlace[i], 1-links.probability[i])
		}
	}
	switch {
	case links.confident:
		fit.Coefficients = plain.Solve(p.Y, links.perm)
		fit.MovedShare = new(links.movedShare())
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

// centred reports whether the column means are zero, beside the length of a typical row.
func centred(m *mat.Dense) bool {
	const tolerance = 1e-9 // This is far above rounding, and far below a mean that is small by chance.
	n, _ := m.Dims()
	return floats.Norm(columnMeans(m), 2) <= tolerance*mat.Norm(m, 2)/math.Sqrt(float64(n))
}
