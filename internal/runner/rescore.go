package runner

import (
	"context"

	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// Archive holds answers, so that a later metric needs no fit.
type Archive interface {
	// Keep returns nil if answers are not being kept.
	Keep(*wire.FitResponse) (*record.Kept, error)
	// Load returns nil if the answer is lost.
	Load(*record.Kept) *wire.FitResponse
}

// Unscored lists the scorers that a record still needs. With retry, those that failed count too.
func Unscored(o record.Outcome, scorers []Scorer, retry bool) (due []Scorer) {
	for _, s := range scorers {
		scored, seen := o.Values.ScoredBy(s.ID)
		if o.Status == record.OK && s.Stored() && (!seen || retry && scored.Problem != "") {
			due = append(due, s)
		}
	}
	return due
}

// record makes a new record, or completes the stored one if that is not nil.
func (r *Runner) record(
	ctx context.Context, session *host.Session, t Trial, e *host.Estimator, stored *record.Outcome,
) (record.Outcome, error) {
	if stored != nil {
		return r.rescore(ctx, session, t, e, *stored)
	}
	outcome, answer, err := t.answer(ctx, session, e)
	outcome.Machine = r.machine
	if err != nil || outcome.Status != record.OK {
		return outcome, err
	}
	return r.scoreAndKeep(ctx, session, t, answer, r.config.Scorers, outcome)
}

// scoreAndKeep completes the record of an answer that has just been given.
func (r *Runner) scoreAndKeep(
	ctx context.Context, session *host.Session, t Trial, answer host.Answer, due []Scorer, outcome record.Outcome,
) (record.Outcome, error) {
	err := t.score(ctx, session, answer, due, &outcome)
	if err == nil && r.config.Archive != nil {
		outcome.Kept, err = r.config.Archive.Keep(answer.Encoded)
	}
	return outcome, err
}

// rescore adds scores to a stored record, and changes none of its figures. They come from its kept
// answer, or else from a fit that repeats it.
func (r *Runner) rescore(
	ctx context.Context, session *host.Session, t Trial, e *host.Estimator, stored record.Outcome,
) (record.Outcome, error) {
	due := Unscored(stored, r.config.Scorers, r.config.RetryFailed)
	if answer, ok := r.keptAnswer(t, e, stored); ok {
		err := t.score(ctx, session, answer, due, &stored)
		return stored, err
	}
	again, answer, err := t.answer(ctx, session, e)
	if err != nil {
		return stored, err
	}
	if problem := departure(stored, again); problem != "" {
		for _, s := range due {
			stored.Values.AddScores(metric.Scored{Scorer: s.ID, Problem: problem})
		}
		return stored, nil
	}
	return r.scoreAndKeep(ctx, session, t, answer, due, stored)
}

// keptAnswer also makes sure that the answer is to these data.
func (r *Runner) keptAnswer(t Trial, e *host.Estimator, stored record.Outcome) (answer host.Answer, ok bool) {
	if stored.Kept == nil || r.config.Archive == nil {
		return answer, false
	}
	response := r.config.Archive.Load(stored.Kept)
	if response == nil {
		return answer, false
	}
	answer, err := t.task.Check(response)
	return answer, err == nil && stored.Values.Agrees(new(metric.Score(t.fitOf(answer), e.Estimator)))
}

// departure says why a second fit cannot stand for the stored one, or returns "".
func departure(stored, again record.Outcome) string {
	switch {
	case again.Status != record.OK:
		return "fitted again, the estimator gave no answer: " + again.Detail.Message
	case !stored.Values.Agrees(&again.Values):
		return "fitted again, the estimator gave another answer; use --rerun, or --keep-estimates from the start"
	default:
		return ""
	}
}
