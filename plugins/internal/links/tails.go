package links

import (
	"slices"
)

// tails lists the degrees of freedom that a model may choose, about evenly spaced in their inverses.
var tails = []int{3, 4, 6, 9, 14, 30, 1000}

// chooseTails walks along the list while the likelihood rises. Heavy tails, a narrow scale and few wrong
// links all support each other, so EM would hardly move: each choice is judged at its own scale and share.
func (m *model) chooseTails() {
	r := m.response
	squares, shares := r.memberships()
	weights := m.weights()
	judge := func(freedom int) (merit, scale float64) {
		other := r.noise
		other.freedom = freedom
		scale = other.likeliestScale(squares, shares, weights)
		before, after := r.noise.LogDensity(), other.Stretched(scale).LogDensity()
		ratios := slices.Clone(m.ratios)
		for i := range ratios {
			if m.unheaped[i] == 0 || r.unknown[i] {
				continue
			}
			var factor float64
			for k, own := range squares {
				factor += shares[k][i] * ratioOf(after(own[i]/scale)-before(own[i]))
			}
			ratios[i] *= factor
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
	m.response.squares = slices.Clone(r.squares)
	for i := range r.squares {
		m.response.squares[i] /= bestScale
	}
}

// likeliestScale is the factor on the variance that suits the rows' squares in each hump.
func (s Noise) likeliestScale(squares, shares [][]float64, weights []float64) float64 {
	const steps = 3 // This form of EM converges that fast (Kent, Tyler and Vardi 1994).
	scale := 1.0
	for range steps {
		var scatter, total float64
		for k, own := range squares {
			for i, square := range own {
				weight := weights[i] * shares[k][i] * s.discount(square/scale)
				scatter += weight * square
				total += weight
			}
		}
		scale = max(scatter/total/float64(s.m), 1/unknowable)
	}
	return scale
}

// bestGain is Gain after a step of Newton's method in a common factor of the chances, within their bounds.
func (p Prior) bestGain(ratios []float64) (gain float64) {
	var slope, curvature float64
	likelihoods := p.likelihoods(ratios)
	gain = logProduct(likelihoods)
	for i, likelihood := range likelihoods {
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
