package amp

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
	"github.com/unshuffle/unshuffle/plugins/internal/whiten"
)

// leastUncertainty is the least share of any direction of U that is taken to be unknown. It was set by trial.
const leastUncertainty = 0.02

// equations are rows of Q and U that are known to go together: the sums over parts, and any anchors.
type equations struct{ q, u *mat.Dense }

func (e equations) with(q, u []float64) equations {
	more := equations{&mat.Dense{}, &mat.Dense{}}
	more.q.Stack(e.q, mat.NewDense(1, len(q), q))
	more.u.Stack(e.u, mat.NewDense(1, len(u), u))
	return more
}

// start is what some equations say of B, whose columns are orthonormal up to the noise:
//
//	B = B₀ + D·Z·M,
//
// where B₀ fits the equations, D keeps the directions of Q that they leave open, and M² is what B₀
// leaves of U's variance. Z is unknown, and has orthonormal columns in the open directions.
type start struct {
	b0, d, m *mat.Dense
	// open is the number of open directions, and noise is s, the share of U that is taken for noise.
	open, noise float64
	// q is Q·D, and centres is Q·B₀.
	q, centres *mat.Dense
	// leverage is ρⱼ, each row's squared length in the open directions, over their number.
	leverage []float64
}

func newStart(q *mat.Dense, known equations, noise float64) start {
	s := start{noise: noise}
	// This is ridge regression, under the variance 1/p that the entries of B have.
	ridge := noise * float64(q.RawMatrix().Cols)
	gram := newSpectrum(lsq.Mul(known.q.T(), known.q))
	s.b0 = lsq.Mul(gram.apply(func(v float64) float64 { return 1 / (ridge + v) }), lsq.Mul(known.q.T(), known.u))
	s.d = gram.apply(func(v float64) float64 { return math.Sqrt(ridge / (ridge + v)) })
	s.open = max(floats.Dot(entries(s.d), entries(s.d)), 1)
	explained := newSpectrum(lsq.Mul(s.b0.T(), s.b0))
	s.m = explained.apply(func(v float64) float64 { return math.Sqrt(max(1-noise-v, leastUncertainty)) })
	s.q, s.centres = lsq.Mul(q, s.d), lsq.Mul(q, s.b0)
	s.leverage = rows.SquaredLengths(s.q)
	floats.Scale(1/s.open, s.leverage)
	return s
}

// spectrum is a symmetric matrix that is positive semi-definite up to rounding.
type spectrum struct {
	values  []float64
	vectors *mat.Dense
}

// newSpectrum takes a matrix that is not finite for zero, so that an attempt which diverges only fails.
func newSpectrum(symmetric *mat.Dense) spectrum {
	values, vectors := whiten.Eigen(symmetric)
	if vectors == nil {
		values, vectors = whiten.Eigen(mat.NewDense(symmetric.RawMatrix().Rows, symmetric.RawMatrix().Cols, nil))
	}
	return spectrum{values, vectors}
}

// apply returns the matrix with f of each eigenvalue in its place.
func (s spectrum) apply(f func(float64) float64) *mat.Dense {
	scaled := mat.DenseCopyOf(s.vectors.T())
	for c, v := range s.values {
		floats.Scale(f(max(v, 0)), scaled.RawRowView(c))
	}
	return lsq.Mul(s.vectors, scaled)
}

func entries(m *mat.Dense) []float64 { return m.RawMatrix().Data }
