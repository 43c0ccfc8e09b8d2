package outcome

import (
	"math"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
)

const (
	// Newton's method needs about ten steps. Towards an infinite coefficient its steps never shrink.
	mostSteps, mostHalvings = 50, 30
	// settledStep is a change in the linear predictors after which the next would be lost in rounding.
	settledStep = 1e-7
)

// derivatives are a log-likelihood's, at some linear predictors.
type derivatives struct {
	// value is NaN where the likelihood is not defined.
	value float64
	// residuals has the first derivative in each pair's linear predictor, and curvatures minus the second. Both
	// are for a weight of 1.
	residuals, curvatures []float64
	// means is for a likelihood that compares each row with the mean of some others, and is otherwise nil.
	means *riskMeans
}

// maximum is where Newton's method ended.
type maximum struct {
	*pairs
	response
	derivatives
	coefficients, linear []float64
	finite               bool
	notes                []string

	// inverse is that of the information.
	inverse *mat.Dense
	// These are the regressors and the derivatives of the links as they stand.
	own                           *mat.Dense
	unitResiduals, unitCurvatures []float64
	influences                    func() *mat.Dense
}

// likelihood is a function of the pairs' linear predictors.
type likelihood struct {
	differentiate func(linear []float64) derivatives
	// narrow, unless nil, drops any terms that were unsound in the latest derivatives, and reports whether it did.
	narrow func() bool
}

// climb is Newton's method, with each step halved until the likelihood does not fall.
func climb(p *pairs, r response, start []float64, l likelihood) *maximum {
	at := func(coefficients []float64) *maximum {
		m := &maximum{pairs: p, response: r, coefficients: coefficients, linear: p.predictors(coefficients, r.offset)}
		m.derivatives = l.differentiate(m.linear)
		return m
	}
	m := at(start)
	for steps := 0; steps < mostSteps && !m.finite; steps++ {
		step := m.newtonStep()
		if floats.HasNaN(step) {
			break
		}
		next := at(floats.AddTo(make([]float64, len(step)), m.coefficients, step))
		next.finite = floats.Distance(m.linear, next.linear, math.Inf(1)) < settledStep
		const rounding = 1e-12
		least := m.value - rounding*math.Abs(m.value)
		for halvings := 0; !next.finite && !(next.value >= least); halvings++ {
			if halvings == mostHalvings {
				return m.conclude()
			}
			floats.Scale(0.5, step)
			next = at(floats.AddTo(next.coefficients, m.coefficients, step))
		}
		if l.narrow != nil && l.narrow() {
			next = at(next.coefficients)
		}
		next.inverse, m = m.inverse, next
	}
	return m.conclude()
}

// newtonStep has NaN unless the likelihood is concave here.
func (m *maximum) newtonStep() []float64 {
	m.inverse = m.inverseInformation(m.curvatures)
	gradient := make([]float64, len(m.coefficients))
	for x, sums := range m.byMatrix(m.weighted(m.residuals)) {
		floats.Add(gradient, lsq.Mul(x.T(), rows.Column(sums)).RawMatrix().Data)
	}
	return lsq.Mul(m.inverse, rows.Column(gradient)).RawMatrix().Data
}

func (m *maximum) weighted(values []float64) []float64 {
	return floats.MulTo(make([]float64, len(values)), m.weights, values)
}

func (m *maximum) inverseInformation(curvatures []float64) *mat.Dense {
	q := len(m.coefficients)
	information := mat.NewDense(q, q, nil)
	for x, sums := range m.byMatrix(m.weighted(curvatures)) {
		information.Add(information, signedGram(x, sums))
	}
	if m.means != nil {
		information.Sub(information, signedGram(m.means.atEvents, m.means.eventWeights))
	}
	root := lsq.InverseRoot(information)
	return lsq.Mul(root, root.T())
}

// signedGram is Xᵀ·diag(weights)·X.
func signedGram(x *mat.Dense, weights []float64) *mat.Dense {
	n, q := x.Dims()
	scaled := func(out []float64, row int) { floats.ScaleTo(out, weights[row], x.RawRowView(row)) }
	return rows.Products(n, q, q, scaled, func(out []float64, row int) { copy(out, x.RawRowView(row)) })
}

func (m *maximum) conclude() *maximum {
	n := m.rows()
	m.own, m.unitResiduals, m.unitCurvatures = m.layers[0], m.residuals[:n], m.curvatures[:n]
	m.influences = sync.OnceValue(m.findInfluences)
	return m
}

// findInfluences has how far each row moves the coefficients. A row counts through its own pairs, and also
// through those of other rows to which it is a partner.
func (m *maximum) findInfluences() *mat.Dense {
	n, q := m.layers[0].Dims()
	scores := mat.NewDense(n, q, nil)
	score, total := make([]float64, q), make([]float64, q)
	add := func(pair int) {
		floats.ScaleTo(score, m.residuals[pair], m.regressors(pair))
		if m.means != nil {
			m.means.takeFrom(score, m.partners[pair], m.linear[pair])
		}
		floats.Scale(m.weights[pair], score)
		floats.Add(scores.RawRowView(pair%n), score)
	}
	for i := range n {
		add(i)
	}
	for _, own := range m.pools {
		clear(total)
		for _, i := range own.askers {
			for pair := n + i; pair < len(m.weights); pair += n {
				add(pair)
				floats.Add(scores.RawRowView(m.partners[pair]), score)
				floats.Add(total, score)
			}
		}
		// A partner's influence is only how far it differs from the others of its pool.
		for t, j := range own.members {
			floats.AddScaled(scores.RawRowView(j), -own.chances[t]/own.total(), total)
		}
	}
	return lsq.Mul(scores, m.inverse)
}

// addEcho adds how much further a row moves the coefficients, once a shift of them has changed its residuals.
func (m *maximum) addEcho(out []float64, row int, shift []float64) {
	var curvature float64
	for pair := row; pair < len(m.weights); pair += m.rows() {
		curvature += m.weights[pair] * m.curvatures[pair]
	}
	x := m.own.RawRowView(row)
	change := max(curvature, 0) * floats.Dot(x, shift)
	for j := range out {
		out[j] += change * floats.Dot(m.inverse.RawRowView(j), x)
	}
}
