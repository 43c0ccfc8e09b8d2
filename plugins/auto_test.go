package plugins_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/internal/testkit"
	"github.com/unshuffle/unshuffle/internal/wire"
	"github.com/unshuffle/unshuffle/plugins/altmin"
	"github.com/unshuffle/unshuffle/plugins/auto"
	"github.com/unshuffle/unshuffle/plugins/distmatch"
	"github.com/unshuffle/unshuffle/plugins/internal/mirror"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
	"github.com/unshuffle/unshuffle/plugins/mixture"
	"github.com/unshuffle/unshuffle/plugins/naive"
	"github.com/unshuffle/unshuffle/plugins/twostage"
)

func fitAuto(t *testing.T, d *data.Dataset, params framework.Params) framework.Estimate {
	p := framework.Problem{X: d.X, Y: d.Y}
	if d.HasForeign() {
		p.Inputs = map[string]*mat.Dense{framework.Foreign: rows.Identity(1)}
	}
	return estimateOf(t, auto.New(), p, params)
}

func TestLongNoPlainerEstimatorClearlyBeatsAutoInRandomSmallCells(t *testing.T) {
	testkit.Long(t)
	const cells, trials = 40, 12
	rng := rand.New(rand.NewPCG(1, 30))
	pick := func(values ...float64) float64 { return values[rng.IntN(len(values))] }
	var beaten []string
	for range cells {
		n := pick(12, 20, 40, 60, 100)
		settings := fmt.Sprintf("n=%v p=%d m=%v h=%d snr=%v", n, max(int(n*pick(0.05, 0.1, 0.2, 0.35, 0.5)), 1),
			pick(1, 2, 3, 5, 10, 20, 40), max(int(n*pick(0.03, 0.1, 0.2, 0.4)), 2), pick(10, 100, 1e4))
		var recovered []int
		var medians []float64
		for _, e := range []framework.Estimator{auto.New(), naive.New(), altmin.New(), twostage.New()} {
			count, errs := 0, make([]float64, trials)
			for trial := range trials {
				d := synth.Draw(cellOf(settings), 1, trial)
				// Less effort only shortens the searches that fail.
				got := estimateOf(t, e, framework.Problem{X: d.X, Y: d.Y}, framework.Params{"effort": "0.05"})
				if errs[trial] = bError(d, got.Coefficients); slices.Equal(got.Permutation, d.Permutation) {
					count++
				}
			}
			recovered, medians = append(recovered, count), append(medians, slices.Sorted(slices.Values(errs))[trials/2])
		}
		if slices.Max(recovered) >= recovered[0]+trials/4 || slices.Min(medians) < min(medians[0]/2, 0.3) {
			beaten = append(beaten, fmt.Sprint(settings, recovered, medians))
		}
	}
	require.LessOrEqual(t, len(beaten), 1, beaten)
}

func TestFewRowsForTheResponsesDoNotHideWrongLinks(t *testing.T) {
	for _, settings := range []string{"n=40 p=20 m=10 h=4 snr=1e4", "n=20 p=4 m=40 h=2 snr=100", "n=40 p=20 m=40 h=16 snr=100"} {
		for trial := range 3 {
			d := synth.Draw(cellOf(settings), 1, trial)
			require.Equal(t, d.Permutation, fit(t, mixture.New(), d).Permutation, settings)
		}
	}
}

func TestAutoFindsBWhereRowsAreLostOrForeignOrBIsSparse(t *testing.T) {
	for _, settings := range []string{
		"n=100 p=3 m=1 h=100 snr=0 sigma=0.01 unmatched=30",
		"n=150 p=8 m=10 h=150 snr=100 unmatched=45",
		"n=150 p=3 m=1 h=30 snr=100 unmatched=30",
		"n=150 p=6 m=8 h=150 snr=100 unmatched=15 foreign=15",
		"n=150 p=6 m=8 h=30 snr=100 foreign=15",
		"n=100 p=200 m=5 h=50 snr=100 b=sparse sparsity=4",
	} {
		for trial := range 3 {
			d := synth.Draw(cellOf(settings), 1, trial)
			got := fitAuto(t, d, nil)
			require.Less(t, bError(d, got.Coefficients), 0.1, settings)
			require.Empty(t, got.Doubts, settings)
			require.Equal(t, d.HasForeign(), slices.Contains(got.Permutation, framework.NoPartner), settings)
		}
	}
}

func TestAutoDoubtsWhatItFindsInNoise(t *testing.T) {
	for _, settings := range []string{"p=3 m=1 unmatched=20", "p=3 m=4 unmatched=10 foreign=10", "p=90 m=3 b=sparse sparsity=3"} {
		for trial := range 3 {
			d := synth.Draw(cellOf("n=60 h=60 snr=1e-100 "+settings), 1, trial)
			require.NotEmpty(t, fitAuto(t, d, framework.Params{"effort": "0.05"}).Doubts, settings)
		}
	}
}

