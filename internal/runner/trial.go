package runner

import (
	"context"
	"errors"
	"slices"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/record"
)

// Scorer is a scorer with its plugin, which is nil for a built-in one.
type Scorer struct {
	*metric.Scorer
	Plugin *host.Estimator
}

// Trial is a dataset that is ready for any number of estimators.
type Trial struct {
	dataset *data.Dataset
	task    *host.Task
	// drawn is the signature that its records get.
	drawn float64
}

// NewTrial encodes the dataset once.
func NewTrial(dataset *data.Dataset) Trial {
	return Trial{dataset: dataset, task: host.NewTask(&dataset.Problem)}
}

// Fit runs and scores one fit. A plugin's failure is an outcome, not an error.
func (t Trial) Fit(
	ctx context.Context, session *host.Session, e *host.Estimator, scorers ...Scorer,
) (record.Outcome, error) {
	outcome, answer, err := t.answer(ctx, session, e)
	if err != nil || outcome.Status != record.OK {
		return outcome, err
	}
	return t.score(ctx, session, answer, scorers, outcome)
}

// ScoreGuess scores a poor answer that needs no estimator.
func (t Trial) ScoreGuess(ctx context.Context, session *host.Session, scorers ...Scorer) (record.Outcome, error) {
	return t.score(ctx, session, t.task.Guess(), scorers, record.Outcome{Values: metric.NoValues()})
}

// answer applies only the table's metrics.
func (t Trial) answer(
	ctx context.Context, session *host.Session, e *host.Estimator,
) (record.Outcome, host.Answer, error) {
	outcome := record.Outcome{Values: metric.NoValues()}
	answer, err := session.Fit(ctx, e, t.task)
	if failure, ok := errors.AsType[*host.Failure](err); ok {
		outcome.Status = record.Failed
		outcome.Detail = &failure.Detail
		return outcome, answer, nil
	}
	if err != nil {
		return outcome, answer, err
	}
	if answer.NotApplicable != "" {
		outcome.Status = record.NotApplicable
		outcome.Detail = &plugin.Detail{Message: answer.NotApplicable}
		return outcome, answer, nil
	}
	outcome.Values = metric.Score(t.fitOf(answer), e.Estimator)
	outcome.Iterations = int32(answer.Iterations)
	outcome.Capped = answer.Capped
	warnings := slices.Concat(answer.Doubts, answer.Warnings)
	for _, problem := range outcome.Values.AddExtras(answer.Extras) {
		warnings = append(warnings, "left out of its extras: "+problem)
	}
	outcome.Trace, err = record.NewTrace(answer.Trace)
	if err != nil {
		warnings = append(warnings, "its trace was left out: "+err.Error())
	}
	if len(warnings) > 0 || answer.Method != "" {
		outcome.Detail = &plugin.Detail{Warnings: warnings, Method: answer.Method}
	}
	return outcome, answer, nil
}

func (t Trial) fitOf(answer host.Answer) metric.Fit {
	return metric.Fit{Estimate: answer.Estimate, Seconds: answer.Seconds, Truth: t.dataset}
}

// score adds each scorer's values to the outcome, or why it has none.
func (t Trial) score(
	ctx context.Context, session *host.Session, answer host.Answer, scorers []Scorer, outcome record.Outcome,
) (record.Outcome, error) {
	for _, s := range scorers {
		if !s.Stored() {
			continue
		}
		if s.Plugin == nil {
			outcome.Values.AddScores(s.Score(t.fitOf(answer)))
			continue
		}
		response, err := session.Score(ctx, s.Plugin, t.task, answer)
		if err != nil {
			return outcome, err
		}
		scored := metric.Scored{Scorer: s.ID, Problem: response.Error}
		if response.Error == "" {
			scored = s.Accept(response.Means, response.Shares)
		}
		outcome.Values.AddScores(scored)
	}
	return outcome, nil
}
