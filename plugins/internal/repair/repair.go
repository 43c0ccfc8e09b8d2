// Package repair is the procedure behind mixture: it estimates the user's regression as it would come
// out on the right links, as far as the file allows.
//
// A problem goes in, and an estimate comes out. Start at [Run]. There are three cases:
//
//   - The file settles the share of wrong links. Rows are re-linked if that is sure, and otherwise weighted
//     (misfit.go).
//   - The rate is told, audited or shown by trusted rows (rate.go, trusted.go).
//     A weak signal is then corrected by moments.
//   - Neither holds. The fit is doubtful, and is left uncorrected (doubts.go).
//
// For a family other than the Gaussian, family.go first gives the link model responses that it can judge.
package repair

import (
	"context"
	"math"
	"runtime/debug"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/plugins/internal/evidence"
	"github.com/unshuffle/unshuffle/plugins/internal/given"
	"github.com/unshuffle/unshuffle/plugins/internal/infer"
	"github.com/unshuffle/unshuffle/plugins/internal/links"
	"github.com/unshuffle/unshuffle/plugins/internal/mirror"
	"github.com/unshuffle/unshuffle/plugins/internal/outcome"
	"github.com/unshuffle/unshuffle/plugins/internal/relink"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
)

// Uses lists what the procedure takes besides X and Y.
var Uses = []string{
	framework.Blocks, framework.Trusted, framework.LinkScores, framework.MaxShare, framework.Share,
	framework.Covariates, framework.Level, framework.Probability, framework.Audit, framework.Cluster,
	framework.Weights, framework.Intercept, framework.Event, framework.Offset,
	framework.Binomial, framework.Poisson, framework.Gamma, framework.Cox,
}

// Relinking says when partners are sought for the moved rows.
type Relinking int

// The choices. Usually they are sought unless a typical row has over mostPartners to choose from.
const (
	Usually Relinking = iota
	Always
	Never
)

// mostPartners keeps re-linking, whose time grows with their square, to some seconds.
const mostPartners = 20_000

// On a longFile the heap may outgrow what is in use by only thriftyCollection percent, and not double.
const longFile, thriftyCollection = 100_000, 10

// Options are the analyst's choices. The zero value has the defaults.
type Options struct {
	// IfNoSignal is advice that follows the doubt that no row is in place.
	IfNoSignal string
	Relinking  Relinking
	// Gaussian takes the linear model with Gaussian noise for true, so that the file needs only to show a relation.
	Gaussian bool
	// Starts are tried where there are few rows for the responses, since a covariance then absorbs wrong links.
	Starts []relink.Start
}

// These are the warnings.
const (
	weakSignal = "the signal is too weak to re-link rows; only the coefficients can be trusted"
	someSignal = "the signal is too weak to re-link every row; the coefficients rest on the rows in place"
	onlySums   = "found too few rows in place; the coefficients rest on the sums over blocks and any trusted rows"
	unsure     = "the signal is too weak to be sure of most links; the coefficients rest on the likeliest ones"
	tooLarge   = "did not re-link rows, which is slow with over 20,000 in a block; the parameter relink=always does"
)

// Answer is an estimate with its standing.
type Answer struct {
	framework.Estimate
	// Evidence is the log odds of the fit against chance.
	Evidence float64
	// Unsuited means that no search for links could mean anything on these data.
	Unsuited bool
}

// analysis is one run of the procedure.
type analysis struct {
	*given.Data
	Options
	fit *links.Fit
	// found has any partners that the rows in place lead to, and rival any from another start.
	found, rival *relink.Links
	// weighted means that the answer weights the rows by the fit's probabilities.
	weighted bool
}

// Run learns which rows are rightly linked, and then corrects the regression as far as that allows.
func Run(ctx context.Context, d *given.Data, options Options) (Answer, error) {
	if d.Family() != framework.Gaussian {
		return runFamily(ctx, d, options)
	}
	return analyse(ctx, d, options)
}

