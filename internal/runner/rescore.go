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

// record makes a new record, or adds scores to a stored one and changes none of its figures. Those
// scores come from its kept answer, or else from a fit that repeats it.
func (r *Runner) record(ctx context.Context, session *host.Session, t Trial, f fit) (record.Outcome, error) {
	due := r.config.Scorers
	if f.unscored != nil {
		due = Unscored(*f.unscored, due, r.config.RetryFailed)
		if answer, ok := r.keptAnswer(t, f); ok {
			return t.score(ctx, session, answer, due, *f.unscored)
		}
	}
	outcome, answer, err := t.answer(ctx, session, f.Estimator)
	outcome.Machine = r.machine
	if err == nil && f.unscored != nil {
		problem := departure(*f.unscored, outcome)
		outcome = *f.unscored
		if problem != "" {
			for _, s := range due {
				outcome.Values.AddScores(metric.Scored{Scorer: s.ID, Problem: problem})
			}
			return outcome, nil
		}
	}
	if err != nil || outcome.Status != record.OK {
		return outcome, err
	}
	outcome, err = t.score(ctx, session, answer, due, outcome)
	if err == nil {
		outcome.Kept, err = r.config.Archive.Keep(answer.Encoded)
	}
	return outcome, err
}

// keptAnswer also makes sure that the answer is to these data.
func (r *Runner) keptAnswer(t Trial, f fit) (answer host.Answer, ok bool) {
	if f.unscored.Kept == nil {
		return answer, false
	}
	response := r.config.Archive.Load(f.unscored.Kept)
	if response == nil {
		return answer, false
	}
	answer, err := t.task.Check(response)
	return answer, err == nil && f.unscored.Values.Agrees(new(metric.Score(t.fitOf(answer), f.Estimator.Estimator)))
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
