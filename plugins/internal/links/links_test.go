package links

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/plugins/internal/linktest"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
)

func mixed(t *testing.T, f linktest.File) *Fit {
	fit, err := New(f.Data()).Linear(t.Context(), true)
	require.NoError(t, err)
	fit, err = fit.Mixed(t.Context())
	require.NoError(t, err)
	return fit
}

func TestMisfitIsNotTakenForWrongLinks(t *testing.T) {
	for name, response := range map[string]func(*rand.Rand, float64, float64) float64{
		"curvature": func(rng *rand.Rand, a, b float64) float64 { return math.Exp(a) + a*b + 0.3*rng.NormFloat64() },
		"skew":      func(rng *rand.Rand, a, b float64) float64 { return 2*a - b + rng.ExpFloat64() },
		"uneven":    func(rng *rand.Rand, a, b float64) float64 { return math.Exp(a - b/2 + 0.4*rng.NormFloat64()) },
		"a ceiling": func(rng *rand.Rand, a, b float64) float64 { return min(2*a-b+0.7*rng.NormFloat64(), 1) },
		"a heap": func(rng *rand.Rand, a, b float64) float64 {
			return float64(min(rng.IntN(8), 1)) * (2*a - b + 0.7*rng.NormFloat64())
		},
		"an omitted factor": func(rng *rand.Rand, a, b float64) float64 {
			return 2*a - b + 3*float64(rng.IntN(10)/9) + 0.5*rng.NormFloat64()
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			clean := linktest.New(1, 800, 0, response)
			require.Less(t, mixed(t, clean).Prior.Share(), 0.02)
			gaussian, err := New(clean.Data()).Linear(t.Context(), false)
			require.NoError(t, err)
			require.Greater(t, gaussian.Prior.Share(), 0.02, "the Gaussian model should be misled, or this tests nothing")
			require.InDelta(t, 0.25, mixed(t, linktest.New(1, 800, 0.25, response)).Prior.Share(), 0.06)
		})
	}
}

func TestTheSpreadFollowsAPredictorOnlyWhereTheNoiseDoes(t *testing.T) {
	t.Parallel()
	spreadAgainst := func(deviation func(b float64) float64) (correlation, variance float64) {
		f := linktest.New(8, 1500, 0.2, func(rng *rand.Rand, a, b float64) float64 { return 3*a + deviation(b)*rng.NormFloat64() })
		spread := mixed(t, f).models[2].response.spread
		logs, distances := make([]float64, len(spread)), make([]float64, len(spread))
		for i, own := range spread {
			logs[i], distances[i] = math.Log(own), math.Abs(f.X.At(i, 1))
		}
		return stat.Correlation(logs, distances, nil), stat.Variance(logs, nil)
	}
	correlation, _ := spreadAgainst(func(b float64) float64 { return 0.3 + 0.5*math.Abs(b) })
	require.Greater(t, correlation, 0.85)
	_, variance := spreadAgainst(func(float64) float64 { return 0.7 })
	require.Less(t, variance, 0.05)
}

// The ceiling must hold where the models cannot find the share, as at this R² of a quarter.
func TestTheCeilingHoldsAndSaysSomething(t *testing.T) {
	t.Parallel()
	var below int
	var total float64
	for seed := range uint64(20) {
		ceiling := mixed(t, linktest.New(seed, 600, 0.3, linktest.Linear(3.8))).Ceiling(0.95)
		total += ceiling / 20
		if ceiling < 0.3 {
			below++
		}
	}
	require.LessOrEqual(t, below, 3)
	require.Less(t, total, 0.75)
	unrelated := linktest.New(1, 300, 0, func(rng *rand.Rand, _, _ float64) float64 { return rng.NormFloat64() })
	require.Greater(t, mixed(t, unrelated).Ceiling(0.95), 0.99)
}

func TestALongFileEndsWhereItWouldWithoutItsSample(t *testing.T) {
	t.Parallel()
	d := linktest.New(2, 9000, 0.2, linktest.Linear(1)).Data()
	sampled, whole := New(d), New(d)
	require.NotNil(t, sampled.sample)
	whole.sample = nil
	a, errSampled := sampled.Linear(t.Context(), true)
	b, errWhole := whole.Linear(t.Context(), true)
	require.NoError(t, errSampled)
	require.NoError(t, errWhole)
	require.InDelta(t, b.Prior.Share(), a.Prior.Share(), 0.002)
	require.InDelta(t, 0.2, a.Prior.Share(), 0.02)
}

