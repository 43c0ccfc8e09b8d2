package lsq

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const (
	// leastNorm is the shortest column whose inverse length is safely finite.
	leastNorm = 1e-300
	// A singular value counts as 0 below max(n, p) ulps of the largest, as is usual.
	// leastUlps, set by trial, keeps that above rounding in a small matrix.
	leastUlps = 64
)

// bySVD writes the pseudo-inverse of x as Outer·Qᵀ, where Q has its left singular vectors.
func bySVD(x *mat.Dense) factors {
	n, p := x.Dims()
	// The columns get unit length, so that the rank does not depend on their units.
	scales := make([]float64, p)
	column := make([]float64, n)
	for j := range scales {
		norm := floats.Norm(mat.Col(column, j, x), 2)
		if math.IsNaN(norm) || math.IsInf(norm, 0) {
			return factors{p: p, failed: true}
		}
		scales[j] = 1
		if norm > leastNorm {
			scales[j] = 1 / norm
		}
	}
	var unit mat.Dense
	unit.Apply(func(_, j int, v float64) float64 { return v * scales[j] }, x)

	var svd mat.SVD
	converged := svd.Factorize(&unit, mat.SVDThinU|mat.SVDFullV)
	if !converged {
		return factors{p: p, failed: true}
	}
	rank := svd.Rank(0x1p-52 * float64(max(n, p, leastUlps)))
	if rank == 0 {
		return factors{p: p}
	}
	var u, v mat.Dense
	svd.UTo(&u)
	svd.VTo(&v)
	directions := arrange(nil, &v, nil, scales)
	values := svd.Values(nil)
	w := mat.NewDense(p, rank, nil)
	w.Apply(func(_, j int, v float64) float64 { return v / values[j] }, directions.Slice(0, p, 0, rank))
	if rank < p {
		// Scaling changed which solution is shortest: remove what lies in X's null space.
		null := mat.DenseCopyOf(directions.Slice(0, p, rank, p))
		w.Sub(w, Mul(null, Factorize(null).Solve(w, nil)))
	}
	return factors{q: mat.DenseCopyOf(u.Slice(0, n, 0, rank)), outer: w, p: p}
}
