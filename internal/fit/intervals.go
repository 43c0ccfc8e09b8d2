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
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/internal/data/linked"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
)

// upperTail is the probability below the upper limit of a two-sided 95% interval.
const upperTail = 0.975

// quantile is how many standard errors a margin spans, by Student's t.
func quantile(degrees int) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: float64(degrees)}.Quantile(upperTail)
}

// supplyMargins has none for the intercept, which would need the slopes' covariances.
func (f *Fit) supplyMargins(d *linked.Data) {
	if f.StandardErrors != nil {
		f.Margins = slopes(d, f.StandardErrors)
		f.Method = "from its own standard errors"
		f.Margins.Scale(distuv.UnitNormal.Quantile(upperTail), f.Margins)
	}
}

// addClassical gives a least-squares fit the textbook intervals.
func (f *Fit) addClassical(d *linked.Data) {
	n, p := d.X.Dims()
	design := lsq.Factorize(d.X)
	intercepts := len(TermNames(d)) - p
	degrees := n - design.Rank() - intercepts
	if degrees < 1 || design.Rank() < p {
		return
	}
	r, _ := residuals(f.Estimate, d.X, d.Y)
	inverse := design.InverseGram()
	errs := mat.NewDense(p, len(d.YNames), nil)
	if math.IsInf(mat.Trace(inverse), 0) {
		f.Warnings = append(f.Warnings, "no intervals, since X is too near 0 for floating point; change its units")
		return
	}
	margin := func(c int, variance float64) float64 {
		return quantile(degrees) * mat.Norm(r.ColView(c), 2) * math.Sqrt(variance/float64(degrees))
	}
	errs.Apply(func(j, c int, _ float64) float64 { return margin(c, inverse.At(j, j)) }, errs)
	f.Margins = slopes(d, errs)
	f.Method = "classical, assuming correct links"
	// The intercept is the prediction where X is 0 in its own units, so it has that prediction's variance.
	origin := mat.NewVecDense(p, floats.DivTo(make([]float64, p), d.XUnits.Centre, d.XUnits.Scale))
	for c, scale := range d.YUnits.Scale {
		if d.Intercept {
			f.Margins.Set(0, c, scale*margin(c, 1/float64(n)+mat.Inner(origin, inverse, origin)))
		}
	}
}

// addBootstrap takes margins from the spread of fits to rows drawn with replacement. If
// the estimator fails on any, it adds a warning instead.
func (f *Fit) addBootstrap(ctx context.Context, d *linked.Data, e *host.Estimator, b Options) error {
	draws := make([]*mat.Dense, b.Replicates)
	shares := make([]float64, b.Replicates)
	group, ctx := errgroup.WithContext(ctx)
	var next atomic.Int64
	var progress sync.Mutex
	b.Progress.Planned(b.Replicates)
	defer b.Progress.Clear()
	for range min(b.Workers, b.Replicates) {
		group.Go(func() error {
			session := host.NewSession(b.Host)
			defer session.Close()
			// A replicate is seeded by its number, so it does not matter which worker takes it.
			for k := next.Add(1) - 1; k < int64(b.Replicates); k = next.Add(1) - 1 {
				rng := rand.New(rand.NewPCG(b.Seed, uint64(k)))
				fit, err := fitOnce(ctx, session, e, resample(d, rng), rng.Uint64())
				if err != nil {
					return err
				}
				draws[k] = fit.Terms
				shares[k] = math.NaN()
				if fit.MovedShare != nil {
					shares[k] = *fit.MovedShare
				}
				progress.Lock()
				b.Progress.Step()
				progress.Unlock()
			}
			return nil
		})
	}
	err := group.Wait()
	if failure, ok := errors.AsType[*host.Failure](err); ok {
		f.Warnings = append(f.Warnings, "no intervals, since a bootstrap fit failed: "+failure.Message)
		return nil
	} else if err != nil {
		return err
	}
	factor := quantile(b.Replicates - 1)
	values := make([]float64, b.Replicates)
	f.Margins = &mat.Dense{}
	f.Method = fmt.Sprintf("bootstrap of %d", b.Replicates)
	f.ShareMargin = factor * stat.StdDev(shares, nil)
	f.Margins.Apply(func(i, c int, _ float64) float64 {
		for k, draw := range draws {
			values[k] = draw.At(i, c)
		}
		return factor * spread(values)
	}, f.Terms)
	return nil
}

// spread is the standard deviation, without squaring values whose squares would vanish.
func spread(values []float64) float64 {
	deviations := slices.Clone(values)
	floats.AddConst(-stat.Mean(values, nil), deviations)
	return floats.Norm(deviations, 2) / math.Sqrt(float64(len(values)-1))
}

// resample draws rows with replacement. With an intercept it centres them again, and
// moves the centre of their units to match.
func resample(d *linked.Data, rng *rand.Rand) *linked.Data {
	rows := make([]int, len(d.Used))
	own := *d
	for i := range rows {
		rows[i] = rng.IntN(len(rows))
	}
	pick := func(m *mat.Dense, units linked.Units) (*mat.Dense, linked.Units) {
		picked := mat.NewDense(len(rows), len(units.Scale), nil)
		mean := make([]float64, len(units.Scale))
		if d.Intercept {
			for _, row := range rows {
				floats.AddScaled(mean, 1/float64(len(rows)), m.RawRowView(row))
			}
		}
		for i, row := range rows {
			floats.SubTo(picked.RawRowView(i), m.RawRowView(row), mean)
		}
		floats.Mul(mean, units.Scale)
		floats.Add(mean, units.Centre)
		return picked, linked.Units{Centre: mean, Scale: units.Scale}
	}
	own.X, own.XUnits = pick(d.X, d.XUnits)
	own.Y, own.YUnits = pick(d.Y, d.YUnits)
	return &own
}