func analyse(ctx context.Context, d *given.Data, options Options) (Answer, error) {
	if d.Rows() <= d.Plain.Rank()+1 {
		return Answer{Estimate: Uncorrected(d, fewRows), Unsuited: true}, nil
	}
	if d.Rows() > longFile {
		// EM leaves much garbage, in long arrays that cost little to collect.
		defer debug.SetGCPercent(debug.SetGCPercent(thriftyCollection))
	}
	a := analysis{Data: d, Options: options}
	if err := a.learn(ctx); err != nil {
		return Answer{}, err
	}
	answer, err := a.answer(ctx)
	if err == nil && a.mirrored(answer.Estimate) {
		answer = Answer{Estimate: a.doubtful(mirror.Tied)}
	}
	if answer.Inference != nil {
		answer.Inference.Duplicates = a.duplicates(answer.Estimate)
	}
	rounds, converged := a.fit.Rounds()
	// Only an answer that weights the rows rests on EM's having converged.
	answer.Iterations, answer.Converged = rounds, converged || !a.weighted
	return answer, err
}

// mirrored reports whether a fit rests on links with next to no row in place, which have an equal image.
func (a *analysis) mirrored(fit framework.Estimate) bool {
	relinked := fit.Doubts == nil && rows.Moved(fit.Permutation) > 0
	return relinked && !mirror.Staying(a.Data, fit.Permutation) && mirror.New(a.Data).Ties(fit.Permutation)
}

// learn stops at the linear model if partners prove it right.
func (a *analysis) learn(ctx context.Context) (err error) {
	a.fit, err = links.New(a.Data).Linear(ctx, !a.Gaussian)
	if err == nil {
		err = a.seekPartners(ctx)
	}
	if err == nil {
		err = a.restart(ctx)
	}
	if err != nil || a.proven() || a.rival != nil {
		return err
	}
	// With few rows in place, the sums over blocks may be the only way in.
	if a.relinks() && (a.fit.Prior.Share() > 0.5 || a.fit.Evidence() <= 0) {
		a.rival, err = relink.FromSums(ctx, a.fit.File)
	}
	if err != nil || a.Gaussian || a.rival != nil && a.rival.Confident {
		return err
	}
	a.fit, err = a.fit.Mixed(ctx)
	a.found = nil
	return err
}

// restart takes other links if they are proven, and better than any that the rows in place led to.
func (a *analysis) restart(ctx context.Context) error {
	const rowsPerResponse = 20 // With more, wrong links stand out from any covariance.
	_, m := a.Y.Dims()
	if a.Starts == nil || m == 1 || a.Rows() > rowsPerResponse*m || !a.relinks() || a.HasCovariates() || a.Gaussian {
		return nil
	}
	settled, weight, err := relink.Restart(ctx, a.fit.File, a.Starts)
	if err != nil || weight < evidence.Convincing || a.found != nil && weight <= relink.Weigh(a.Data, a.found.Perm) {
		return err
	}
	if found := settled.Assess(); found.Proven() {
		a.rival = found
	}
	return nil
}

func (a *analysis) relinks() bool {
	wanted := a.Relinking == Always || a.Relinking == Usually && a.TypicalPart() < mostPartners+0.5
	return wanted && !a.fit.FewValues
}

func (a *analysis) seekPartners(ctx context.Context) (err error) {
	if a.relinks() && !a.fit.Starved() {
		a.found, err = relink.Search(ctx, a.fit.Even())
	}
	return err
}

// proven also asks that the fit be more than chance. Too few rows in place for that may still lead to links that are.
func (a *analysis) proven() bool {
	if !a.found.Proven() {
		return false
	}
	return a.fit.Evidence() > 0 || !a.HasCovariates() && relink.Evidence(a.Data, a.found.Perm) >= evidence.Convincing
}

func (a *analysis) answer(ctx context.Context) (answer Answer, err error) {
	answer = Answer{Evidence: math.Inf(1), Unsuited: a.fit.FewValues}
	rate, told := a.toldRate()
	switch {
	case a.rival != nil && a.rival.Confident:
		answer.Estimate = a.rival.Estimate()
	case told:
		answer.Estimate, err = a.atRate(ctx, rate)
	case a.proven():
		answer.Estimate = a.relinked()
	default:
		return a.untold(ctx)
	}
	return answer, err
}

