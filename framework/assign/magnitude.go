package assign

import (
	"math"

	"gonum.org/v1/gonum/mat"
)

// safeExponent bounds the magnitudes at which a factor has lost no digits. It leaves
// room for sums, and for terms that are smaller than the largest by the precision.
const safeExponent = 900

// safe reports whether m is finite, and of a size at which it has all its digits.
func safe(m *mat.Dense) bool {
	size := largest(m)
	return finite(size) && max(exponent(size), -exponent(size)) <= safeExponent
}

// rescaledFitted is thinFactors of finite matrices whose products overflow or vanish. It works
// near 1 and then shares the power of two that it took out between the factors.
func rescaledFitted(y, x, b *mat.Dense) Scores {
	n, p := x.Dims()
	_, m := b.Dims()
	// Each column of X meets only its own row of B, so their sizes can offset each other.
	columns := make([]int, p)
	fittedExponent := math.MinInt
	for j := range columns {
		columns[j] = exponent(largest(x.Slice(0, n, j, j+1).(*mat.Dense)))
		row := exponent(largest(b.Slice(j, j+1, 0, m).(*mat.Dense)))
		fittedExponent = max(fittedExponent, columns[j]+row)
	}
	var unitX, unitB mat.Dense
	unitX.Apply(func(_, j int, v float64) float64 { return math.Ldexp(v, -columns[j]) }, x)
	unitB.Apply(func(j, _ int, v float64) float64 { return math.Ldexp(v, columns[j]-fittedExponent) }, b)
	yExponent := exponent(largest(y))
	unit := plainFitted(nil, shifted(y, -yExponent), &unitX, &unitB)

	if y.RawMatrix().Rows < n { // Distances need both sides in the same units.
		larger := max(yExponent, fittedExponent)
		excess := larger - clampExponent(larger)
		return Scores{Left: shifted(unit.Left, yExponent-excess), Right: shifted(unit.Right, fittedExponent-excess)}
	}
	total := min(max(yExponent+fittedExponent, -2*safeExponent), 2*safeExponent)
	return Scores{Left: shifted(unit.Left, total/2), Right: shifted(unit.Right, total-total/2)}
}

func clampExponent(e int) int { return min(max(e, -safeExponent), safeExponent) }

// shifted returns m·2^by.
func shifted(m *mat.Dense, by int) *mat.Dense {
	var product mat.Dense
	product.Apply(func(_, _ int, v float64) float64 { return math.Ldexp(v, by) }, m)
	return &product
}
