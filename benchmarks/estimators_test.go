package benchmarks

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/plugins/admm"
	"github.com/unshuffle/unshuffle/plugins/altmin"
	"github.com/unshuffle/unshuffle/plugins/mixture"
	"github.com/unshuffle/unshuffle/plugins/onestep"
	"github.com/unshuffle/unshuffle/plugins/oracle"
	"github.com/unshuffle/unshuffle/plugins/twostage"
)

func BenchmarkEstimators(b *testing.B) {
	for _, snr := range []float64{1, 5} {
		d := synth.Draw(data.PaperCell(500, 50, 20, 125, snr), 1, 0)
		problem := framework.Problem{X: d.X, Y: d.Y, Truth: framework.Truth{B: d.B, Permutation: d.Permutation, Sigma: &d.Sigma, H: &d.H}}
		for _, estimator := range append(oracle.New(), onestep.New(), altmin.New(), twostage.New(), mixture.New(), admm.New()) {
			info, err := estimator.Describe(nil)
			require.NoError(b, err)
			b.Run(fmt.Sprintf("snr=%g/estimator=%s", snr, info.Name), func(b *testing.B) {
				for b.Loop() {
					_, err := estimator.Fit(b.Context(), problem, nil)
					require.NoError(b, err)
				}
			})
		}
	}
}
