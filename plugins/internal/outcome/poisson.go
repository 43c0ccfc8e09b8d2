package outcome

import "math"

// poisson is log-linear regression for counts.
var poisson = glm{
	link: func(y float64) float64 { return math.Log(y + 0.5) },
	at: func(y, linear float64) (value, residual, curvature float64) {
		mean := math.Exp(linear)
		return y*linear - mean, y - mean, mean
	},
}
