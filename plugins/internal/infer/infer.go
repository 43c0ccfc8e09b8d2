// Package infer gives intervals for the solution of any estimating equation.
//
// A solution goes in, with whatever else was estimated on the way to it, and out comes its covariance.
// Start at [Describe]. It is a sandwich: the sum over independent groups of rows of the square of each
// group's influence. nuisance.go has the influence that comes through the other estimates.
package infer

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/framework/dependence"
	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/plugins/internal/given"
	"github.com/unshuffle/unshuffle/plugins/internal/outcome"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
)

// mostCoefficients bounds the cost, which grows with their square.
const mostCoefficients = 2000

// Estimate is a solution on the links as they stand. The nuisance may be nil, and is called only for intervals.
func Estimate(d *given.Data, s *outcome.Solution, nuisance func() Nuisance, warnings ...string) framework.Estimate {
	return framework.Estimate{
		Permutation: assign.Identity(d.Rows()), Coefficients: s.Slopes(), Warnings: d.Warnings(warnings...),
		Inference: Describe(d, s, nuisance),
	}
}

// Describe is nil unless a level was told.
func Describe(d *given.Data, s *outcome.Solution, nuisance func() Nuisance) *framework.Inference {
	level, wanted := d.Number(framework.Level)
	if !wanted {
		return nil
	}
	q, _ := s.Coefficients.Dims()
	in := &framework.Inference{Freedom: max(floats.Sum(s.Counts)-float64(q), 0), Weights: s.Counts}
	in.Notes = s.Notes
	for _, variance := range s.Variances {
		in.Sigma = append(in.Sigma, math.Sqrt(variance))
	}
	if d.HasIntercept() {
		in.Intercept = s.Coefficients.RawRowView(q - 1)
	}
	switch {
	case level == 0:
	case s.Size() > mostCoefficients:
		in.Notes = append(in.Notes, fmt.Sprintf("no intervals, since there are over %d coefficients", mostCoefficients))
	case !s.Determined || in.Freedom < 1:
		in.Notes = append(in.Notes,
			"no intervals, since the rows that are rightly linked do not settle every coefficient")
	default:
		var other Nuisance
		if nuisance != nil {
			other = nuisance()
		}
		groups := independentGroups(d, s)
		in.Covariance = covariance(s, other, groups)
		for _, bias := range other.Biases {
			in.Covariance.Add(in.Covariance, lsq.Mul(rows.Column(bias), rows.Column(bias).T()))
		}
		in.Freedom = min(in.Freedom, float64(len(groups)-1))
	}
	return in
}

// independentGroups are the clusters if they are told, and otherwise what the residuals show.
func independentGroups(d *given.Data, s *outcome.Solution) (groups [][]int) {
	labels := s.Clusters
	if labels == nil {
		labels = dependence.Find(d.Y, s.Residuals, s.Counts, d.Problem.Blocks()).Groups
	}
	if labels == nil {
		labels = assign.Identity(d.Rows())
	}
	for i, label := range labels {
		for label >= len(groups) {
			groups = append(groups, nil)
		}
		groups[label] = append(groups[label], i)
	}
	return groups
}

// covariance takes each group's influence one step towards that of leaving the group out, since a fit
// shortens its own residuals.
func covariance(s *outcome.Solution, other Nuisance, groups [][]int) *mat.Dense {
	size, count := s.Size(), other.count()
	direct, score := make([]float64, size), make([]float64, count)
	// The scores stand beside the influence, so that their effect is applied once, to the sum.
	both := rows.Products(len(groups), size+count, size+count, func(out []float64, group int) {
		clear(direct)
		clear(out)
		for _, i := range groups[group] {
			s.AddInfluence(direct, i, 1)
			if count > 0 {
				other.Score(score, i)
				floats.Add(out[size:], score)
			}
		}
		copy(out, direct)
		for _, i := range groups[group] {
			s.AddEcho(out[:size], i, direct)
		}
	}, nil)
	if count == 0 {
		return both
	}
	for j, variance := range other.Outside {
		both.Set(size+j, size+j, both.At(size+j, size+j)+variance)
	}
	total := rows.Beside(rows.Identity(size), other.Effect)
	return lsq.Mul(lsq.Mul(total, both), total.T())
}
