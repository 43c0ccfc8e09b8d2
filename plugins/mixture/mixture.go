// Package mixture is an estimator that uses the fact that most rows have not moved.
//
// X and Y go in. Out come the coefficients, a permutation, the share α of moved rows,
// and each row's probabilities of being in place and of being rightly linked.
//
// The steps are in ../internal/repair, since auto shares them.
package mixture

import (
	"cmp"
	"context"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/plugins/internal/given"
	"github.com/unshuffle/unshuffle/plugins/internal/repair"
	"github.com/unshuffle/unshuffle/plugins/internal/rescale"
	"github.com/unshuffle/unshuffle/plugins/internal/starts"
)

var relinking = framework.Parameter{
	Name:    "relink",
	Default: "auto",
	Summary: "auto, up to 20,000 rows in a block; always; or never, which only weights the rows",
}

var assumption = framework.Parameter{
	Name:    "assume",
	Default: "nothing",
	Summary: "nothing; gaussian, for a linear model with Gaussian noise; or share, to take a told share on trust",
}

var choices = map[string]repair.Relinking{"auto": repair.Usually, "always": repair.Always, "never": repair.Never}

// tryAuto follows the warning that no row is in place.
const tryAuto = "; if every row may have moved, try the estimator auto"

// New returns the estimator.
func New() framework.Estimator { return rescale.Wrap(estimator{}) }

type estimator struct{}

func (estimator) Describe(params framework.Params) (framework.Info, error) {
	_, errRelinking := params.Choice(relinking, "auto", "always", "never")
	_, errAssumption := params.Choice(assumption, "nothing", "gaussian", "share")
	return framework.Info{
		Name:       "mixture",
		Summary:    "EM over which rows are in place, then assignment with a bonus for staying",
		Citation:   "this project; the EM follows Slawski, Diao and Ben-David, arXiv 1910.01623",
		Revision:   "3",
		Uses:       repair.Uses,
		Parameters: []framework.Parameter{relinking, assumption},
	}, cmp.Or(errRelinking, errAssumption)
}

func (estimator) Fit(ctx context.Context, p framework.Problem, params framework.Params) (framework.Estimate, error) {
	if params.Text(assumption) == "share" {
		share, told := p.Number(framework.Share)
		if !told {
			return framework.Estimate{NotApplicable: "assume=share must be told the share of wrong links"}, nil
		}
		return repair.Assuming(given.New(p), share), nil
	}
	options := repair.Options{Relinking: choices[params.Text(relinking)], Starts: starts.Thorough}
	options.Gaussian = params.Text(assumption) == "gaussian"
	options.IfNoSignal = tryAuto
	answer, err := repair.Run(ctx, given.New(p), options)
	return answer.Estimate, err
}
