package outcome

import (
	"errors"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/plugins/internal/given"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
)

// family is a likelihood for the responses, given their linear predictors.
type family interface {
	// working puts the responses on a scale on which they are roughly linear in the predictors.
	working(r response, rng *rand.Rand) []float64
	// maximise starts from some coefficients, or from its own if they are nil.
	maximise(pairs *pairs, r response, start []float64) *maximum
	// classical is the textbook's covariance. Its freedom is 0 unless a dispersion is estimated.
	classical(fit *maximum) (covariance *mat.Dense, freedom float64)
}

// families has all but the Gaussian.
var families = map[string]family{
	framework.Binomial: binomial, framework.Poisson: poisson, framework.Gamma: gamma, framework.Cox: cox{},
}

// ErrUnbounded is for a regression that has no finite solution even on the links as they stand.
var ErrUnbounded = errors.New("some coefficient has no finite estimate: a combination of the predictors " +
	"separates the outcomes, or marks rows without any event; drop a predictor, or merge rare levels")

// NoneFinite is why a correction by moments gives no answer.
const NoneFinite = "at that share of wrong links some coefficient has no finite estimate"

// response is one column of Y, with what stays with it.
type response struct{ y, event, offset []float64 }

func responseOf(d *given.Data, column int) response {
	r := response{mat.Col(nil, column, d.Observed()), d.Numbers(framework.Event), d.Numbers(framework.Offset)}
	if r.event == nil {
		r.event = rows.Ones(d.Rows())
	}
	if r.offset == nil {
		r.offset = make([]float64, d.Rows())
	}
	return r
}

// Working has the responses on a scale on which a linear model roughly holds. For censored times it has draws
// of the times that were not seen.
func Working(d *given.Data) *mat.Dense {
	rng := rand.New(rand.NewPCG(d.Seed, 4))
	var columns [][]float64
	for c := range d.Y.RawMatrix().Cols {
		columns = append(columns, families[d.Family()].working(responseOf(d, c), rng))
	}
	return fromColumns(columns)
}

// regress solves the equation with these regressors for the rows of Y.
func regress(d *given.Data, x *mat.Dense, sampling, counts []float64) *Solution {
	if d.Family() == framework.Gaussian {
		return leastSquares(d, x, sampling, counts)
	}
	s := newSolution(d, floats.MulTo(make([]float64, len(counts)), sampling, counts), counts)
	return s.gather(d, func(r response) *maximum {
		return families[d.Family()].maximise(asLinked(x, s.Weights), r, nil)
	})
}

// lessWrongLinks takes from the equation what its wrong links are expected to add.
func (s *Solution) lessWrongLinks(d *given.Data, wrong []float64) *Solution {
	own := families[d.Family()]
	return s.gather(d, func(r response) *maximum {
		plain := own.maximise(asLinked(d.Design, s.Weights), r, nil)
		if !plain.finite || floats.Max(wrong) == 0 {
			return plain
		}
		return own.maximise(withWrongLinks(d, plain, wrong), r, plain.coefficients)
	})
}

// gather fits each response apart.
func (s *Solution) gather(d *given.Data, fit func(response) *maximum) *Solution {
	var coefficients, residuals [][]float64
	for c := range d.Y.RawMatrix().Cols {
		own := fit(responseOf(d, c))
		s.fits = append(s.fits, own)
		s.Unbounded = s.Unbounded || !own.finite
		s.Notes = append(s.Notes, own.notes...)
		coefficients = append(coefficients, own.coefficients)
		residuals = append(residuals, own.unitResiduals)
	}
	s.Coefficients, s.Residuals = fromColumns(coefficients), fromColumns(residuals)
	s.Regressors, s.Determined = s.fits[0].own, !s.Unbounded
	return s
}

// Classical is the textbook's covariance, which takes the family for true, with its degrees of freedom or 0.
// Responses count as independent.
func (s *Solution) Classical(d *given.Data) (covariance *mat.Dense, freedom float64) {
	covariance = mat.NewDense(s.Size(), s.Size(), nil)
	q := s.Coefficients.RawMatrix().Rows
	for c, fit := range s.fits {
		var own *mat.Dense
		own, freedom = families[d.Family()].classical(fit)
		covariance.Slice(c*q, (c+1)*q, c*q, (c+1)*q).(*mat.Dense).Copy(own)
	}
	return covariance, freedom
}

func fromColumns(columns [][]float64) *mat.Dense {
	m := mat.NewDense(len(columns[0]), len(columns), nil)
	for c, column := range columns {
		m.SetCol(c, column)
	}
	return m
}
