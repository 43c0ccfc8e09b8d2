package outcome

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/plugins/internal/given"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
	"github.com/unshuffle/unshuffle/plugins/internal/whiten"
)

// ByMoments needs no model of the noise (Chambers 2009). If link i is wrong with the chance αᵢ, its
// expected response is (1 − αᵢ)·xᵢB + αᵢ·x̄ᵢB, with x̄ᵢ the mean of its possible partners. The usual
// equations are solved with that in place of xᵢB.
func ByMoments(d *given.Data, wrong []float64) *Solution {
	s := newSolution(d, d.SamplingWeights(), rows.Ones(d.Rows()))
	if told := d.Numbers(framework.Probability); told != nil {
		// A link that is surely wrong is only noise.
		s.Counts = told
		floats.Mul(s.Weights, told)
	}
	if d.Family() != framework.Gaussian {
		return s.lessWrongLinks(d, wrong)
	}
	// Orthonormal instruments solve the same equations, without squaring the design's condition number.
	moving, staying := d.Sides()
	sets := []equations{expected(d, wrong), restored(d, floats.Dot(wrong, s.Weights)/floats.Sum(s.Weights))}
	sets[0].instruments = whiten.All(moving)
	if sets[0].instruments == nil {
		return Uncorrected(d)
	}
	if staying != nil {
		sets[1].instruments = whiten.All(staying)
	}
	s.solve(sets)
	s.Determined = s.Determined && keepsRelation(d, sets[0].instruments, wrong, s.Weights)
	s.Regressors, s.Residuals = sets[0].regressors, sets[0].residuals(s.Coefficients)
	s.Variances = s.meanProducts(d.Y, sets[1].residuals(s.Coefficients))
	return s
}

// equations are Σᵢ wᵢ·instrumentsᵢ·(responsesᵢ − regressorsᵢ·B) = 0. Without instruments there are none.
type equations struct{ instruments, regressors, responses *mat.Dense }

func (e equations) residuals(b *mat.Dense) *mat.Dense {
	return rows.Less(e.responses, lsq.Mul(e.regressors, b))
}

// expected are the equations for the moving predictors, which a wrong link's responses are unrelated to.
func expected(d *given.Data, wrong []float64) equations {
	e := equations{regressors: rows.Less(d.Design, rows.Scaled(Gaps(d, wrong), wrong)), responses: d.Y}
	if d.Inputs[framework.Weights] == nil {
		return e
	}
	// A wrong partner is a row of the sample, whose mean residual is not 0 under sampling weights.
	chances := rows.Column(wrong)
	lessMean := func(m, of *mat.Dense) *mat.Dense {
		mean := lsq.Mul(chances.T(), of)
		mean.Scale(1/max(floats.Sum(wrong), math.SmallestNonzeroFloat32), mean)
		return rows.Less(m, lsq.Mul(chances, mean))
	}
	return equations{regressors: lessMean(e.regressors, d.Design), responses: lessMean(d.Y, d.Y)}
}

// restored are the equations for what stays with Y. That is related to the true predictors, of whose deviations
// within a block the linked ones keep only a share. The regressors are stretched to make up for it.
func restored(d *given.Data, rate float64) equations {
	kept := 1.0
	for _, block := range d.Blocks {
		size := float64(len(block))
		kept -= rate * size / max(size-1, 1) * size / float64(d.Rows())
	}
	stretch := Gaps(d, rows.Ones(d.Rows()))
	stretch.Scale(rate/max(kept, 1/float64(d.Rows())), stretch)
	stretch.Add(d.Design, stretch)
	return equations{regressors: stretch, responses: d.Y}
}

// solve finds the coefficients at which all the sets of equations hold.
func (s *Solution) solve(sets []equations) {
	sets = slices.DeleteFunc(slices.Clone(sets), func(e equations) bool { return e.instruments == nil })
	var slope, moments *mat.Dense // These are transposed, so that the sets stand side by side.
	for _, e := range sets {
		weighted := rows.Scaled(e.instruments, s.Weights)
		slope = rows.Beside(slope, lsq.Mul(e.regressors.T(), weighted))
		moments = rows.Beside(moments, lsq.Mul(e.responses.T(), weighted))
	}
	q, count := slope.Dims()
	system := lsq.Factorize(mat.DenseCopyOf(slope.T()))
	s.Coefficients = system.Solve(mat.DenseCopyOf(moments.T()), nil)
	s.Determined = system.Rank() == q
	s.parts = sync.OnceValue(func() (parts []part) {
		inverse := system.Solve(rows.Identity(count), nil)
		first := 0
		for _, e := range sets {
			end := first + e.instruments.RawMatrix().Cols
			directions := lsq.Mul(e.instruments, inverse.Slice(0, q, first, end).T())
			parts = append(parts, part{directions, e.residuals(s.Coefficients)})
			first = end
		}
		return parts
	})
}

// keepsRelation reports whether every combination of the predictors is still related to that of its row's
// expected partner. At some share it no longer is, and from there on the equations say nothing.
func keepsRelation(d *given.Data, predictors *mat.Dense, wrong, weights []float64) bool {
	expected := rows.Less(predictors, rows.Scaled(fromPartners(predictors, d.Blocks, wrong), wrong))
	relation := lsq.Mul(rows.Scaled(predictors, weights).T(), expected)
	relation.Add(relation, mat.DenseCopyOf(relation.T()))
	return !math.IsNaN(mat.Sum(lsq.InverseRoot(relation)))
}

// Gaps has what a wrong link takes from each row's regressors, on average. What stays with Y has no gap.
func Gaps(d *given.Data, wrong []float64) *mat.Dense {
	gaps := fromPartners(d.Design, d.Blocks, wrong)
	first, end := d.Covariates()
	for i := range d.Rows() {
		clear(gaps.RawRowView(i)[first:end])
	}
	return gaps
}

// fromPartners has each row less the mean of its possible partners: the other rows of its block, or of the
// file if it is alone. A partner's own link is wrong too, so each counts by its chance of that.
func fromPartners(x *mat.Dense, blocks [][]int, wrong []float64) *mat.Dense {
	sumOf := func(block []int) (sum []float64, total float64) {
		sum = make([]float64, x.RawMatrix().Cols)
		for _, j := range block {
			floats.AddScaled(sum, wrong[j]+leastChance, x.RawRowView(j))
			total += wrong[j] + leastChance
		}
		return sum, total
	}
	gaps := mat.DenseCopyOf(x)
	fileSum, fileTotal := sumOf(assign.Identity(len(wrong)))
	for _, block := range blocks {
		sum, total := fileSum, fileTotal
		if len(block) > 1 {
			sum, total = sumOf(block)
		}
		for _, i := range block {
			others := total - wrong[i] - leastChance
			floats.Scale(total/others, gaps.RawRowView(i))
			floats.AddScaled(gaps.RawRowView(i), -1/others, sum)
		}
	}
	return gaps
}

// OnSums regresses the sums over blocks, and the trusted rows, which is right however the rows have moved
// if the linear model is true. It is nil unless they settle every coefficient with some to spare.
func OnSums(d *given.Data) *Solution {
	if len(d.Parts) <= d.Full.Rank() || d.Family() != framework.Gaussian {
		return nil
	}
	means := rows.Less(d.Design, rows.Deviations(d.Design, d.Parts))
	s := leastSquares(d, means, d.SamplingWeights(), rows.Ones(d.Rows()))
	if !s.Determined {
		return nil
	}
	if s.Clusters == nil {
		for i := range d.Rows() {
			s.Clusters = append(s.Clusters, d.PartOf(i))
		}
	}
	return s
}
