package outcome

import "math"

// binomial is logistic regression.
var binomial = glm{
	link: func(y float64) float64 { return math.Log((y + 0.5) / (1.5 - y)) },
	at: func(y, linear float64) (value, residual, curvature float64) {
		// Both chances keep their digits, so that a row far on its own side still has a residual.
		odds := math.Exp(-math.Abs(linear))
		one, zero := 1/(1+odds), odds/(1+odds)
		if linear < 0 {
			one, zero = zero, one
		}
		return y*linear - max(linear, 0) - math.Log1p(odds), y*zero - (1-y)*one, one * zero
	},
}
