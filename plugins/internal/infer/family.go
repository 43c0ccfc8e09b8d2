package infer

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/plugins/internal/given"
	"github.com/unshuffle/unshuffle/plugins/internal/outcome"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
)

// WithIntervals asks for them at the usual level, unless some level was told.
func WithIntervals(d *given.Data) *given.Data {
	if _, told := d.Number(framework.Level); told {
		return d
	}
	return d.With(framework.Level, rows.Column([]float64{0.95}))
}

// StandardErrors are those of the fit's coefficients, or nil if it has no covariance.
func StandardErrors(fit framework.Estimate) *mat.Dense {
	if fit.Inference == nil || fit.Inference.Covariance == nil {
		return nil
	}
	covariance := fit.Inference.Covariance
	q := covariance.RawMatrix().Rows / fit.Coefficients.RawMatrix().Cols
	var errors mat.Dense
	errors.Apply(func(j, c int, _ float64) float64 { return math.Sqrt(covariance.At(c*q+j, c*q+j)) }, fit.Coefficients)
	return &errors
}

// OfFamily is a solution with its sandwich, in a family other than the Gaussian. It fails if there is no finite one.
func OfFamily(d *given.Data, s *outcome.Solution) (framework.Estimate, error) {
	if s.Unbounded {
		return framework.Estimate{}, outcome.ErrUnbounded
	}
	fit := framework.Estimate{Coefficients: s.Slopes(), Inference: Describe(WithIntervals(d), s, nil)}
	fit.StandardErrors = StandardErrors(fit)
	return fit, nil
}
