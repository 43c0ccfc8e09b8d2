package search

import (
	"context"
	"math"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/plugins/internal/evidence"
	"github.com/unshuffle/unshuffle/plugins/internal/given"
	"github.com/unshuffle/unshuffle/plugins/internal/links"
	"github.com/unshuffle/unshuffle/plugins/internal/mirror"
	"github.com/unshuffle/unshuffle/plugins/internal/refit"
	"github.com/unshuffle/unshuffle/plugins/internal/relink"
)

// unpromising links lack so large a share of the evidence that they need. It was set by trial.
const unpromising = 0.4

// Best keeps the links with the most evidence, whichever search they come from.
type Best struct {
	*given.Data
	// Method names the search that is at work.
	Method string
	// Steps counts the searches' own, and Matches those that Try has made.
	Steps, Matches int
	// Odds has the log odds for the best B, against Y being unrelated to X. A search may know of more than the
	// links show. It may likewise vouch for B.
	Odds    float64
	Vouched bool

	// file is nil unless the rows are one to one.
	file *links.File
	find
}

// find is some links that matching and refitting do not improve.
type find struct {
	perm     []int
	settled  *relink.Settled
	evidence float64
	method   string
}

// NewBest has no links yet.
func NewBest(data *given.Data, method string) *Best {
	b := &Best{Data: data, Method: method, Odds: math.Inf(-1), find: find{evidence: math.Inf(-1)}}
	if data.OneToOne() {
		b.file = links.New(data)
	}
	return b
}

// Try matches and refits from rough links, and keeps the result if it is the best so far.
func (b *Best) Try(ctx context.Context, perm []int) error {
	// The first links are always settled, so that there is an answer.
	if b.perm != nil && relink.Evidence(b.Data, perm) < min(-unpromising*evidence.LogChoices(b.Parts), b.evidence) {
		return nil
	}
	f, err := b.settle(ctx, perm)
	b.keep(f)
	return err
}

// Restart tries the links of other estimators.
func (b *Best) Restart(ctx context.Context, starts []relink.Start) error {
	settled, weight, err := relink.Restart(ctx, b.file, starts)
	if err == nil {
		b.keep(find{settled.Perm, settled, weight, b.Method})
	}
	return err
}

func (b *Best) keep(f find) {
	if b.perm == nil || f.evidence > b.evidence {
		b.find, b.Odds = f, max(b.Odds, f.evidence)
	}
}

func (b *Best) settle(ctx context.Context, perm []int) (f find, err error) {
	f.method = b.Method
	if b.file == nil {
		f.perm, err = b.settleSome(ctx, perm)
	} else if f.settled, err = relink.Settle(ctx, b.file, perm); err == nil {
		f.perm = f.settled.Perm
		b.Matches += f.settled.Matches
	}
	if err == nil {
		f.evidence = relink.Weigh(b.Data, f.perm)
	}
	return f, err
}

// Found reports whether chance cannot explain the best fit.
func (b *Best) Found() bool { return b.Vouched || b.evidence >= evidence.Convincing }

// Estimate is the answer. One that is not found, or is one of several, has a warning and no probabilities.
func (b *Best) Estimate(ctx context.Context) (fit framework.Estimate, err error) {
	doubts := []string{Failed}
	if b.Found() {
		tied, err := b.tryImages(ctx)
		if err != nil {
			return fit, err
		}
		doubts = nil
		if tied {
			doubts = []string{mirror.Tied}
		}
	}
	if doubts == nil && b.settled != nil {
		fit = b.settled.Assess().Estimate()
	} else {
		fit.Permutation, fit.Doubts = b.perm, doubts
		fit.Coefficients, fit.Warnings = refit.New(b.X, b.Y).On(b.perm)
		fit.Warnings = append(fit.Warnings, doubts...)
	}
	// Giving up is a warning, and no cap on an iteration that was converging.
	fit.Iterations, fit.Converged = b.Steps, true
	return fit, nil
}

// Staying reports whether the best links keep far more rows in place than chance would.
func (b *Best) Staying() bool { return mirror.Staying(b.Data, b.perm) }

// Finder names the search that the best links come from.
func (b *Best) Finder() string { return b.method }
