// Package search is what the estimators for full shuffles share: how long they look, which of their
// finds they keep, and how they say that they have failed.
//
// Rough links go into a [Best], and an estimate comes out. Start there, in best.go. images.go tries the other
// answers that a symmetric design allows, and some.go settles links where some rows have no partner.
package search

import (
	"fmt"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/plugins/internal/given"
	"github.com/unshuffle/unshuffle/plugins/internal/repair"
)

// Uses lists what a search takes besides X and Y.
var Uses = []string{
	framework.Unmatched, framework.Foreign, framework.Blocks, framework.Trusted, framework.Level, framework.Intercept,
	framework.Cluster, framework.Weights,
}

// Effort scales a budget of steps. It is never one of time, so that a seed decides the answer.
var Effort = framework.Parameter{
	Name:    "effort",
	Default: "1",
	Summary: "a factor on how long it searches before it gives up",
}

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
func Constant(data *given.Data) framework.Estimate {
	if data.Lost() > 0 {
		data = given.New(InOrder(data.Problem))
	}
	return repair.Uncorrected(data, constant)
}

// InOrder keeps of X, and of all that is told of its rows, as many as Y has.
func InOrder(p framework.Problem) framework.Problem {
	return given.Picked(p, assign.Identity(p.Y.RawMatrix().Rows))
}