func TestAPredictionIsThatOfTheFitWithoutItsRow(t *testing.T) {
	f := linktest.New(3, 30, 0, linktest.Linear(1))
	d := f.Data()
	weights := make([]float64, 30)
	for i := range weights {
		weights[i] = float64(1+i%3) / 3
	}
	got := straight(d.Design).predict(d.Y, weights, 0, nil)
	for i := range weights {
		others := append([]float64{}, weights...)
		others[i] = 0
		design := lsq.FactorizeWeighted(d.Design, others)
		row := d.Design.RowView(i)
		require.InDelta(t, mat.Dot(row, design.Solve(d.Y, nil).ColView(0)), got.fitted.At(i, 0), 1e-8)
		require.InDelta(t, mat.Inner(row, design.InverseGram(), row), got.predictiveVariance[i], 1e-8)
	}
}

func TestCellsGiveTheSumOverTheOtherRows(t *testing.T) {
	for n, tolerance := range map[int]float64{5: 1e-9, 2000: 0.05} {
		f := linktest.New(4, n, 0, linktest.Linear(1))
		centres := lsq.Mul(f.X, mat.NewDense(2, 1, []float64{2, -1}))
		noise := Noise{m: 1, freedom: 6}
		logs := make([]float64, n)
		cloud{centres, rows.Ones(n), rows.Ones(n)}.sumOverOthers(logs, f.Y, assign.Identity(n), 1, newMixture(noise, []component{newComponent(1, 1, 1)}))
		var gap float64
		for i := range n {
			var want float64
			for j := range n {
				if j != i {
					want += noise.Relative(math.Pow(f.Y.At(i, 0)-centres.At(j, 0), 2), 0)
				}
			}
			gap += math.Abs(logs[i]-math.Log(want)) / float64(n)
		}
		require.Less(t, gap, tolerance, n)
	}
}

func TestHeapsAreToldFromRounding(t *testing.T) {
	count := func(response func(*rand.Rand, float64, float64) float64) (heaps int, few bool) {
		f := New(linktest.New(5, 1000, 0, response).Data())
		return len(f.heaps), f.FewValues
	}
	heaps, few := count(func(_ *rand.Rand, a, _ float64) float64 { return math.Round(5 * a) })
	require.Equal(t, []any{0, false}, []any{heaps, few})
	heaps, few = count(func(_ *rand.Rand, a, _ float64) float64 { return min(max(a, 0), 1.5) })
	require.Equal(t, []any{2, false}, []any{heaps, few})
	_, few = count(func(_ *rand.Rand, a, _ float64) float64 { return math.Copysign(1, a-1.5) })
	require.True(t, few)
}

func TestAPriorKeepsItsShareAndLearnsItsScores(t *testing.T) {
	f := linktest.New(6, 1000, 0.2, linktest.Linear(0.5))
	rng := rand.New(rand.NewPCG(1, 1))
	f.TellEach(framework.LinkScores, func(i int) float64 { return 1e6 * (rng.NormFloat64() + 2*float64(min(i/200, 1))) })
	f.TellEach(framework.Trusted, func(i int) float64 { return float64(i / 900) })
	prior := mixed(t, f).Prior
	require.Greater(t, floats.Sum(prior.Wrong[:200])/200, 0.45)
	require.Zero(t, floats.Sum(prior.Wrong[900:]))
	require.InDelta(t, 0.6, prior.At(0.6).Share(), 1e-6)
	require.InDelta(t, 0.1, prior.HeldAt(0.1).Fitted(make([]float64, 1000)).Share(), 1e-6)
}

func TestShrinkageKeepsRealCorrelationsAndDropsChanceOnes(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 7))
	const n, m = 100, 60
	residuals := mat.NewDense(n, m, nil)
	residuals.Apply(func(_, _ int, _ float64) float64 { return rng.NormFloat64() }, residuals)
	require.InDelta(t, 0, fitNoise(residuals, rows.Ones(n), n, gaussian, make([]float64, m)).LogVolume, 1.5)
	pair := rows.Columns(residuals, 0, 2)
	pair.Apply(func(i, c int, v float64) float64 { return residuals.At(i, 0) + 0.01*float64(c)*v }, pair)
	require.InDelta(t, math.Log(0.01), fitNoise(pair, rows.Ones(n), n, gaussian, make([]float64, 2)).LogVolume, 0.3)
}
