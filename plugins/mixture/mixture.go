// Package mixture is an estimator that uses the fact that most rows have not moved.
//
// X and Y go in. Out come the coefficients, a permutation, the share α of moved rows,
// and each row's probabilities of being in place and of being rightly linked.
//
// Fit first learns which rows are in place, and then finds partners for the others. The model's
// parts are in ../internal/linkage.
package mixture

import (
	"context"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/plugins/internal/linkage"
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
	onlySums  = "found too few rows in place; the coefficients rest on the sums over blocks and any trusted rows"
	unsure    = "the signal is too weak to be sure of most links; the coefficients rest on the likeliest ones"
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
		Uses:       []string{framework.Blocks, framework.Trusted},
		Parameters: []framework.Parameter{relinking},
	}, err
}

// Fit warns where the model does not apply, and then returns plain least squares.
func (estimator) Fit(ctx context.Context, p framework.Problem, params framework.Params) (framework.Estimate, error) {
	data := linkage.New(p)
	fit, warning, err := estimate(ctx, data, params.Text(relinking) != "never")
	if err != nil {
		return framework.Estimate{}, err
	}
	if fit.Permutation == nil {
		fit.Permutation = assign.Identity(p.Y.RawMatrix().Rows)
	}
	if fit.Coefficients == nil {
		fit.Coefficients = data.Plain.Solve(p.Y, nil)
	}
	fit.Warnings = data.Plain.Warnings()
	if warning != "" {
		fit.Warnings = append(fit.Warnings, warning)
	}
	return fit, nil
}

func estimate(ctx context.Context, data *linkage.Data, relink bool) (fit framework.Estimate, warning string, _ error) {
	if data.FewRows() {
		return fit, fewRows, nil
	}
	if data.Discrete() {
		return fit, fewValues, nil
	}
	model, err := data.Learn(ctx)
	if err != nil {
		return fit, "", err
	}
	collapsed := model.Collapsed()
	var links *linkage.Links
	if relink && !collapsed {
		links, err = model.Relink(ctx)
		if err != nil {
			return fit, "", err
		}
	}
	// With few rows in place, what is told may be the only way in.
	if relink && data.Told() && (collapsed || !links.Confident && model.MostlyMoved()) {
		matched, err := data.MatchFromSums(ctx)
		switch {
		case err != nil:
			return fit, "", err
		case matched != nil && matched.Confident:
			return matched.Estimate(), "", nil
		case matched != nil && collapsed:
			return matched.Estimate(), unsure, nil
		}
	}

	switch {
	case collapsed && data.FromSums() == nil:
		return fit, noSignal, nil
	case collapsed && relink:
		fit, err = data.LinkFromSums(ctx)
		return fit, onlySums, err
	case collapsed:
		return framework.Estimate{Coefficients: data.FromSums()}, onlySums, nil
	case !relink:
		return model.Weighted(), "", nil
	case links.Confident:
		return links.Estimate(), "", nil
	case links.MovedShare() > 0:
		return links.Estimate(), someSignal, nil
	default:
		return links.Estimate(), weakSignal, nil
	}
}
