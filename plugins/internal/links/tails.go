package links

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// tails lists the degrees of freedom that a model may choose, about evenly spaced in their inverses.
var tails = []int{3, 4, 6, 9, 14, 30, 1000}

// chooseTails walks along the list while the likelihood rises. Heavy tails, a narrow scale and few wrong
// links all support each other, so EM would hardly move: each choice is judged at its own scale and share.
func (m *model) chooseTails() {
	r := m.response
	before, logDensity := make([]float64, len(r.squares)), r.noise.LogDensity()
	for i, square := range r.squares {
		before[i] = logDensity(square)
	}
	judge := func(freedom int) (merit, scale float64) {
		const steps = 2 // The scale and the rows' weights follow each other.
		other, trial := r.noise, *m
		other.freedom, scale = freedom, 1
		ratios := slices.Clone(m.ratios)
		for range steps {
			scale = other.nextScale(scale, r.squares, trial.weights())
			after := other.Stretched(scale).LogDensity()
			for i, square := range r.squares {
				if m.unheaped[i] == 1 && !r.unknown[i] {
					ratios[i] = m.ratios[i] * ratioOf(after(square/scale)-before[i])
				}
			}
			trial.right = trial.prior.Posterior(ratios)
		}
		return m.prior.bestGain(ratios), scale
	}
	start, _ := slices.BinarySearch(tails, min(r.noise.freedom, slices.Max(tails)))
	best := start
	most, bestScale := judge(tails[start])
	for _, step := range []int{-1, 1} {
		for at := start + step; best == at-step && at >= 0 && at < len(tails); at += step {
			if merit, scale := judge(tails[at]); merit > most {
				best, most, bestScale = at, merit, scale
			}
		}
	}
	m.response.noise.freedom = tails[best]
	m.response.squares = floats.ScaleTo(make([]float64, len(r.squares)), 1/bestScale, r.squares)
	m.response.expected = m.response.expect()
}

// nextScale is a step towards the factor on the variance that suits the rows' squares. This form of EM
// converges fast (Kent, Tyler and Vardi 1994).
func (s Noise) nextScale(scale float64, squares, weights []float64) float64 {
	var scatter, total float64
	for i, square := range squares {
		weight := weights[i] * s.discount(square/scale)
		scatter += weight * square
		total += weight
	}
	return max(scatter/total/float64(s.m), 1/unknowable)
}

// bestGain is Gain after a step of Newton's method in a common factor of the chances, within their bounds.
func (p Prior) bestGain(ratios []float64) (gain float64) {
	var slope, curvature float64
	for i, likelihood := range p.likelihoods(ratios) {
		gain += math.Log(likelihood)
		if p.status[i] == open {
			own := p.Wrong[i] * (1 - ratios[i]) / likelihood
			slope += own
			curvature += own * own
		}
	}
	if p.Told || curvature == 0 {
		return gain
	}
	rate := p.Share() / p.Untrusted()
	step := min(max(slope/curvature, p.least/rate-1), p.most/rate-1)
	return gain + step*slope - step*step*curvature/2
}
