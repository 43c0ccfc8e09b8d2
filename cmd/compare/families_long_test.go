package main

import (
	"flag"
	"io"
	"math"
	"math/rand/v2"
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/internal/app"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/data/linked"
	"github.com/unshuffle/unshuffle/internal/fit"
	"github.com/unshuffle/unshuffle/internal/output/progress"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/study"
	"github.com/unshuffle/unshuffle/internal/testkit"
)

var (
	familyFiles = flag.Int("family-files", 15, "files of each kind in TestLongFamiliesCover; the manual's figures are from 400")
	familyRows  = flag.Int("family-rows", 1000, "their rows, of which a fifth are wrongly linked")
	familySeed  = flag.Uint64("family-seed", 1, "their seed")
)

// outcomeKind draws a response and whether it is an event, at a linear predictor.
type outcomeKind struct {
	name, family string
	draw         func(rng *rand.Rand, linear float64) (y float64, event bool)
}

func bernoulli(rng *rand.Rand, logOdds float64) float64 {
	return math.Floor(1/(1+math.Exp(-logOdds)) + rng.Float64())
}

func gammaOf(rng *rand.Rand, shape, mean float64) float64 {
	return distuv.Gamma{Alpha: shape, Beta: shape / mean, Src: rng}.Rand()
}

func countOf(rng *rand.Rand, mean float64) float64 {
	return distuv.Poisson{Lambda: mean, Src: rng}.Rand()
}

func censored(rng *rand.Rand, time, rate float64) (float64, bool) {
	end := rng.ExpFloat64() / rate
	return min(time, end), time <= end
}

var outcomeKinds = []outcomeKind{
	{"even odds", "binomial", func(r *rand.Rand, v float64) (float64, bool) { return bernoulli(r, 1.5*v), true }},
	{"rare events", "binomial", func(r *rand.Rand, v float64) (float64, bool) { return bernoulli(r, v-3), true }},
	{"counts", "poisson", func(r *rand.Rand, v float64) (float64, bool) { return countOf(r, math.Exp(v+2)), true }},
	{"overdispersed", "poisson", func(r *rand.Rand, v float64) (float64, bool) {
		return countOf(r, gammaOf(r, 3, math.Exp(v+1))), true
	}},
	{"shape 2", "gamma", func(r *rand.Rand, v float64) (float64, bool) { return gammaOf(r, 2, math.Exp(v)), true }},
	{"shape 10", "gamma", func(r *rand.Rand, v float64) (float64, bool) { return gammaOf(r, 10, math.Exp(v)), true }},
	{"70% censored", "cox", func(r *rand.Rand, v float64) (float64, bool) {
		return censored(r, r.ExpFloat64()*math.Exp(-v), 2.2)
	}},
	// A log-normal time has a hazard ratio that fades.
	{"fading hazards", "cox", func(r *rand.Rand, v float64) (float64, bool) {
		return censored(r, math.Exp(r.NormFloat64()-v), 0.2)
	}},
}

// file has a Gaussian and a 0/1 predictor. The responses of so many rows have moved round in a ring.
func (k outcomeKind) file(t *testing.T, rng *rand.Rand, n, moved int) *linked.Data {
	x, y, events := mat.NewDense(n, 2, nil), mat.NewDense(n, 1, nil), mat.NewDense(n, 1, nil)
	for i := range n {
		x.SetRow(i, []float64{rng.NormFloat64(), float64(rng.IntN(2))})
	}
	for i := range n {
		from := i
		if i < moved {
			from = (i + 1) % moved
		}
		value, event := k.draw(rng, 0.7*x.At(from, 0)-0.4*x.At(from, 1))
		y.Set(i, 0, value)
		if event {
			events.Set(i, 0, 1)
		}
	}
	// The order of the rows must not show which have moved.
	order := rng.Perm(n)
	for _, m := range []*mat.Dense{x, y, events} {
		m.PermuteRows(order, false)
	}
	arrays := &linked.Arrays{X: x, Y: y, XNames: []string{"x1", "x2"}, YNames: []string{"y"}, RowNumbers: assign.Identity(n)}
	if k.family == "cox" {
		arrays.Side = data.Side{"event": events}
	}
	d, err := linked.Load(linked.Source{Given: arrays, Family: k.family})
	require.NoError(t, err)
	return d
}

