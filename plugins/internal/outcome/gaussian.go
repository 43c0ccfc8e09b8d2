package outcome

import (
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/plugins/internal/given"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
)

// Weighted is the regression with each row counted as far as its link is right. The weights ignore the
// noise's shape and spread, so a file without wrong links gives the user's own regression back.
func Weighted(d *given.Data, right []float64) *Solution {
	return regress(d, d.Design, d.SamplingWeights(), right)
}

// Uncorrected takes every link for right.
func Uncorrected(d *given.Data) *Solution { return Weighted(d, rows.Ones(d.Rows())) }

// OnLinks is the regression on other links. Each row counts as far as it is said to, or in full if that is nil.
// Sampling weights and clusters go with the predictors.
func OnLinks(d *given.Data, perm []int, counts []float64) *Solution {
	sampling := rows.Pick(rows.Column(d.SamplingWeights()), perm).RawMatrix().Data
	if counts == nil {
		counts = rows.Ones(len(perm))
	}
	s := regress(d, d.Linked(perm), sampling, counts)
	for i, clusters := 0, d.Clusters(); i < len(clusters); i++ {
		s.Clusters[i] = clusters[perm[i]]
	}
	return s
}

func leastSquares(d *given.Data, x *mat.Dense, sampling, counts []float64) *Solution {
	n, q := x.Dims()
	s := newSolution(d, make([]float64, n), counts)
	s.Regressors = x
	floats.MulTo(s.Weights, sampling, counts)
	design := lsq.FactorizeWeighted(x, s.Weights)
	s.Coefficients = design.Solve(d.Y, nil)
	s.Determined = design.Rank() == q
	s.Residuals = rows.Less(d.Y, lsq.Mul(x, s.Coefficients))
	s.Variances = s.meanProducts(s.Residuals, s.Residuals)
	s.parts = sync.OnceValue(func() []part { return []part{{lsq.Mul(x, design.InverseGram()), s.Residuals}} })
	return s
}

// meanProducts has the weighted mean of a·b in each column, with the usual allowance for the coefficients.
func (s *Solution) meanProducts(a, b *mat.Dense) []float64 {
	q, m := s.Coefficients.Dims()
	count := floats.Sum(s.Counts)
	means := make([]float64, m)
	for i, w := range s.Weights {
		for c, v := range a.RawRowView(i) {
			means[c] += w * v * b.At(i, c)
		}
	}
	for c, sum := range means {
		means[c] = max(sum, 0) / floats.Sum(s.Weights) * count / max(count-float64(q), 1)
	}
	return means
}
