package outcome

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/plugins/internal/rows"
)

// gamma is log-linear regression for positive responses whose spread is in proportion to their mean.
var gamma = gammaFamily{glm{
	link: math.Log,
	at: func(y, linear float64) (value, residual, curvature float64) {
		ratio := y * math.Exp(-linear)
		return -ratio - linear, ratio - 1, ratio
	},
}}

type gammaFamily struct{ glm }

// classical takes the expected curvature, which is 1, and Pearson's estimate of the dispersion, as R's glm does.
func (gammaFamily) classical(fit *maximum) (covariance *mat.Dense, freedom float64) {
	freedom = float64(fit.rows() - len(fit.coefficients))
	covariance = fit.inverseInformation(rows.Ones(fit.rows()))
	covariance.Scale(floats.Dot(fit.residuals, fit.residuals)/freedom, covariance)
	return covariance, freedom
}