func TestAutoKeepsALikelyAnswerThatItCannotVouchFor(t *testing.T) {
	found := 0
	for trial := range 8 {
		d := synth.Draw(cellOf("n=100 p=4 m=1 h=100 snr=0 sigma=0.1"), 1, trial)
		if got := fitAuto(t, d, nil); bError(d, got.Coefficients) < 0.1 && got.Doubts != nil {
			found++
		}
	}
	require.Positive(t, found)
}

// affineCopy shuffles the images of some points, and has them centred as compare fit would.
func affineCopy(points *mat.Dense, seed uint64, inPlace int) (*data.Dataset, framework.Problem) {
	rng := rand.New(rand.NewPCG(seed, 7))
	n, p := points.Dims()
	d := &data.Dataset{}
	d.X, d.B, d.Permutation = rows.Centred(points), mat.NewDense(p, p, nil), assign.Identity(n)
	d.B.Apply(func(_, _ int, _ float64) float64 { return rng.NormFloat64() }, d.B)
	moved := d.Permutation[inPlace:]
	rng.Shuffle(len(moved), func(i, j int) { moved[i], moved[j] = moved[j], moved[i] })
	d.Y = rows.Pick(lsq.Mul(d.X, d.B), d.Permutation)
	d.Y.Apply(func(_, _ int, v float64) float64 { return v + 1e-3*rng.NormFloat64() }, d.Y)
	told := map[string]*mat.Dense{framework.Intercept: rows.Identity(1), framework.Level: rows.Column([]float64{0.95})}
	return d, framework.Problem{X: d.X, Y: rows.Centred(d.Y), Inputs: told}
}

func TestAutoAlignsACloudWithItsAffineCopy(t *testing.T) {
	for _, p := range []int{2, 3} {
		for trial := range 3 {
			points := synth.Draw(cellOf(fmt.Sprint("n=200 design=uniform p=", p)), 1, trial).X
			d, problem := affineCopy(points, uint64(trial), 0)
			got := estimateOf(t, auto.New(), problem, nil)
			require.Less(t, bError(d, got.Coefficients), 0.01)
			require.Empty(t, got.Doubts)
		}
	}
}

func TestAutoDoesNotVouchForAMirrorImage(t *testing.T) {
	grid := func(sizes ...int) *mat.Dense {
		n := 1
		for _, size := range sizes {
			n *= size
		}
		points := mat.NewDense(n, len(sizes), nil)
		for i := range n {
			rest := i
			for c, size := range sizes {
				points.Set(i, c, float64(rest%size))
				rest /= size
			}
		}
		return points
	}
	for k, points := range []*mat.Dense{grid(60), grid(9, 11), grid(4, 5, 6), grid(2, 2, 2, 2, 2, 2)} {
		_, problem := affineCopy(points, uint64(k), 0)
		got := estimateOf(t, auto.New(), problem, nil)
		require.Equal(t, []string{mirror.Tied}, got.Doubts, k)
		require.Nil(t, got.Inference)
		require.Nil(t, got.LinkProbability)

		d, problem := affineCopy(points, uint64(k), points.RawMatrix().Rows/2)
		got = estimateOf(t, auto.New(), problem, nil)
		require.Empty(t, got.Doubts, "rows in place tell the images apart")
		require.Less(t, bError(d, got.Coefficients), 0.01)
	}
}

func TestSearchesAnswerTinyProblemsOfEveryKind(t *testing.T) {
	for _, settings := range []string{
		"n=3 p=1 m=5 h=2 snr=inf design=rademacher foreign=1 block=2", "n=5 p=3 m=2 h=0 snr=100 unmatched=2 block=2",
		"n=5 p=2 m=1 h=0 snr=100 design=rademacher unmatched=1 foreign=1 block=4 trusted=1",
		"n=3 p=6 m=5 h=0 snr=100 design=rademacher b=sparse sparsity=1 block=2",
	} {
		for trial := range 4 {
			d := synth.Draw(cellOf(settings+" mean=5 tell=blocks"), 1, trial)
			p := framework.Problem{X: d.X, Y: d.Y, Inputs: map[string]*mat.Dense{framework.Blocks: wire.Column(d.Blocks())}}
			if d.HasForeign() {
				p.Inputs[framework.Foreign] = rows.Identity(1)
			}
			for _, e := range []framework.Estimator{auto.New(), distmatch.New()} {
				got := estimateOf(t, e, p, framework.Params{"effort": "0.02"})
				require.Len(t, got.Permutation, len(d.Permutation), settings)
				require.Empty(t, d.Breach(got.Permutation), settings)
			}
		}
	}
}