// familyMethods has naive and mixture, as compare fit runs them but for its search for forgotten flags.
func familyMethods(t *testing.T) (naive, mixture fit.Method) {
	a, err := newApp(io.Discard, io.Discard)
	require.NoError(t, err)
	program, err := exec.LookPath("compare")
	require.NoError(t, err)
	for _, b := range a.Catalog.Builtins {
		b.Command[0] = program
	}
	found, err := a.Resolve(t.Context(), app.Builtins("naive,mixture,"+formsOfMixture.Assuming), study.Settings{})
	require.NoError(t, err)
	return fit.Method{Estimator: found[0], Classical: true}, fit.Method{Estimator: found[1], Assuming: found[2]}
}

func TestLongFamiliesCover(t *testing.T) {
	testkit.Long(t)
	n, moved := *familyRows, *familyRows/5
	naive, mixture := familyMethods(t)
	for number, kind := range outcomeKinds {
		t.Run(kind.family+" "+kind.name, func(t *testing.T) {
			t.Parallel()
			rng := rand.New(rand.NewPCG(*familySeed, uint64(number)))
			slope := func(method fit.Method, d *linked.Data, share *float64) (*fit.Fit, fit.Term) {
				result, err := fit.Run(t.Context(), "", d, []fit.Method{method}, fit.Options{
					Level: 0.95, Share: share, Seed: 1, Progress: progress.New(io.Discard),
					Host: host.Options{Timeout: time.Minute, Threads: 1},
				})
				require.NoError(t, err)
				require.Nil(t, result.Fits[0].Failure)
				return result.Fits[0], result.Fits[0].Term(len(fit.TermNames(d))-2, 0, 0.95)
			}
			// The target is the fit on the right links, whether or not its model is true.
			_, target := slope(naive, kind.file(t, rng, 400_000, 0), nil)
			var told, untold, doubtful, open, accused int
			var estimates, errors []float64
			for range *familyFiles {
				d := kind.file(t, rng, n, moved)
				f, term := slope(mixture, d, new(float64(moved)/float64(n)))
				told += count(term.Low <= target.Estimate && target.Estimate <= term.High)
				if f.Doubts == nil {
					estimates, errors = append(estimates, term.Estimate), append(errors, term.Error)
				}
				f, term = slope(mixture, d, nil)
				untold += count(term.Low <= target.Estimate && target.Estimate <= term.High)
				doubtful += count(f.Doubts != nil)
				open += count(math.IsInf(term.High, 1))
				f, _ = slope(mixture, kind.file(t, rng, n, 0), nil)
				accused += count(f.Trust() == "ok" && f.Share().Low > 0)
			}
			t.Logf("of %d files: covered %d told and %d untold (%d doubtful, %d open); %d clean ones accused; "+
				"told: target %.3f, mean %.3f, s.d. %.3f, s.e. %.3f in %d", *familyFiles, told, untold, doubtful, open, accused,
				target.Estimate, stat.Mean(estimates, nil), stat.StdDev(estimates, nil), stat.Mean(errors, nil), len(errors))
			// A count fails if the rate that we promise would give one so bad less than once in a hundred times.
			missed := distuv.Binomial{N: float64(*familyFiles), P: 0.08}
			require.Greater(t, missed.Survival(float64(*familyFiles-min(told, untold)-1)), 0.01)
			require.Greater(t, distuv.Binomial{N: float64(*familyFiles), P: 0.05}.Survival(float64(accused-1)), 0.01)
		})
	}
}

func count(yes bool) int {
	if yes {
		return 1
	}
	return 0
}