// untold is the answer from the file alone, where no links have proved themselves.
func (a *analysis) untold(ctx context.Context) (answer Answer, err error) {
	answer = Answer{Evidence: a.fit.Evidence(), Unsuited: a.fit.FewValues}
	doubt := a.doubt()
	if a.rival != nil && (doubt != "" || a.sumsOverrule()) {
		answer = Answer{Estimate: a.rival.Estimate(), Evidence: math.Inf(1)}
		answer.Warnings = append(answer.Warnings, unsure)
	} else if doubt == "" {
		answer.Estimate, err = a.settled(ctx)
	} else if rate, shown := a.trustedRate(); shown {
		answer.Estimate = a.byMoments(rate)
	} else if sums := a.onSums(); sums != nil {
		answer.Estimate = infer.Estimate(a.Data, sums, nil, onlySums)
	} else {
		answer.Estimate = a.doubtful(doubt)
	}
	return answer, err
}

// sumsOverrule reports whether the links from the sums move more rows than the fit allows. They are beyond
// chance, so the fit's few rows in place are not.
func (a *analysis) sumsOverrule() bool {
	_, high := a.fit.Interval(usual)
	return float64(rows.Moved(a.rival.Perm)) > high*float64(a.Rows())
}

// onSums is nil unless the model is taken for true, and the sums show a relation.
func (a *analysis) onSums() *outcome.Solution {
	if !a.Gaussian || len(a.Parts) <= a.Full.Rank() {
		return nil
	}
	if evidence.OfRegression(rows.Sums(a.Design, a.Parts), rows.Sums(a.Y, a.Parts)) < evidence.Convincing {
		return nil
	}
	return outcome.OnSums(a.Data)
}

// settled is the regression on the links found if they are sure, and otherwise with each row weighted.
func (a *analysis) settled(ctx context.Context) (framework.Estimate, error) {
	if a.found == nil {
		if err := a.seekPartners(ctx); err != nil {
			return framework.Estimate{}, err
		}
	}
	if a.found != nil && a.found.Confident && rows.Moved(a.found.Perm) > 0 {
		return a.relinked(), nil
	}
	a.weighted = true
	solution := outcome.Weighted(a.Data, a.fit.Right)
	if solution.Unbounded {
		return a.doubtful(separated), nil
	}
	fit := infer.Estimate(a.Data, solution, func() infer.Nuisance {
		biases := a.biases(solution)
		nuisance := infer.OfCounts(solution, a.fit.Scores())
		nuisance.Biases = biases
		return nuisance
	})
	fit.MovedShare, fit.InPlace = new(a.fit.Prior.Share()), a.fit.Right
	switch {
	case a.found != nil:
		fit.Permutation, fit.LinkProbability, fit.InPlace = a.found.Perm, a.found.Probability, a.found.InPlace()
		if rows.Moved(a.found.Perm) > 0 {
			fit.Warnings = append(fit.Warnings, someSignal)
		} else if !a.found.Confident {
			fit.Warnings = append(fit.Warnings, weakSignal)
		}
	case a.relinks():
		fit.Warnings = append(fit.Warnings, weakSignal)
	case a.Relinking == Usually:
		fit.Warnings = append(fit.Warnings, tooLarge)
	}
	a.describeShare(&fit)
	return fit, nil
}

func (a *analysis) relinked() framework.Estimate {
	fit := a.found.Estimate()
	a.describeShare(&fit)
	return fit
}

// describeShare adds the share's interval, which takes in the share that the answer has.
func (a *analysis) describeShare(fit *framework.Estimate) {
	level, _ := a.Number(framework.Level)
	if level == 0 {
		return
	}
	in := fit.Inference
	if !a.fit.Prior.Learnt() {
		in.Ceiling = new(max(a.fit.Ceiling(level), *fit.MovedShare))
		return
	}
	low, high := a.fit.Interval(level)
	high = max(high, min(high+links.Strays, a.fit.Prior.Most()))
	in.ShareInterval = []float64{min(low, *fit.MovedShare), max(high, *fit.MovedShare)}
	in.Ceiling = &in.ShareInterval[1]
	if a.fit.Prior.Capped() {
		in.Notes = append(in.Notes, "the share is at its ceiling, so the coefficients and their intervals assume it")
	}
}
