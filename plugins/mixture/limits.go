package mixture

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// discrete reports whether a fifth of the rows share one value in every response. Noise
// in such a response cannot be told from wrong links.
func discrete(y *mat.Dense) bool {
	n, m := y.Dims()
	for c := range m {
		if _, count := stat.Mode(mat.Col(nil, c, y), nil); count < max(5, float64(n)/5) {
			return false
		}
	}
	return true
}

// starved reports whether the rows in place are too few to leave any residual.
func (m *model) starved() bool { return floats.Sum(m.inPlace) < float64(m.x.RawMatrix().Cols)+0.5 }

// collapsed reports whether the data show no linear relation between the rows as linked.
func (m *model) collapsed() bool {
	if m.starved() {
		return true
	}
	n, p := m.x.Dims()
	needed := 2 + math.Log(float64(n))
	if m.alpha > 0.9 { // among so many, a few rows fit anything
		needed += float64(p*m.noise.m) / 2 * math.Log(float64(n))
	}
	_, gain := posterior(slices.Clone(m.inPlace), m.squares, m.moved.logs, m.noise, m.alpha)
	// Moving rows keeps Y's variance, so the fitted values cannot truly have more.
	return !(gain > needed) || m.alpha > 0.5 && variance(m.fitted) > 2*variance(m.y)
}

func variance(m *mat.Dense) (total float64) {
	for c := range m.RawMatrix().Cols {
		total += stat.Variance(mat.Col(nil, c, m), nil)
	}
	return total
}
