package conformance

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
)

const (
	// trialsPerCell is how many hard trials a process is given, and how many easy ones.
	trialsPerCell = 5
	// tolerance is the relative gap between coefficients that is put down to rounding.
	tolerance = 1e-9
)

// checkRepeatable gives one list of trials to two new processes, which only chance
// can make differ, and the reversed list to a third, which state can too.
func checkRepeatable(ctx context.Context, e *host.Estimator, options host.Options, easy data.Cell) ([]Finding, error) {
	hard := easy
	hard.SNR = 1 // In this much noise, a small change alters the permutation.
	var trials []trial
	for number := range trialsPerCell {
		trials = append(trials, trial{hard, number}, trial{easy, number + trialsPerCell})
	}
	var runs [3][]attempt
	for i := range runs {
		if i == 2 {
			slices.Reverse(trials)
		}
		var err error
		runs[i], err = attemptAll(ctx, e, options, trials)
		if err != nil {
			return nil, err
		}
	}
	slices.Reverse(runs[2])

	seed := passed("same answer for the same seed")
	state := passed("no state kept between calls")
	if !slices.EqualFunc(runs[0], runs[1], sameAnswer) {
		seed = failed(seed.Check, "it gave different answers for one seed and dataset; "+
			"draw random numbers only from the seed that fit is given")
		state = unchecked(state.Check, "its answers vary anyway")
	} else if !slices.EqualFunc(runs[0], runs[2], sameAnswer) {
		state = failed(state.Check, "it keeps state between calls: an answer depended on the fits before it. "+
			"Look for a global variable, a cache, or a random generator that is seeded only once")
	} else if i := slices.IndexFunc(runs[0], func(a attempt) bool { return a.failure != nil }); i >= 0 {
		state = failed("answers in a longer run",
			"it failed on "+runs[0][i].cell.String()+": "+runs[0][i].failure.Message)
	}
	return []Finding{seed, state}, nil
}

func sameAnswer(a, b attempt) bool {
	x := a.answer.Coefficients
	y := b.answer.Coefficients
	if a.answered() != b.answered() || (x == nil) != (y == nil) {
		return false
	}
	if !slices.EqualFunc(a.answer.Links(), b.answer.Links(), slices.Equal) {
		return false
	}
	return x == nil || distance(x, y) <= tolerance*mat.Norm(x, 2)
}
