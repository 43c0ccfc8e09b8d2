package plugins_test

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/internal/testkit"
	"github.com/unshuffle/unshuffle/internal/wire"
	"github.com/unshuffle/unshuffle/plugins/admm"
	"github.com/unshuffle/unshuffle/plugins/altmin"
	"github.com/unshuffle/unshuffle/plugins/blocksum"
	"github.com/unshuffle/unshuffle/plugins/lahirilarsen"
	"github.com/unshuffle/unshuffle/plugins/mixture"
	"github.com/unshuffle/unshuffle/plugins/ml"
	"github.com/unshuffle/unshuffle/plugins/onestep"
	"github.com/unshuffle/unshuffle/plugins/oracle"
	"github.com/unshuffle/unshuffle/plugins/oraclemap"
	"github.com/unshuffle/unshuffle/plugins/twostage"
)

// cellOf reads settings such as "n=100 p=3". B is Gaussian unless they say otherwise.
func cellOf(settings string) data.Cell {
	cell := data.PaperCell(1, 1, 1, 0, 1).With(data.B, data.Gaussian)
	for setting := range strings.FieldsSeq(settings) {
		name, value, _ := strings.Cut(setting, "=")
		cell = cell.With(name, value)
	}
	return cell
}

func wrongRows(d *data.Dataset, perm []int) (share float64) {
	for i, j := range perm {
		if j != d.Permutation[i] {
			share += 1 / float64(len(perm))
		}
	}
	return share
}

func bError(d *data.Dataset, b *mat.Dense) float64 {
	var gap mat.Dense
	gap.Sub(b, d.B)
	return mat.Norm(&gap, 2) / mat.Norm(d.B, 2)
}

// uneven has interleaved blocks of very different sizes, some of one row, whose predictors have these means.
func uneven(cell data.Cell, trial int, apart float64) *data.Dataset {
	rng := rand.New(rand.NewPCG(uint64(trial), 9))
	linked := synth.Draw(cell.With(data.H, "0"), 1, trial)
	labels := make([]int, cell.N)
	for i := range labels {
		labels[i] = int(float64(cell.N) / 30 * rng.ExpFloat64())
	}
	shift := mat.NewDense(cell.N, cell.P, nil)
	shift.Apply(func(i, j int, _ float64) float64 { return apart * math.Sin(float64(7*labels[i]*(j+1))) }, shift)
	linked.X.Add(linked.X, shift)
	linked.Y.Add(linked.Y, lsq.Mul(shift, linked.B))
	drawn := data.Generated{X: linked.X, Y: linked.Y, B: linked.B, Sigma: linked.Sigma, Side: data.Side{"blocks": wire.Column(data.Numbered(labels))}}
	return synth.Source{Seed: 1}.Complete(cell, trial, drawn)
}

func TestEveryMatcherKeepsToWhatItIsTold(t *testing.T) {
	matchers := []framework.Estimator{onestep.New(), altmin.New(), twostage.New(), admm.New(), mixture.New(), blocksum.New(), oracle.New()[0], oraclemap.New()}
	for trial, settings := range []string{"p=3 m=1", "p=3 m=2", "p=2 m=5", "p=1 m=1"} {
		d := uneven(cellOf("n=120 h=70 snr=2 tell=blocks trusted=20 "+settings), trial, 0)
		for k, e := range matchers {
			require.Empty(t, d.Breach(fit(t, e, d).Permutation), "estimator %d, %s", k, settings)
		}
		d.HidesBlocks, d.Side = true, d.With("trusted", nil)
		require.NotEmpty(t, d.Breach(fit(t, onestep.New(), d).Permutation), "untold, this noise leads across blocks")
	}
}

func TestMLIsTheBestAllowedPermutation(t *testing.T) {
	for trial := range 20 {
		d := synth.Draw(cellOf("n=7 h=4 snr=1 block=4 tell=blocks trusted=1 "+[]string{"p=2 m=2", "p=1 m=1"}[trial%2]), 1, trial)
		least := math.Inf(1)
		for _, perm := range combin.Permutations(7, 7) {
			if d.Breach(perm) == "" {
				least = min(least, residual(t, d, perm))
			}
		}
		got := fit(t, ml.New(), d).Permutation
		require.Empty(t, d.Breach(got))
		require.InDelta(t, least, residual(t, d, got), 1e-12)
	}
	require.Empty(t, fit(t, ml.New(), synth.Draw(cellOf("n=5000 p=2 m=2 h=4 snr=1 trusted=4994"), 1, 0)).NotApplicable)
	require.NotEmpty(t, fit(t, ml.New(), synth.Draw(cellOf("n=44 p=2 m=2 h=4 snr=1 block=2 tell=blocks"), 1, 0)).NotApplicable)
}

