// Package outcome solves the user's own regression, as an estimating equation. It knows nothing of how
// links go wrong: it is given a weight for each row, other links, or each link's chance of being wrong.
//
// Start at [Weighted], and at [ByMoments], which corrects the equation for a known rate. Each gives a
// [Solution], which has each row's influence on the coefficients, and so all that intervals need.
// gaussian.go and moments.go solve the linear model in closed form. For the other families, start at family.go.
package outcome

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/plugins/internal/given"
)

// Solution is the coefficients that solve Σᵢ wᵢ·instrumentᵢ·residualᵢ = 0.
type Solution struct {
	// Coefficients is q×m, with any intercept in its last row.
	Coefficients *mat.Dense
	slopes       int
	// Determined is false if the rows do not settle every coefficient.
	Determined bool
	// Unbounded means that no finite coefficients solve the equation, as when predictors separate 0s from 1s.
	Unbounded bool
	// Regressors times the coefficients is each row's expected response.
	Regressors *mat.Dense
	// Residuals are from that expectation.
	Residuals *mat.Dense
	// Weights multiply the rows' terms. They are the sampling weights times Counts, which says how
	// much of a row each is worth.
	Weights, Counts []float64
	// Variances has that of the noise in each response, on the right links. Only the linear model has them.
	Variances []float64
	// Notes say what was done beyond the usual.
	Notes []string
	// Clusters numbers the groups of rows that are known to be dependent, or is nil.
	Clusters []int

	// parts returns what the linear model's influences are made of. It is called only if they are wanted.
	parts func() []part
	// fits stands in for it in the other families, with one for each response.
	fits []*maximum
}

func newSolution(d *given.Data, weights, counts []float64) *Solution {
	return &Solution{slopes: d.X.RawMatrix().Cols, Weights: weights, Counts: counts, Clusters: d.Clusters()}
}

// part is some of the equations. A row's influence through them is its directions times its residuals.
type part struct{ directions, residuals *mat.Dense }

// Slopes is the coefficients without any intercept.
func (s *Solution) Slopes() *mat.Dense {
	return mat.DenseCopyOf(s.Coefficients.Slice(0, s.slopes, 0, s.Coefficients.RawMatrix().Cols))
}

// Size counts the coefficients. An influence has the first response's, then the second's, and so on.
func (s *Solution) Size() int {
	q, m := s.Coefficients.Dims()
	return q * m
}

// AddInfluence adds how far a row moves the coefficients, times a factor.
func (s *Solution) AddInfluence(out []float64, row int, factor float64) {
	if s.fits != nil {
		for c, fit := range s.fits {
			floats.AddScaled(s.ofResponse(out, c), factor, fit.influences().RawRowView(row))
		}
		return
	}
	for _, p := range s.parts() {
		addOuter(out, factor*s.Weights[row], p.residuals.RawRowView(row), p.directions.RawRowView(row))
	}
}

// AddEcho adds how much further a row moves the coefficients, once a shift of them has changed its residual.
func (s *Solution) AddEcho(out []float64, row int, shift []float64) {
	if s.fits != nil {
		for c, fit := range s.fits {
			fit.addEcho(s.ofResponse(out, c), row, s.ofResponse(shift, c))
		}
		return
	}
	regressors := s.Regressors.RawRowView(row)
	q := len(regressors)
	for c := 0; c < len(shift); c += q {
		change := s.Weights[row] * floats.Dot(regressors, shift[c:c+q])
		for _, p := range s.parts() {
			floats.AddScaled(out[c:c+q], change, p.directions.RawRowView(row))
		}
	}
}

// Steepness is how fast a row's residual falls as its linear predictor rises.
func (s *Solution) Steepness(row, response int) float64 {
	if s.fits == nil {
		return 1
	}
	return s.fits[response].unitCurvatures[row]
}

func (s *Solution) ofResponse(influence []float64, response int) []float64 {
	q := s.Coefficients.RawMatrix().Rows
	return influence[response*q:][:q]
}

func addOuter(out []float64, factor float64, residuals, directions []float64) {
	for c, residual := range residuals {
		floats.AddScaled(out[c*len(directions):][:len(directions)], factor*residual, directions)
	}
}
