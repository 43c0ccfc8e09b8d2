// Package distmatch solves full shuffles with one response, or a few.
//
// Whatever the permutation, X·b and y hold the same values. So it looks for the b under which smooth
// features have the same sums over both, from many starts, and finishes by sorting and refitting.
//
// Start at Fit. features.go has the features, descent.go brings their sums together from one start,
// searcher.go chooses the starts, and verdict.go says whether chance explains a find.
package distmatch

import (
	"context"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/plugins/internal/given"
	"github.com/unshuffle/unshuffle/plugins/internal/links"
	"github.com/unshuffle/unshuffle/plugins/internal/rescale"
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
		Revision:   "2",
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
	data := given.New(p)
	clouds := whiten.NewClouds(p.X, p.Y, data.Parts, 1)
	if clouds == nil {
		return search.Constant(data), nil
	}
	s := newSearcher(clouds, rand.New(rand.NewPCG(p.Seed, 2)))
	if err := s.run(ctx, effort); err != nil {
		return framework.Estimate{}, err
	}
	b := s.finds[0].b
	perm, err := data.Partition.MatchFitted(ctx, clouds.U, clouds.Q, mat.NewDense(len(b), 1, b))
	if err != nil {
		return framework.Estimate{}, err
	}
	var best search.Best
	if err := best.Try(ctx, links.New(data), perm); err != nil {
		return framework.Estimate{}, err
	}
	// One direction is all of B only if Y has no other. Otherwise the links must speak for themselves.
	found := !s.tied() && (s.convinced() && clouds.Remainder < negligible || best.Convincing())
	return best.Estimate(data, found, s.starts), nil
}

// negligible is the share of Y's variance that leaves an error of 0.07 in B if it is missed.
const negligible = 0.005
