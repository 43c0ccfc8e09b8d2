package mixture

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// degrees are the choices for the noise, from a Gaussian to the heaviest tails.
var degrees = []int{0, 40, 20, 12, 8, 6, 5, 4, 3, 2}

// tails is a choice of degrees of freedom, with the scale and α that suit it.
type tails struct {
	df                  int
	stretch, alpha, fit float64
}

// chooseTails maximises the likelihood with the residuals held fixed. Heavy tails and
// moved rows explain the same outliers, so α and the scale must move with them.
func (m *model) chooseTails() {
	if m.starved() {
		return
	}
	candidates := degrees
	if at := slices.Index(degrees, m.noise.df); at > 0 {
		candidates = degrees[max(at-1, 1):min(at+2, len(degrees))]
	}
	best := tails{fit: math.Inf(-1)}
	for _, df := range candidates {
		t := m.tryTails(df)
		if df == 0 {
			t.fit += 2 + math.Log(float64(len(m.squares)))/2
		}
		if t.fit > best.fit {
			best = t
		}
	}
	if best.df == 0 {
		return
	}
	var whitener mat.Dense
	whitener.Scale(1/math.Sqrt(best.stretch), m.noise.whitener)
	m.noise, m.alpha = m.noise.with(best), best.alpha
	m.noise.whitener = &whitener
	floats.Scale(1/best.stretch, m.squares)
	m.expect()
}

func (m *model) tryTails(df int) tails {
	t := tails{df: df, stretch: 1, alpha: m.alpha}
	inPlace, squares := make([]float64, len(m.squares)), slices.Clone(m.squares)
	for step := 0; ; step++ {
		candidate := m.noise.with(t)
		if t.alpha, t.fit = posterior(inPlace, squares, m.moved.logs, candidate, t.alpha); step == 4 {
			return t
		}
		weights := candidate.weights(inPlace, squares)
		t.stretch = max(t.stretch*floats.Dot(weights, squares)/floats.Sum(weights)/float64(m.noise.m), 0.01)
		floats.ScaleTo(squares, 1/t.stretch, m.squares)
	}
}

// with leaves the whitener as it is.
func (s noise) with(t tails) noise {
	s.df, s.logVolume = t.df, s.logVolume+float64(s.m)/2*math.Log(t.stretch)
	return s
}
