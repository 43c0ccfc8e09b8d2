// Package auto picks among mixture, amp and distmatch by what the data show.
package auto

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/plugins/amp"
	"github.com/unshuffle/unshuffle/plugins/distmatch"
	"github.com/unshuffle/unshuffle/plugins/internal/given"
	"github.com/unshuffle/unshuffle/plugins/internal/repair"
	"github.com/unshuffle/unshuffle/plugins/internal/rescale"
	"github.com/unshuffle/unshuffle/plugins/internal/search"
)

// These constants were set by trial.
const (
	// Mixture's answer is kept if it has so much more evidence than mixture itself asks for.
	spareEvidence = 4
	// Up to fewResponses, distmatch is the likelier to succeed, and goes first.
	fewResponses = 3
	// At the usual effort distmatch is tried with at most so many predictors beyond the number of blocks.
	mostPredictors = 16
	// Matching several responses takes quadratic time, so at the usual effort it stops at so many rows.
	mostRows = 20_000
)

// New returns the estimator.
func New() framework.Estimator { return rescale.Wrap(estimator{}) }

type estimator struct{}

func (estimator) Describe(params framework.Params) (framework.Info, error) {
	_, err := search.ReadEffort(params)
	return framework.Info{
		Name:       "auto",
		Summary:    "mixture if it finds rows in place, and otherwise amp or distmatch: the one to use",
		Citation:   "this project",
		Revision:   "2",
		Uses:       repair.Uses,
		Parameters: []framework.Parameter{search.Effort},
	}, err
}

// Fit returns the first answer that passes its test. If none does, it returns mixture's, with a warning.
func (estimator) Fit(ctx context.Context, p framework.Problem, params framework.Params) (framework.Estimate, error) {
	effort, err := search.ReadEffort(params)
	if err != nil {
		return framework.Estimate{}, err
	}
	data := given.New(p)
	first, err := repair.Run(ctx, data, repair.Options{})
	first.Method = "mixture"
	if err != nil || first.Unsuited || first.Evidence >= spareEvidence {
		return first.Estimate, err
	}
	searches, warning := searchesFor(data, p.Y.RawMatrix().Cols, effort)
	for _, e := range searches {
		fit, err := e.Fit(ctx, p, framework.Params{search.Effort.Name: params.Text(search.Effort)})
		if err != nil || !slices.Contains(fit.Warnings, search.Failed) {
			info, _ := e.Describe(nil) // The defaults are valid.
			fit.Method = info.Name
			return fit, err
		}
	}
	first.Method = "none"
	first.Warnings = append(first.Warnings, warning)
	// A fit to the sums over blocks is sound whatever has moved, but one to a few rows in place may be chance.
	if first.Doubts == nil && first.MovedShare != nil {
		first.Doubts = []string{"the evidence that any row is in place is slight"}
	}
	return first.Estimate, nil
}

// searchesFor lists those that have a chance, in order, and the warning for when they all fail.
func searchesFor(data *given.Data, responses int, effort float64) (searches []framework.Estimator, warning string) {
	if data.HasCovariates() {
		return nil, "did not search for a full shuffle, which it cannot do with predictors that stay with Y"
	}
	responses = min(responses, data.Plain.Rank())
	if limit := mostRows * math.Sqrt(effort); responses > 1 && data.TypicalPart() > limit {
		const format = "did not search for a full shuffle, which is slow with over %.0f rows in a block; " +
			"more effort allows it"
		return nil, fmt.Sprintf(format, limit)
	}
	if responses > 1 {
		searches = append(searches, amp.New())
	}
	open := data.Plain.Rank() - len(data.Parts)
	if float64(open) <= mostPredictors+math.Log2(effort) {
		searches = append(searches, distmatch.New())
	}
	if searches == nil {
		return nil, "did not search for a full shuffle, which one response cannot solve with so many predictors"
	}
	if responses <= fewResponses {
		slices.Reverse(searches)
	}
	return searches, "searched for a full shuffle too, and found no fit that chance could not explain"
}
