// Package conformance checks that a plugin keeps the contract. It does not judge
// accuracy: a weak estimator passes.
//
// A plugin goes in, and a [Finding] for each check comes out. Start reading at [Check], which is for estimators.
package conformance

import (
	"context"
	"errors"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
)

// Seed decides every dataset of the checks.
const Seed = 1

// Verdicts of a check.
const (
	Passed    = "ok"
	Failed    = "FAILED"
	Unchecked = "not checked"
)

// Finding is the result of one check.
type Finding struct {
	Check, Verdict string
	// Reason explains any verdict but Passed.
	Reason string
	// Failure is the fit that went wrong, if one did: trial 0 of Cell.
	Failure *host.Failure
	Cell    data.Cell
}

func passed(check string) Finding { return Finding{Check: check, Verdict: Passed} }

func failed(check, reason string) Finding {
	return Finding{Check: check, Verdict: Failed, Reason: reason}
}

func unchecked(check, reason string) Finding {
	return Finding{Check: check, Verdict: Unchecked, Reason: reason}
}

// attempt is a dataset with either an answer or a failure.
type attempt struct {
	cell    data.Cell
	data    *data.Dataset
	answer  host.Answer
	failure *host.Failure
}

func (a attempt) answered() bool { return a.failure == nil && a.answer.NotApplicable == "" }

type trial struct {
	cell   data.Cell
	number int
}

// attemptAll fits the trials in order, starting from a new process.
func attemptAll(ctx context.Context, e *host.Estimator, options host.Options, trials []trial) ([]attempt, error) {
	session := host.NewSession(options)
	defer session.Close()
	attempts := make([]attempt, len(trials))
	for i, t := range trials {
		a, err := try(ctx, session, e, t)
		if err != nil {
			return nil, err
		}
		attempts[i] = a
	}
	return attempts, nil
}

func try(ctx context.Context, session *host.Session, e *host.Estimator, t trial) (a attempt, err error) {
	a = attempt{cell: t.cell, data: synth.Draw(t.cell, Seed, t.number)}
	a.answer, err = session.Fit(ctx, e, host.NewTask(&a.data.Problem))
	if errors.As(err, &a.failure) {
		return a, nil
	}
	return a, err
}

// Check runs every check. Its error is for a run that could not go on.
func Check(ctx context.Context, e *host.Estimator, options host.Options) (findings []Finding, err error) {
	problems, err := suitableProblems(ctx, e, options)
	if err != nil {
		return nil, err
	}
	var trials []trial
	for _, p := range problems {
		trials = append(trials, trial{p.cell, 0})
	}
	attempts, err := attemptAll(ctx, e, options, trials)
	if err != nil {
		return nil, err
	}
	var answered []attempt
	declined := 0
	for i, a := range attempts {
		f := passed("answers " + problems[i].name)
		switch {
		case a.answered():
			answered = append(answered, a)
		case a.failure != nil:
			f = failed(f.Check, a.failure.Message)
		default:
			f = unchecked(f.Check, "not applicable: "+a.answer.NotApplicable)
			declined++
		}
		f.Failure, f.Cell = a.failure, a.cell
		findings = append(findings, f)
	}
	if declined == len(attempts) {
		const reason = "it declined every problem, so nothing could be checked"
		findings = append(findings, failed("answers some problem", reason))
	}
	if len(answered) == 0 {
		return findings, nil
	}
	repeatable, err := checkRepeatable(ctx, e, options, answered[0].cell)
	findings = append(findings, checkDirection(answered), checkOrientation(answered))
	findings = append(findings, checkRespect(e, answered)...)
	return append(findings, repeatable...), err
}
