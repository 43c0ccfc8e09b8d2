// Package rescale lets an estimator ignore the range of floating point. Data whose
// products could overflow or vanish reach it multiplied by powers of two, which is exact,
// and its answer is put back in the data's units. Start at [Wrap].
package rescale

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
)

// The norms between which data pass untouched. Those of Y hold every synthetic cell, and
// leave room for its square. Those of X are narrow because twostage measures its steps in
// the units of B.
const (
	leastX, mostX = 0x1p-32, 0x1p32
	leastY, mostY = 0x1p-200, 0x1p400
)

const (
	// usualExponent puts the largest value between 2 and 4, where a Gaussian sample has it.
	usualExponent = 2
	// leastNormal is the least float with all its digits.
	leastNormal = 0x1p-1022
)

// Wrap returns an estimator whose answers do not depend on the magnitude of X and Y. The
// given one must commute with scaling either, also where Y has fewer rows than X.
func Wrap(estimator framework.Estimator) framework.Estimator { return wrapped{estimator} }

type wrapped struct{ framework.Estimator }

func (w wrapped) Fit(ctx context.Context, p framework.Problem, params framework.Params) (framework.Estimate, error) {
	// Only the linear model commutes with scaling Y.
	if p.Family() != framework.Gaussian || normWithin(p.X, leastX, mostX) && normWithin(p.Y, leastY, mostY) {
		return w.Estimator.Fit(ctx, p, params)
	}
	u := units{x: excessExponent(p.X), y: excessExponent(p.Y)}
	scaled, err := u.remove(p)
	if err != nil {
		return framework.Estimate{}, err
	}
	fit, err := w.Estimator.Fit(ctx, scaled, params)
	if err != nil {
		return framework.Estimate{}, err
	}
	return u.restore(fit)
}

// units says that X and Y are 2^x and 2^y times those of the usual size.
type units struct{ x, y int }

func (u units) remove(p framework.Problem) (framework.Problem, error) {
	scaled := p
	scaled.X = shifted(p.X, -u.x)
	scaled.Y = shifted(p.Y, -u.y)
	scaled.Truth.B = shifted(p.Truth.B, u.x-u.y)
	if p.Truth.Sigma != nil {
		scaled.Truth.Sigma = new(math.Ldexp(*p.Truth.Sigma, -u.y))
	}
	if err := checkColumns("X", p.X, scaled.X); err != nil {
		return p, err
	}
	return scaled, checkColumns("Y", p.Y, scaled.Y)
}

func (u units) restore(fit framework.Estimate) (framework.Estimate, error) {
	if fit.Coefficients == nil {
		return fit, nil
	}
	if fit.Inference != nil {
		const note = "no intervals, since the numbers are too large or too small for their squares; change their units"
		fit.Inference = &framework.Inference{Notes: []string{note}}
	}
	finite := !math.IsInf(largest(fit.Coefficients), 0)
	nonzero := largest(fit.Coefficients) > 0
	fit.Coefficients = shifted(fit.Coefficients, u.y-u.x)
	fit.StandardErrors = shifted(fit.StandardErrors, u.y-u.x)
	overflows := finite && math.IsInf(largest(fit.Coefficients), 0)
	vanishes := nonzero && math.Ldexp(1, u.y-u.x) < leastNormal
	if overflows || vanishes {
		return framework.Estimate{}, fmt.Errorf("floating point cannot hold the coefficients, since "+
			"Y is about 1e%.0f times X; change the units of X or Y", float64(u.y-u.x)*math.Log10(2))
	}
	return fit, nil
}

// checkColumns refuses a column that would lose its digits beside the largest one.
func checkColumns(name string, given, scaled *mat.Dense) error {
	const leastColumn = 1e-290 // Least squares takes a column below 1e-300 for zeros.
	rows, cols := given.Dims()
	for c := range cols {
		size := largest(given.Slice(0, rows, c, c+1).(*mat.Dense))
		if size > 0 && largest(scaled.Slice(0, rows, c, c+1).(*mat.Dense)) < leastColumn {
			return fmt.Errorf("column %d of %s is near %.0e and another is near %.0e, "+
				"too far apart for floating point; change their units", c+1, name, size, largest(given))
		}
	}
	return nil
}

// normWithin takes one vectorised pass. A square that overflows or vanishes is out of range anyway.
func normWithin(m *mat.Dense, least, most float64) bool {
	raw := m.RawMatrix()
	square := 0.0
	if raw.Stride == raw.Cols {
		values := raw.Data[:raw.Rows*raw.Cols]
		square = floats.Dot(values, values)
	} else {
		for i := range raw.Rows {
			square += floats.Dot(m.RawRowView(i), m.RawRowView(i))
		}
	}
	return square >= least*least && square <= most*most
}

// excessExponent is 0 for zeros, and for values that are not finite, which are the estimator's to refuse.
func excessExponent(m *mat.Dense) int {
	size := largest(m)
	if size == 0 || math.IsNaN(size) || math.IsInf(size, 0) {
		return 0
	}
	_, exponent := math.Frexp(size)
	return exponent - usualExponent
}

func largest(m *mat.Dense) float64 {
	size := 0.0
	for i := range m.RawMatrix().Rows {
		for _, v := range m.RawRowView(i) {
			size = max(size, math.Abs(v))
		}
	}
	return size
}

// shifted returns m·2^exponent, or nil for nil.
func shifted(m *mat.Dense, exponent int) *mat.Dense {
	if m == nil {
		return nil
	}
	var product mat.Dense
	product.Apply(func(_, _ int, v float64) float64 { return math.Ldexp(v, exponent) }, m)
	return &product
}
