// Package metric measures an estimate against the truth.
package metric

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/internal/record"
)

// Accuracy scores a valid estimate. What the estimator was told, or did not
// answer, is left unmeasured.
func Accuracy(estimate framework.Estimate, truth *synth.Dataset, told framework.Needs) record.Values {
	values := record.NoValues()
	if estimate.Permutation != nil && !told.Permutation {
		var wrong, squares float64
		for i, j := range estimate.Permutation {
			if gap := float64(j - truth.Permutation[i]); gap != 0 && (truth.File == nil || !truth.File.Right(truth.Permutation[i], j)) {
				wrong++
				squares += gap * gap
			}
		}
		values[record.Recovery] = 1 - min(wrong, 1)
		values[record.WrongRows] = wrong / float64(len(truth.Permutation))
		values[record.PermDistance] = math.Sqrt(squares)
	}
	if estimate.Coefficients != nil && !told.B {
		var gap mat.Dense
		gap.Sub(estimate.Coefficients, truth.B)
		b := truth.B
		bGap := &gap
		fitGap := lsq.Mul(truth.X, &gap)
		if file := truth.File; file != nil {
			b = file.InUnits(b)
			bGap = file.InUnits(bGap)
			fitGap = file.FitInUnits(fitGap)
		}
		values[record.BError] = relativeNorm(bGap, mat.Norm(b, 2))
		values[record.FitError] = relativeNorm(fitGap, truth.SignalNorm)
	}
	return values
}

// largestError caps an error so that its square, summed over trials, stays finite.
const largestError = 1e100

func relativeNorm(m *mat.Dense, scale float64) float64 {
	norm := floats.Norm(m.RawMatrix().Data, 2)
	if norm == 0 {
		return 0
	}
	if ratio := norm / scale; ratio < largestError {
		return ratio
	}
	return largestError
}
