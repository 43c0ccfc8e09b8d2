// Package search is what the estimators for full shuffles share: how long they look, which of their
// finds they keep, and how they say that they have failed.
package search

import (
	"context"
	"fmt"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/plugins/internal/evidence"
	"github.com/unshuffle/unshuffle/plugins/internal/given"
	"github.com/unshuffle/unshuffle/plugins/internal/links"
	"github.com/unshuffle/unshuffle/plugins/internal/relink"
	"github.com/unshuffle/unshuffle/plugins/internal/repair"
)

// Uses lists what a search takes besides X and Y.
var Uses = []string{
	framework.Blocks, framework.Trusted, framework.Level, framework.Intercept, framework.Cluster, framework.Weights,
}

// Effort scales a budget of steps. It is never one of time, so that a seed decides the answer.
var Effort = framework.Parameter{
	Name:    "effort",
	Default: "1",
	Summary: "a factor on how long it searches before it gives up",
}

// unpromising links lack so large a share of the evidence that they need. It was set by trial.
const unpromising = 0.4

// mostEffort keeps every count of steps far from overflow.
const mostEffort = 1e6

// Failed is the warning on an answer that did not pass its estimator's test.
const Failed = "found no fit that chance could not explain, so do not trust this answer; " +
	"more effort, more responses or fewer predictors may help"

const constant = "X or Y is constant, so there is nothing to match by; this is plain least squares"

// ReadEffort returns the value of [Effort].
func ReadEffort(params framework.Params) (float64, error) {
	effort, err := params.Positive(Effort)
	if err == nil && effort > mostEffort {
		return 0, fmt.Errorf("effort is %q; use at most %g", params.Text(Effort), mostEffort)
	}
	return effort, err
}

// Constant is the answer where there is nothing to search.
func Constant(data *given.Data) framework.Estimate { return repair.Uncorrected(data, constant) }

// Best keeps the links with the most evidence. The zero value has none.
type Best struct {
	settled  *relink.Settled
	Evidence float64
	// Matches counts those that Try has made.
	Matches int
}

// Try matches and refits from rough links, and keeps the result if it is the best so far.
func (b *Best) Try(ctx context.Context, file *links.File, perm []int) error {
	// The first links are always settled, so that there is an answer.
	if b.settled != nil && relink.Evidence(file.Data, perm) < -unpromising*evidence.LogChoices(file.Parts) {
		return nil
	}
	settled, err := relink.Settle(ctx, file, perm)
	if err != nil {
		return err
	}
	b.Matches += settled.Matches
	if own := relink.Evidence(file.Data, settled.Perm); b.settled == nil || own > b.Evidence {
		b.settled = settled
		b.Evidence = own
	}
	return nil
}

// Convincing reports whether chance cannot explain the best fit.
func (b *Best) Convincing() bool { return b.Evidence >= evidence.Convincing }

// Estimate is the answer after so many steps. One that is not found has a warning, and no probabilities.
func (b *Best) Estimate(data *given.Data, found bool, steps int) framework.Estimate {
	fit := framework.Estimate{Permutation: b.settled.Perm, Coefficients: data.Plain.Solve(data.Y, b.settled.Perm)}
	if found {
		fit = b.settled.Assess().Estimate()
	}
	fit.Warnings = data.Plain.Warnings()
	if !found {
		fit.Warnings = append(fit.Warnings, Failed)
		fit.Doubts = []string{Failed}
	}
	// Giving up is a warning, and no cap on an iteration that was converging.
	fit.Iterations, fit.Converged = steps, true
	return fit
}
