// Package distmatch solves full shuffles with one response, or a few.
//
// Whatever the permutation, X·b and y hold the same values. So it looks for the b under which smooth
// features have the same sums over both, from many starts, and finishes by sorting and refitting.
//
// Start at Fit. features.go has the features, descent.go brings their sums together from one start,
// searcher.go chooses the starts, and verdict.go says whether chance explains a find.
//
// Where responses are lost, or the noise leaves that in doubt, sorting.go minimises the residuals themselves.
//
// X and Y go in, and a permutation and its refit come out.
//
// # Method
//
// It seeks the b under which smooth features have the same sums over Xb as over y, descending from many starts with a
// few features and then with more. Blocks add their sums as equations. It ends by sorting and refitting. A find passes
// if its Bayes factor on finer features beats both chance and every different find. With several responses it solves
// for their longest direction, and the links must then pass amp's test. The number of starts that it needs grows
// exponentially with p.
//
// If no find passes, or responses are lost, it minimises the sorted residuals themselves. Sorted y matches some of
// sorted Xb in order, which a dynamic program finds, as in Tsakiris and Peng. Many starts match and refit with long
// strides, and the best quarter go on each time. With lost responses, a find passes if every distinct one has three
// times its loss.
package distmatch

import (
	"context"
	"math/rand/v2"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/plugins/internal/given"
	"github.com/unshuffle/unshuffle/plugins/internal/rescale"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
	"github.com/unshuffle/unshuffle/plugins/internal/search"
	"github.com/unshuffle/unshuffle/plugins/internal/whiten"
)

// New returns the estimator.
func New() framework.Estimator { return rescale.Wrap(estimator{}) }

type estimator struct{}

func (estimator) Describe(params framework.Params) (framework.Info, error) {
	_, err := search.ReadEffort(params)
	return framework.Info{
		Name:       "distmatch",
		Summary:    "Gives X·b the distribution of y, from many starts: for full shuffles with few responses",
		Citation:   "this project",
		Revision:   "3",
		Uses:       search.Uses,
		Parameters: []framework.Parameter{search.Effort},
	}, err
}

// Fit solves for the longest direction of Y, matches by rank, and then matches and refits on all of Y.
func (estimator) Fit(ctx context.Context, p framework.Problem, params framework.Params) (framework.Estimate, error) {
	effort, err := search.ReadEffort(params)
	if err != nil {
		return framework.Estimate{}, err
	}
	best := search.NewBest(given.New(p), "distmatch")
	if searched, err := Search(ctx, best, effort); err != nil || !searched {
		return search.Constant(best.Data), err
	}
	return best.Estimate(ctx)
}

// Search offers its links to best, and reports whether there was anything to search.
func Search(ctx context.Context, best *search.Best, effort float64) (bool, error) {
	clouds := whiten.NewClouds(best.X, best.Y, best.Parts, 1)
	if clouds == nil {
		return false, nil
	}
	rng := rand.New(rand.NewPCG(best.Seed, 2))
	if best.Lost() > 0 {
		return true, bySorting(ctx, best, rng, effort)
	}
	s := newSearcher(clouds, rng)
	if err := s.run(ctx, effort); err != nil {
		return true, err
	}
	best.Steps += s.starts
	b := s.finds[0].b
	perm, err := best.Partition.MatchFitted(ctx, clouds.U, clouds.Q, rows.Column(b))
	if err == nil {
		err = best.Try(ctx, perm)
	}
	// One direction is all of B only if Y has no other. Otherwise the links must speak for themselves.
	whole := clouds.Remainder < negligible
	best.Odds, best.Vouched = max(best.Odds, s.finds[0].logOdds), whole && s.convinced() && !s.tied()
	if err != nil || best.Found() || !whole {
		return true, err
	}
	return true, bySorting(ctx, best, rng, effort)
}

// negligible is the share of Y's variance that leaves an error of 0.07 in B if it is missed.
const negligible = 0.005
