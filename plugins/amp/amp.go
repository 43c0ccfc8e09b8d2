// Package amp solves full shuffles with several responses, by approximate message passing.
//
// With no row in place, all that is left is that the rows of Y and of X·B are the same cloud of
// points. The cloud's mean gives a little of B, matching softly under that guess gives more, and so on.
//
// Fit makes attempts until one is convincing. start.go has what is known before an attempt, and
// passing.go its equations. searcher.go varies the start, by the anchors of anchor.go and the lengths of radial.go.
// X and Y go in, and a permutation and its refit come out.
//
// # Method
//
// Each round matches rows softly under that guess (Sinkhorn scaling), takes out each row's own pull on the fit, and
// shrinks B using that it is nearly orthonormal after whitening. If that stalls, it starts again from a guess at one to
// three links of the most unusual responses. It ends by matching and refitting exactly. The fit passes if Wilks's Λ is
// smaller than chance would give once in a thousand, among all permutations. It uses the row order only through stay,
// the prior share of rows in place: auto takes 0, and 0.03 in one attempt.
//
// If B is square, as between two sets of points, it is a rotation after whitening and keeps each row's length. So some
// attempts start from sums of the rows under weights that follow their lengths. Where responses are lost, the soft
// match has one more column, for the rows of X with none. A foreign row is one that lies farther from every fitted row
// than noise would take it.
package amp

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/soft"
	"github.com/unshuffle/unshuffle/plugins/internal/given"
	"github.com/unshuffle/unshuffle/plugins/internal/rescale"
	"github.com/unshuffle/unshuffle/plugins/internal/search"
	"github.com/unshuffle/unshuffle/plugins/internal/trace"
)

var staying = framework.Parameter{
	Name:    "stay",
	Default: "auto",
	Summary: "the prior share of rows in place; auto takes 0, and 0.03 in one attempt",
}

// These are roughly what starting an attempt and judging its end cost, and one more exact match, in rounds.
const roundsPerAttempt, roundsPerMatch = 8, 6

// New returns the estimator.
func New() framework.Estimator { return rescale.Wrap(estimator{}) }

type estimator struct{}

type settings struct {
	effort float64
	// stay is negative for auto.
	stay   float64
	traced bool
}

func parse(params framework.Params) (settings, error) {
	effort, errEffort := search.ReadEffort(params)
	traced, errTrace := trace.Wanted(params)
	if params.Text(staying) == "auto" {
		return settings{effort, -1, traced}, errors.Join(errEffort, errTrace)
	}
	stay, errStay := params.Float(staying)
	if errStay != nil || stay < 0 || stay >= 1 {
		errStay = fmt.Errorf("stay is %q; use auto, or a share from 0 to below 1", params.Text(staying))
	}
	return settings{effort, stay, traced}, errors.Join(errEffort, errStay, errTrace)
}

func (estimator) Describe(params framework.Params) (framework.Info, error) {
	_, err := parse(params)
	return framework.Info{
		Name:       "amp",
		Summary:    "Message passing with soft matches: for full shuffles with several responses",
		Citation:   "this project; Akrout, Mezghani and Bellili, arXiv 2406.08290, is earlier message passing",
		Revision:   "3",
		Uses:       search.Uses,
		Parameters: []framework.Parameter{search.Effort, staying, trace.Parameter},
	}, err
}

func (estimator) Fit(ctx context.Context, p framework.Problem, params framework.Params) (framework.Estimate, error) {
	s, err := parse(params)
	if err != nil {
		return framework.Estimate{}, err
	}
	best := search.NewBest(given.New(p), "amp")
	recorder := trace.New(s.traced, p.X, p.Y)
	if searched, err := s.search(ctx, best, recorder); err != nil || !searched {
		return search.Constant(best.Data), err
	}
	fit, err := best.Estimate(ctx)
	if err != nil {
		return fit, err
	}
	recorder.Add(fit.Permutation) // The trace runs through all the attempts, and ends with the answer.
	fit.Trace = recorder.Trace()
	return fit, nil
}

// Search is for auto. It offers its links to best, and reports whether there was anything to search.
func Search(ctx context.Context, best *search.Best, effort float64) (bool, error) {
	return settings{effort: effort, stay: -1}.search(ctx, best, nil)
}

// Align makes only the attempts from the rows' lengths, and all of them. A shape that is nearly symmetric has
// wrong alignments that are far beyond chance too.
func Align(ctx context.Context, best *search.Best) error {
	s := newSearcher(best.Data, -1)
	if s == nil {
		return nil
	}
	return s.try(ctx, best, s.radialAttempts, func() bool { return false })
}

func (s settings) search(ctx context.Context, best *search.Best, recorder *trace.Recorder) (bool, error) {
	searcher := newSearcher(best.Data, s.stay)
	if searcher == nil {
		return false, nil
	}
	searcher.recorder = recorder
	work := func() float64 { return float64(best.Steps + roundsPerMatch*best.Matches) }
	limit := work() + s.effort*searcher.budget()
	return true, searcher.try(ctx, best, searcher.attempts, func() bool { return best.Found() || work() >= limit })
}

// try offers the links of each attempt to best, until it is done.
func (s *searcher) try(ctx context.Context, best *search.Best, attempts iter.Seq[*passing], done func() bool) error {
	matcher := soft.New(s.u, best.Parts)
	for attempt := range attempts {
		b, rounds, err := attempt.run(ctx, matcher, func() error { return s.record(ctx, attempt) })
		if err != nil {
			return err
		}
		best.Steps += rounds + roundsPerAttempt
		perm, err := best.Partition.MatchFitted(ctx, s.clouds.U, s.clouds.Q, b)
		if err == nil {
			err = best.Try(ctx, perm)
		}
		if err != nil || done() {
			return err
		}
	}
	return nil
}

// record adds to the trace the links that an attempt would give if it ended now.
func (s *searcher) record(ctx context.Context, attempt *passing) error {
	if s.recorder == nil {
		return nil
	}
	perm, err := s.data.Partition.MatchFitted(ctx, s.clouds.U, s.clouds.Q, attempt.coefficients())
	if err == nil {
		s.recorder.Add(perm)
	}
	return err
}
