package fitting

import (
	"context"
	"fmt"

	"github.com/unshuffle/unshuffle/internal/app"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/study"
)

// mostKept bounds the processes that a long search over parameters leaves running.
const mostKept = 64

// Kept keeps built-in estimators running from one call of [Estimate] to the next. A user's own
// may have been edited in between, so it starts afresh. The zero value is ready.
type Kept struct {
	options    host.Options
	session    *host.Session
	estimators map[string]*host.Estimator
}

// Close stops the processes. It can still be used.
func (k *Kept) Close() {
	if k.session != nil {
		k.session.Close()
	}
	*k = Kept{}
}

func (k *Kept) prepare(options host.Options) {
	same := k.options.Threads == options.Threads && k.options.Timeout == options.Timeout
	if !same || len(k.estimators) >= mostKept {
		k.Close()
		*k = Kept{options, host.NewSession(options), map[string]*host.Estimator{}}
	}
}

// Estimate runs one estimator on a problem as it is. An H below 0 and a Sigma of NaN are unknown.
func Estimate(
	ctx context.Context, a app.App, kept *Kept, name string, problem data.Problem, settings study.Settings,
) (host.Answer, error) {
	problem.EstimatorSeed = settings.WithDefaults().Seed % (1 << 31)
	kept.prepare(settings.Host())
	e := kept.estimators[name]
	if e == nil || a.Catalog.Named != nil {
		var err error
		e, err = resolveOne(ctx, a, name, settings)
		if err != nil {
			return host.Answer{}, err
		}
	}
	session := kept.session
	if e.Builtin() {
		kept.estimators[name] = e
	} else {
		session = host.NewSession(kept.options)
		defer session.Close()
	}
	if err := checkInputs(a, e, &problem); err != nil {
		return host.Answer{}, err
	}
	answer, err := session.Fit(ctx, e, host.NewTask(&problem))
	if err != nil {
		return answer, fmt.Errorf("%s failed: %w", e.Label, err)
	}
	if answer.NotApplicable != "" {
		return answer, fmt.Errorf("%s is not applicable: %s", e.Label, answer.NotApplicable)
	}
	return answer, nil
}

func resolveOne(ctx context.Context, a app.App, name string, settings study.Settings) (*host.Estimator, error) {
	spec := catalog.Parse(name)
	spec.Origin = "estimator"
	estimators, err := a.Resolve(ctx, []catalog.Spec{spec}, settings)
	if err != nil {
		return nil, err
	}
	if len(estimators) > 1 {
		return nil, fmt.Errorf("%s is several estimators; name one, such as %s", name, estimators[0].Label)
	}
	return estimators[0], nil
}

// checkInputs refuses to go on without a truth that is needed, and notes side information that is not.
func checkInputs(a app.App, e *host.Estimator, problem *data.Problem) error {
	for _, input := range plugin.Inputs() {
		switch given := input.In(problem); {
		case input.Truth && e.Told.Has(input) && !given:
			return fmt.Errorf("%s must be told %s; give it as an argument", e.Label, input.Argument)
		case !input.Truth && !e.Told.Has(input) && given:
			a.Sayf("%s makes no use of %s", e.Label, input.Argument)
		}
	}
	return nil
}
