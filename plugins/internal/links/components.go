package links

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/lsq"
)

// componentTails is the degrees of freedom of each of several components. The widest serves for heavier tails.
const componentTails = 30

// component is one of a mixture: a copy of the noise, moved and stretched. A few of them fit skewed noise, or an
// omitted factor.
type component struct {
	logWeight, variance float64
	// shift is in the units of z, and offset in those of the points. Both are for a row whose variance is 1.
	shift, offset []float64
}

func newComponent(m int, weight, variance float64) component {
	return component{math.Log(weight), variance, make([]float64, m), make([]float64, m)}
}

// threeComponents start narrow, middling and wide, and EM then moves them to any long tail.
func threeComponents(m int) []component {
	return []component{newComponent(m, 0.4, 0.3), newComponent(m, 0.4, 1), newComponent(m, 0.2, 3)}
}

// in sets the offset, given the matrix that takes z to the points.
func (h component) in(transform *mat.Dense) component {
	h.offset = lsq.Mul(mat.NewDense(1, len(h.shift), h.shift), transform).RawRowView(0)
	return h
}

// square is a point's squared distance from the component about a centre that has this variance.
func (h component) square(point, centre []float64, variance float64) (square float64) {
	deviation := math.Sqrt(variance)
	for c, v := range point {
		gap := v - centre[c] - deviation*h.offset[c]
		square += gap * gap
	}
	return square / (variance * h.variance)
}

// memberships has each row's squared distance from each component, and its probability of lying in it.
func (r regression) memberships() (squares, shares [][]float64) {
	n := len(r.squares)
	// The densities are compared in their roots, which need no logarithm and cannot overflow.
	freedom, m := float64(r.noise.freedom), float64(r.noise.m)
	heights, roots := make([]float64, len(r.components)), make([]float64, len(r.components))
	for k, h := range r.components {
		heights[k] = math.Exp((2*h.logWeight - m*math.Log(h.variance)) / (freedom + m))
		squares, shares = append(squares, make([]float64, n)), append(shares, make([]float64, n))
	}
	for i := range n {
		for k, h := range r.components {
			squares[k][i] = h.square(r.points.RawRowView(i), r.centres.RawRowView(i), r.variance[i])
			roots[k] = heights[k] / (freedom + squares[k][i])
		}
		largest, total := slices.Max(roots), 0.0
		for k, root := range roots {
			shares[k][i] = r.noise.power(root / largest)
			total += shares[k][i]
		}
		for k := range roots {
			shares[k][i] /= total
		}
	}
	return squares, shares
}

// expectation is the E step for the noise: a row's residual is like a Gaussian one with this precision, about
// its shift.
type expectation struct {
	precisions []float64
	// shifts is in the units of z, and offsets in those of the points. They are nil if there is one component.
	shifts, offsets *mat.Dense
}

func (r regression) expect() expectation {
	n, m := len(r.squares), r.noise.m
	e := expectation{precisions: make([]float64, n)}
	if len(r.components) == 1 {
		for i, square := range r.squares {
			e.precisions[i] = r.noise.discount(square)
		}
		return e
	}
	e.shifts, e.offsets = mat.NewDense(n, m, nil), mat.NewDense(n, m, nil)
	squares, shares := r.memberships()
	for i, variance := range r.variance {
		for k, h := range r.components {
			shares[k][i] *= r.noise.discount(squares[k][i]) / h.variance
			e.precisions[i] += shares[k][i]
		}
		for k, h := range r.components {
			part := math.Sqrt(variance) * shares[k][i] / e.precisions[i]
			floats.AddScaled(e.shifts.RawRowView(i), part, h.shift)
			floats.AddScaled(e.offsets.RawRowView(i), part, h.offset)
		}
	}
	return e
}

// moveComponents is an EM step. The residuals are in the units of z.
func (r *regression) moveComponents(residuals, transform *mat.Dense, right []float64) {
	squares, shares := r.memberships()
	for _, own := range shares {
		floats.Mul(own, right)
	}
	// Each component is also given a few rows that are typical of the whole, so that none closes in on one row.
	const borrowed = 2
	m := float64(r.noise.m)
	r.components = slices.Clone(r.components)
	for k, old := range r.components {
		shift := make([]float64, r.noise.m)
		var total, scatter float64
		for i, share := range shares[k] {
			weight := share * r.noise.discount(squares[k][i])
			floats.AddScaled(shift, weight/math.Sqrt(r.variance[i]), residuals.RawRowView(i))
			total += weight
			scatter += weight * squares[k][i] * old.variance / m
		}
		floats.Scale(1/(total+borrowed), shift)
		count := floats.Sum(shares[k]) + borrowed
		logWeight := math.Log(count / (floats.Sum(right) + borrowed*float64(len(r.components))))
		moved := component{logWeight: logWeight, variance: (scatter + borrowed) / count, shift: shift}
		r.components[k] = moved.in(transform)
	}
}
