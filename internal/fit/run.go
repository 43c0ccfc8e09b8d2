package fit

import (
	"context"
	"errors"
	"slices"

	"github.com/unshuffle/unshuffle/internal/data/linked"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
)

// Method is an estimator with the way to its intervals. Without one, they come from any standard
// errors that it returns.
type Method struct {
	*host.Estimator
	// Classical gives it the textbook intervals of least squares.
	Classical bool
	// Resampled, if set, is fitted to resampled rows, whenever the estimator finds a share of wrong links.
	Resampled *host.Estimator
}

// Options apply to every method.
type Options struct {
	Seed uint64
	// Replicates is the number of resamples, or 0 for no bootstrap.
	Replicates int
	Workers    int
	Host       host.Options
	Progress   Progress
}

// Progress follows a bootstrap. Its methods are never called at the same time.
type Progress interface {
	Planned(steps int)
	Step()
	Clear()
}

// Run fits each method in turn. An estimator's failure is part of the result, not an error.
func Run(ctx context.Context, file string, d *linked.Data, methods []Method, options Options) (Result, error) {
	result := Result{File: file, Data: d}
	for _, method := range methods {
		fit, err := method.run(ctx, d, options)
		if err != nil {
			return result, err
		}
		result.Fits = append(result.Fits, fit)
	}
	result.Notes = append(slices.Clone(d.Notes), result.dependenceNotes()...)
	return result, nil
}

func (m Method) run(ctx context.Context, d *linked.Data, options Options) (*Fit, error) {
	session := host.NewSession(options.Host)
	fit, err := fitOnce(ctx, session, m.Estimator, d, options.Seed)
	session.Close()
	if failure, ok := errors.AsType[*host.Failure](err); ok {
		fit.Failure = &failure.Detail
		return fit, nil
	}
	switch {
	case err != nil:
	case m.Classical:
		fit.addClassical(d)
	case m.Resampled != nil && fit.MovedShare != nil && options.Replicates > 0:
		err = fit.addBootstrap(ctx, d, m.Resampled, options)
	}
	return fit, err
}
