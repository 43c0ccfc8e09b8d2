package fit

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/internal/data/linked"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
)

// Method is an estimator with the way to its intervals. Without one, they come from any covariance
// or standard errors that it returns.
type Method struct {
	*host.Estimator
	// Classical gives it the textbook intervals of least squares.
	Classical bool
	// Refitted, if set, stands in for it on samples of the rows. Screening is then a rough and quick form of
	// that, and Assuming stands in under assumed shares.
	Refitted, Screening, Assuming *host.Estimator
}

// Intervals says where they come from.
type Intervals int

// The sources. Least squares keeps its classical intervals under NoIntervals.
const (
	Own Intervals = iota
	Bootstrap
	NoIntervals
)

// Options apply to every method.
type Options struct {
	Seed      uint64
	Intervals Intervals
	// Level is that of the intervals, and Replicates the number of resamples of a bootstrap.
	Level      float64
	Replicates int
	// MaxShare, unless nil, is a ceiling on the share of wrong links, and Share the known one.
	MaxShare, Share *float64
	// Sensitivity asks for the terms under assumed shares, with intervals, even where nothing is in doubt.
	Sensitivity bool

	Workers  int
	Host     host.Options
	Progress Progress
}

// Progress follows a long fit, or the resamples of a bootstrap. Its methods are never called at the same time.
type Progress interface {
	Working(on string) (done func())
	Planned(steps int)
	Step()
	Clear()
}

// Run fits each method in turn. An estimator's failure is part of the result, not an error.
func Run(ctx context.Context, file string, d *linked.Data, methods []Method, options Options) (Result, error) {
	result := Result{File: file, Data: d, Level: options.Level, MaxShare: options.MaxShare, Share: options.Share}
	if err := result.checkRate(); err != nil {
		return result, err
	}
	for _, method := range methods {
		fit, err := method.run(ctx, d, options)
		if err != nil {
			return result, err
		}
		fit.warnings = append(fit.warnings, result.unused(method)...)
		result.Fits = append(result.Fits, fit)
	}
	result.Notes = slices.Concat(
		result.familyNotes(), d.Notes, result.assumptionNotes(), result.dependenceNotes(methods),
	)
	return result, nil
}

// run is one method at work on the file.
type run struct {
	Method
	Options
	data    *linked.Data
	session *host.Session
}

func (m Method) run(ctx context.Context, d *linked.Data, options Options) (*Fit, error) {
	r := run{m, options, d, host.NewSession(options.Host)}
	defer r.session.Close()
	done := options.Progress.Working("fitting " + m.Label)
	fit, err := r.fit(ctx)
	done()
	if failure, ok := errors.AsType[*host.Failure](err); ok {
		fit.Failure = &failure.Detail
		return fit, nil
	}
	if err != nil || fit.Terms == nil {
		return fit, err
	}
	r.session.Close()
	return fit, r.addIntervals(ctx, fit)
}

// level is what an estimator is told: 0 for no intervals.
func (r run) level() float64 {
	if r.Intervals == NoIntervals {
		return 0
	}
	return r.Level
}

// fit is the method's answer, with all that it takes further fits to say of it.
func (r run) fit(ctx context.Context) (*Fit, error) {
	fit, err := fitOnce(ctx, r.session, r.Estimator, r.data, told{r.MaxShare, r.Share, r.level()}, r.Seed)
	if err != nil || fit.Terms == nil {
		return fit, err
	}
	ownCeiling := fit.Ceiling
	forgotten, err := r.findForgotten(ctx, fit)
	if err == nil && forgotten != nil {
		err = r.doubt(ctx, fit, forgotten)
	}
	if fit.Doubts != nil && fit.Permutation != nil {
		fit.Permutation, fit.LinkProbability = assign.Identity(len(r.data.Used)), nil
	}
	if err == nil && fit.Doubts != nil {
		err = r.addRange(ctx, fit, ownCeiling, forgotten)
	}
	if err == nil && (fit.Doubts != nil || r.Sensitivity && r.standsIn(fit)) {
		err = r.addSensitivity(ctx, fit, forgotten)
	}
	return fit, err
}

// standsIn is false where the answer was not reached in the stand-in's way, as after a full shuffle.
func (m Method) standsIn(fit *Fit) bool {
	return m.Refitted == nil || fit.Method == "" || fit.Method == m.Refitted.Name
}

// addIntervals leaves a doubtful fit with those of its range.
func (r run) addIntervals(ctx context.Context, fit *Fit) error {
	classical := r.isTextbook() && r.data.Family.IsLinear()
	if classical {
		fit.addClassical(r.data)
	}
	switch {
	case fit.Doubts != nil:
	case r.Intervals == Bootstrap && !r.standsIn(fit):
		fit.warnings = append(fit.warnings, "no bootstrap, since a resample of a full shuffle lacks its rows' partners")
		r.addOwn(fit, r.data)
	case r.Intervals == Bootstrap:
		fit.Errors = nil
		return fit.addBootstrap(ctx, r.data, cmp.Or(r.Refitted, r.Estimator), r.Options)
	case !classical:
		r.addOwn(fit, r.data)
	}
	return nil
}

// isTextbook reports whether the method's intervals take the model for true.
func (r run) isTextbook() bool {
	return r.Classical && !r.data.Has(framework.Cluster) && !r.data.Has(framework.Weights)
}

// addOwn takes the estimator's own intervals, unless they ignore the clusters.
func (r run) addOwn(fit *Fit, d *linked.Data) {
	switch {
	case d.Has(framework.Cluster) && !r.Told.Lists(framework.Cluster):
	case r.isTextbook():
		fit.addOwn(d, classicalMethod)
	case r.Classical:
		fit.addOwn(d, "sandwich, assuming correct links")
	case r.Builtin():
		fit.addOwn(d, "sandwich")
	default:
		fit.addOwn(d, "from its own covariance")
	}
}
