package repair

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/plugins/internal/outcome"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
	"github.com/unshuffle/unshuffle/plugins/internal/whiten"
)

// biases are those that a weighted solution may have. No working model is true of a real file, and on a long one
// that outweighs chance. It shows in how far other sound equations would move the coefficients: those by moments,
// which need no model, and those of each working model alone.
func (a *analysis) biases(s *outcome.Solution) (biases [][]float64) {
	if a.Gaussian {
		return nil
	}
	if a.Family() != framework.Gaussian {
		return a.shifts(s)
	}
	sampling, inverse := a.SamplingWeights(), a.Full.InverseGram()
	floats.Scale(float64(a.Rows())/floats.Sum(sampling)/(1-a.fit.Prior.Share()), sampling)
	// Another equation weights the residuals otherwise. One Newton step gives the shift that it would make.
	add := func(weight float64, instruments, residuals *mat.Dense) {
		lessOwn := func(i, c int, v float64) float64 { return sampling[i] * (v - s.Counts[i]*s.Residuals.At(i, c)) }
		residuals.Apply(lessOwn, residuals)
		shifts, variances := sumsOverRows(lsq.Mul(instruments, inverse), residuals)
		biases = append(biases, beyondChance(weight, shifts, variances))
	}
	for weight, right := range a.fit.Opinions {
		add(weight, a.Design, rows.Scaled(s.Residuals, right))
	}
	gaps := outcome.Gaps(a.Data, a.fit.Prior.Wrong)
	byMoments := rows.Scaled(lsq.Mul(gaps, s.Coefficients), a.fit.Prior.Checked())
	byMoments.Add(byMoments, s.Residuals)
	add(1, gaps, byMoments)
	return biases
}

// beyondChance shortens the shifts to the bias that they show, in an equation of this weight.
func beyondChance(weight float64, shifts, variances []float64) []float64 {
	const byChance = 2 // So many standard errors of a shift are not counted.
	for k, shift := range shifts {
		shifts[k] = math.Copysign(math.Sqrt(weight*max(shift*shift-byChance*byChance*variances[k], 0)), shift)
	}
	return shifts
}

// wrongRowsAreRelated regresses their responses, less a random partner's fitted value, on their own predictors.
// A wrong link leaves no such relation.
func (a *analysis) wrongRowsAreRelated() bool {
	// In a long file some slope is always beyond chance. So together they must also be a good part of the
	// right rows' slopes, and belong to more rows than misfit explains.
	const falseAlarms, goodPart = 1e-4, 1.0 / 3
	share := a.fit.Prior.Share()
	if share < misfit {
		return false
	}
	s := outcome.Weighted(a.AsLinear(), a.fit.Right)
	gaps := outcome.Gaps(a.Data, a.fit.Prior.Wrong)
	own, predictors := lsq.Mul(gaps, s.Coefficients), whiten.All(gaps)
	if predictors == nil {
		return false
	}
	var responses mat.Dense
	responses.Apply(func(i, c int, v float64) float64 { return (1 - a.fit.Right[i]) * (s.Residuals.At(i, c) + v) }, own)
	sums, variances := sumsOverRows(predictors, &responses)
	critical := quantile(1 - falseAlarms/float64(len(sums)))
	isClear := false
	for k, variance := range variances {
		isClear = isClear || math.Abs(sums[k]) > critical*math.Sqrt(variance)
	}
	return isClear && floats.Norm(sums, 2) > goodPart*share*math.Sqrt(float64(a.Rows()))*mat.Norm(own, 2)
}

// sumsOverRows has the products of each column of terms with each of directions, and their variances if their
// means are 0. They are in the order of an influence.
func sumsOverRows(directions, terms *mat.Dense) (sums, variances []float64) {
	squaresOf := func(m *mat.Dense) rows.Filler {
		return func(out []float64, row int) { floats.MulTo(out, m.RawRowView(row), m.RawRowView(row)) }
	}
	n, m := terms.Dims()
	squares := rows.Products(n, m, directions.RawMatrix().Cols, squaresOf(terms), squaresOf(directions))
	return lsq.Mul(terms.T(), directions).RawMatrix().Data, squares.RawMatrix().Data
}
