package outcome

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
)

// glm is a generalised linear model, in which each row's likelihood stands alone.
type glm struct {
	// link takes a response to the scale of the linear predictor, and keeps it finite at the ends of its range.
	link func(y float64) float64
	// at has a row's log-likelihood, its derivative in the linear predictor, and minus the second derivative.
	at func(y, linear float64) (value, residual, curvature float64)
}

func (g glm) working(r response, _ *rand.Rand) []float64 {
	linked := make([]float64, len(r.y))
	for i, y := range r.y {
		linked[i] = g.link(y)
	}
	return linked
}

func (g glm) maximise(p *pairs, r response, start []float64) *maximum {
	if start == nil {
		aims := g.working(r, nil)
		floats.Sub(aims, r.offset)
		start = lsq.FactorizeWeighted(p.layers[0], p.weights).Solve(rows.Column(aims), nil).RawMatrix().Data
	}
	differentiate := func(linear []float64) derivatives {
		d := derivatives{residuals: make([]float64, len(linear)), curvatures: make([]float64, len(linear))}
		for pair, partner := range p.partners {
			var value float64
			value, d.residuals[pair], d.curvatures[pair] = g.at(r.y[partner], linear[pair])
			d.value += p.weights[pair] * value
		}
		return d
	}
	return climb(p, r, start, likelihood{differentiate: differentiate})
}

func (glm) classical(fit *maximum) (*mat.Dense, float64) { return fit.inverse, 0 }
