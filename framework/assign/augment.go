package assign

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
)

// solution carries its proof: under these column prices, every row's column
// maximises score − price.
type solution struct {
	perm   []int
	prices []float64
}

// augment adds rows one at a time along shortest augmenting paths. It computes
// scores as it needs them, so memory stays O(n).
func augment(ctx context.Context, p *problem) (solution, error) {
	n := p.n
	perm, owner, via := make([]int, n), make([]int, n), make([]int, n)
	prices, distance, scores := make([]float64, n), make([]float64, n), make([]float64, n)
	settled := make([]bool, n)
	// Prices of ‖Rⱼ‖²/2, at Left's scale, turn scores into distances.
	scale := floats.Norm(p.left, 2) / math.Max(floats.Norm(p.right, 2), math.SmallestNonzeroFloat64)
	for j := range n {
		perm[j], owner[j] = -1, -1
		if square := floats.Dot(p.rightRow(j), p.rightRow(j)); square > 0 {
			prices[j] = scale * square / 2
		}
	}
	for root := range n {
		for j := range n {
			distance[j], settled[j] = math.Inf(1), false
		}
		row, column, reach := root, -1, 0.0
		for row >= 0 {
			if err := ctx.Err(); err != nil {
				return solution{}, err
			}
			for j := range scores {
				scores[j] = floats.Dot(p.leftRow(row), p.rightRow(j)) - prices[j]
			}
			for _, e := range p.sparse[row] {
				scores[e.Col] += e.Value
			}
			base := 0.0
			if column >= 0 {
				base = reach + scores[column]
			}
			reach = math.Inf(1)
			for j, score := range scores {
				if settled[j] {
					continue
				}
				if d := base - score; d < distance[j] {
					distance[j], via[j] = d, row
				}
				if distance[j] < reach || distance[j] == reach && owner[j] < 0 {
					reach, column = distance[j], j
				}
			}
			settled[column], row = true, owner[column]
		}
		for j := range n {
			if settled[j] {
				prices[j] += reach - distance[j]
			}
		}
		for column >= 0 {
			row = via[column]
			owner[column] = row
			perm[row], column = column, perm[row]
		}
	}
	return solution{perm, prices}, nil
}
