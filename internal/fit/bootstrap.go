package fit

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/unshuffle/unshuffle/internal/data/linked"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
)

// FewestReplicates is the least from which a spread is taken.
const FewestReplicates = 10

// replicate is the fit to one resample. It has none if that lost a level, or if the estimator gave up.
type replicate struct {
	fit       *Fit
	lostLevel bool
	// failure is the estimator's, if that is why.
	failure string
}

// addBootstrap takes errors from the spread of fits to resamples, and says how many could not be used.
func (f *Fit) addBootstrap(ctx context.Context, d *linked.Data, e *host.Estimator, o Options) error {
	replicates, err := f.replicate(ctx, d, e, o)
	if err != nil {
		return err
	}
	var fits []*Fit
	lost, failure := 0, ""
	for _, r := range replicates {
		switch {
		case r.fit != nil:
			fits = append(fits, r.fit)
		case r.lostLevel:
			lost++
		case r.failure != "" && failure == "":
			failure = " (" + r.failure + ")"
		}
	}
	if len(fits) < o.Replicates {
		const text = "of %d resamples, %d lost a level or a predictor and it gave up on %d%s; " +
			"leaving those out may make the intervals too narrow"
		gaveUp := o.Replicates - len(fits) - lost
		f.warnings = append(f.warnings, fmt.Sprintf(text, o.Replicates, lost, gaveUp, failure))
	}
	if len(fits) < max(FewestReplicates, o.Replicates/2) {
		f.warnings = append(f.warnings, "no intervals, since too few resamples are left")
		return nil
	}
	f.Errors, f.resampled = bootstrapErrors(fits, f.dependentGroups(d)), true
	if f.MovedShare != nil {
		f.addShareSpread(fits, o.Level)
	}
	return nil
}

func (f *Fit) replicate(ctx context.Context, d *linked.Data, e *host.Estimator, o Options) ([]replicate, error) {
	replicates := make([]replicate, o.Replicates)
	group, ctx := errgroup.WithContext(ctx)
	groups := f.dependentGroups(d)
	var next atomic.Int64
	var progress sync.Mutex
	o.Progress.Planned(o.Replicates)
	defer o.Progress.Clear()
	for range min(o.Workers, o.Replicates) {
		group.Go(func() (err error) {
			session := host.NewSession(o.Host)
			defer session.Close()
			// A replicate is seeded by its number, so it does not matter which worker takes it.
			for k := next.Add(1) - 1; k < int64(o.Replicates) && err == nil; k = next.Add(1) - 1 {
				rng := rand.New(rand.NewPCG(o.Seed, uint64(k)))
				replicates[k], err = f.refit(ctx, session, e, d.Resample(rng, groups), o, rng.Uint64())
				progress.Lock()
				o.Progress.Step()
				progress.Unlock()
			}
			return err
		})
	}
	return replicates, group.Wait()
}

func (f *Fit) refit(
	ctx context.Context, session *host.Session, e *host.Estimator, resampled *linked.Data, o Options, seed uint64,
) (replicate, error) {
	if resampled.Rank() < len(resampled.XNames) {
		return replicate{lostLevel: true}, nil
	}
	fit, err := fitOnce(ctx, session, e, resampled, told{maxShare: o.MaxShare, share: o.Share}, seed)
	if failure, ok := errors.AsType[*host.Failure](err); ok {
		return replicate{failure: failure.Message}, nil
	}
	if err != nil || fit.Terms == nil || fit.Doubts != nil || f.MovedShare != nil && fit.MovedShare == nil {
		return replicate{}, err
	}
	// Only these are kept, since there may be many thousands of fits to a long file.
	kept := &Fit{Terms: fit.Terms}
	kept.MovedShare = fit.MovedShare
	return replicate{fit: kept}, nil
}

// bootstrapErrors has no more degrees of freedom than the groups that were resampled, which may be nil.
func bootstrapErrors(fits []*Fit, groups []int) *Errors {
	freedom := len(fits) - 1
	if groups != nil {
		freedom = min(freedom, slices.Max(groups))
	}
	count, responses := fits[0].Terms.Dims()
	e := &Errors{
		Method: fmt.Sprintf("bootstrap of %d", len(fits)), Standard: mat.NewDense(count, responses, nil),
		Freedom: slices.Repeat([]float64{float64(freedom)}, count),
	}
	draws := mat.NewDense(len(fits), count*responses, nil)
	draws.Apply(func(k, at int, _ float64) float64 { return fits[k].Terms.At(at%count, at/count) }, draws)
	e.Standard.Apply(func(j, c int, _ float64) float64 { return spread(mat.Col(nil, c*count+j, draws)) }, e.Standard)
	if count*responses <= mostCovariance {
		var covariance mat.SymDense
		stat.CovarianceMatrix(&covariance, draws, nil)
		e.Covariance = mat.DenseCopyOf(&covariance)
	}
	return e
}

// addShareSpread also takes in the estimator's own interval, since resamples cannot show a share
// that the file has no sign of.
func (f *Fit) addShareSpread(fits []*Fit, level float64) {
	var shares []float64
	for _, fit := range fits {
		shares = append(shares, *fit.MovedShare)
	}
	margin := quantile(level, float64(len(fits)-1)) * spread(shares)
	ends := append([]float64{max(*f.MovedShare-margin, 0), min(*f.MovedShare+margin, 1)}, f.Inference.ShareInterval...)
	f.ShareEnds = []float64{slices.Min(ends), slices.Max(ends)}
}

// spread is the standard deviation, without squaring values whose squares would vanish.
func spread(values []float64) float64 {
	deviations := slices.Clone(values)
	floats.AddConst(-stat.Mean(values, nil), deviations)
	return floats.Norm(deviations, 2) / math.Sqrt(float64(len(values)-1))
}
