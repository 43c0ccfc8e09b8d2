package repair

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/plugins/internal/given"
	"github.com/unshuffle/unshuffle/plugins/internal/infer"
	"github.com/unshuffle/unshuffle/plugins/internal/links"
	"github.com/unshuffle/unshuffle/plugins/internal/outcome"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
)

// working is the problem with responses that a linear link model can judge.
//
// A response of few values or a censored time gives only a ceiling on the share of wrong links. Drawing the
// rest at random keeps that ceiling true, and keeps the link model from taking ties for a perfect fit.
func working(d *given.Data) *given.Data {
	z := outcome.Working(d)
	coarse := d.Family() == framework.Cox || links.HasFewValues(z)
	if coarse {
		z = links.Untied(z, d.Seed)
	}
	return d.WithWorking(rows.Centred(z), coarse)
}

// runFamily is Run for a family other than the Gaussian. Its fits have standard errors in a study too.
func runFamily(ctx context.Context, d *given.Data, options Options) (Answer, error) {
	d = infer.WithIntervals(d)
	if outcome.Uncorrected(d).Unbounded {
		return Answer{}, outcome.ErrUnbounded
	}
	answer, err := analyse(ctx, working(d), options)
	if answer.Doubts == nil {
		answer.StandardErrors = infer.StandardErrors(answer.Estimate)
	}
	return answer, err
}

// shifts are the biases of a family's weighted solution: how far the other sound equations move its coefficients,
// beyond chance.
func (a *analysis) shifts(s *outcome.Solution) (biases [][]float64) {
	add := func(weight float64, other *outcome.Solution) {
		if other.Unbounded {
			return
		}
		variances, gap := make([]float64, s.Size()), make([]float64, s.Size())
		for i := range a.Rows() {
			clear(gap)
			other.AddInfluence(gap, i, 1)
			s.AddInfluence(gap, i, -1)
			floats.Add(variances, floats.MulTo(gap, gap, gap))
		}
		biases = append(biases, beyondChance(weight, shift(s, other), variances))
	}
	for weight, right := range a.fit.Opinions {
		add(weight, outcome.Weighted(a.Data, right))
	}
	add(1, a.atShare(a.fit.Prior))
	// Those equations are too noisy to show a small bias, and the working models may share one. So the odds of
	// all links are also taken to be off by a factor of e, which matters only as far as links are in doubt.
	tilt := make([]float64, s.Size())
	for i, right := range a.fit.Right {
		s.AddInfluence(tilt, i, 1-right)
	}
	return append(biases, tilt)
}
