package runner

import (
	"context"
	"errors"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/record"
)

// Trial is a dataset that is ready for any number of estimators.
type Trial struct {
	dataset *data.Dataset
	task    *host.Task
}

// NewTrial encodes the dataset once.
func NewTrial(dataset *data.Dataset) Trial { return Trial{dataset, host.NewTask(&dataset.Problem)} }

// Fit runs and scores one fit. A plugin's failure is an outcome, not an error.
func (t Trial) Fit(ctx context.Context, session *host.Session, e *host.Estimator) (record.Outcome, error) {
	outcome := record.Outcome{Values: metric.NoValues()}
	answer, err := session.Fit(ctx, e, t.task)
	if failure, ok := errors.AsType[*host.Failure](err); ok {
		outcome.Status = record.Failed
		outcome.Detail = &failure.Detail
		return outcome, nil
	}
	if err != nil {
		return outcome, err
	}
	if answer.NotApplicable != "" {
		outcome.Status = record.NotApplicable
		outcome.Detail = &plugin.Detail{Message: answer.NotApplicable}
		return outcome, nil
	}
	fit := metric.Fit{Estimate: answer.Estimate, Seconds: answer.Seconds, Truth: t.dataset}
	outcome.Values = metric.Score(fit, e.Estimator)
	outcome.Iterations = int32(answer.Iterations)
	outcome.Capped = answer.Capped
	if len(answer.Warnings) > 0 {
		outcome.Detail = &plugin.Detail{Warnings: answer.Warnings}
	}
	return outcome, nil
}