func TestLongBeingToldDoesNotHurtMixture(t *testing.T) {
	testkit.Long(t)
	const trials = 6
	for s, shape := range []string{"p=4 m=1", "p=4 m=4", "p=20 m=10"} {
		for k, moves := range []string{"h=0 snr=3", "h=20 snr=1", "h=60 snr=10", "h=150 snr=2", "h=150 snr=300", "h=60 snr=30 noise=t noise_df=3"} {
			// Each shape and each way to move meets every size of block.
			for _, block := range [][]int{{0, 10}, {2, 100}}[(s+k)%2] {
				cell := cellOf("n=200 " + shape + " " + moves)
				var blocks, trusted float64
				for trial := range trials {
					wrong := func(axis, value string) float64 {
						d := uneven(cell.With(axis, value), trial, 2)
						if block > 0 {
							d = synth.Draw(cell.With(data.Block, strconv.Itoa(block)).With(axis, value), 1, trial)
						}
						return wrongRows(d, fit(t, mixture.New(), d).Permutation) / trials
					}
					untold := wrong(data.Tell, "")
					blocks += wrong(data.Tell, "blocks") - untold
					trusted += wrong(data.Trusted, "20") - untold
				}
				require.LessOrEqual(t, blocks, 0.01, "blocks of %d, %v", block, cell)
				require.LessOrEqual(t, trusted, 0.01, "trusted rows in blocks of %d, %v", block, cell)
			}
		}
	}
}

// Between blocks the fit is right whatever has moved, which hides wrong links from one who is not told.
func TestLongMixtureJudgesARowAgainstItsOwnBlock(t *testing.T) {
	testkit.Long(t)
	var told, untold, sure, right float64
	for trial := range 10 {
		d := uneven(cellOf("n=1500 p=2 m=1 h=450 snr=10 tell=blocks"), trial, 6)
		got := fit(t, mixture.New(), d)
		told += *got.MovedShare / 10
		for i, w := range got.InPlace {
			if w < 0.1 {
				if sure++; d.Permutation[i] != i {
					right++
				}
			}
		}
		d.HidesBlocks = true
		untold += *fit(t, mixture.New(), d).MovedShare / 10
	}
	require.InDelta(t, 0.3, told, 0.02)
	require.Greater(t, right/sure, 0.9)
	require.Less(t, untold, 0.2)
}

func TestMixtureFallsBackOnTheSums(t *testing.T) {
	for trial := range 2 {
		d := synth.Draw(cellOf("n=2000 p=2 m=1 h=2000 snr=3 block=10 tell=blocks"), 1, trial)
		require.NotNil(t, fit(t, mixture.New(), d).Doubts, "a relation between blocks need not hold within them")
		got := configured{mixture.New(), framework.Params{"assume": "gaussian"}}.fit(t, d)
		require.Less(t, bError(d, got.Coefficients), 0.15)
		require.Contains(t, got.Warnings[0], "sums over blocks")
	}
}

func TestBlocksumIsExactWithoutNoiseFromEnoughSums(t *testing.T) {
	d := synth.Draw(cellOf("n=120 p=6 m=1 h=120 snr=inf block=20 tell=blocks"), 1, 0)
	require.Equal(t, d.Permutation, configured{blocksum.New(), framework.Params{"iterations": "1"}}.fit(t, d).Permutation)
	d.HidesBlocks = true
	require.Contains(t, fit(t, blocksum.New(), d).NotApplicable, "must be told")
}

func TestLahiriLarsenIsUnbiasedAndItsErrorsCover(t *testing.T) {
	const trials = 400
	for _, settings := range []string{"h=120", "h=150 block=3 tell=blocks", "h=200 block=30 tell=blocks trusted=50"} {
		var ratio, covered float64
		for trial := range trials {
			d := synth.Draw(cellOf("n=300 p=2 m=2 snr=2 b=diagonal "+settings), 1, trial)
			got := fit(t, lahirilarsen.New(), d)
			require.Nil(t, got.Permutation)
			ratio += mat.Trace(got.Coefficients) / 2 / trials
			for i, se := range got.StandardErrors.RawMatrix().Data {
				if math.Abs(got.Coefficients.At(i/2, i%2)-d.B.At(i/2, i%2)) < 1.96*se {
					covered += 0.25 / trials
				}
			}
		}
		require.InDelta(t, 1, ratio, 0.02, settings)
		require.InDelta(t, 0.955, covered, 0.03, settings)
	}
}
