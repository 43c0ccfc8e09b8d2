package assign

import (
	"math"
	"slices"
)

// These constants affect only the speed. They were set by trial.
const (
	// From manyDimensions on, more rows come little nearer, so spacingRows for each
	// dimension are enough to measure the score gap.
	manyDimensions = 12
	spacingRows    = 256
	// The spacing is measured at so many probes. Arranged rows have their neighbours within
	// nearbyRows places, which leaves time for more.
	probes     = 3
	manyProbes = 63
	nearbyRows = 48
	// leastScoreGap, relative to a typical score, keeps a step from being lost in rounding.
	leastScoreGap = 0x1p-40
)

// scoreGap is the typical difference in score that decides between neighbours: the
// product of the two sides' distances to the nearest distinct row.
func (s *solver) scoreGap() float64 {
	if s.knownScoreGap > 0 {
		return s.knownScoreGap
	}
	scoreGap := s.left.spacing(s.filter.down) * s.right.spacing(s.filter.up)
	if !finite(scoreGap) { // One side has no two distinct rows.
		scoreGap = 1
	}
	s.knownScoreGap = max(scoreGap, leastScoreGap*s.typicalScore(), 0x1p-1000)
	return s.knownScoreGap
}

// spacing is the median, over a few rows, of the distance to the nearest distinct row.
// Each coordinate is multiplied by its weight.
func (f *factor) spacing(weights []float64) float64 {
	k := len(weights)
	rows := f.rows
	if k >= manyDimensions {
		rows = rows[:min(len(rows), spacingRows*k)]
	}
	nearest := make([]float64, probes)
	if f.former != nil {
		nearest = make([]float64, manyProbes)
	}
	for t := range nearest {
		at := scattered(t, len(rows)/k) * k
		others := rows
		if f.former != nil {
			others = rows[max(0, at-nearbyRows*k):min(len(rows), at+nearbyRows*k)]
		}
		nearest[t] = nearestSquare(rows[at:][:k], others, weights, 0)
	}
	slices.Sort(nearest)
	return math.Sqrt(nearest[len(nearest)/2])
}

// nearestSquare is the least squared distance to any of the rows that is above the floor.
func nearestSquare(from, rows, weights []float64, floor float64) float64 {
	least := math.Inf(1)
	for row := range slices.Chunk(rows, len(from)) {
		var square float64
		for c, v := range row {
			gap := (v - from[c]) * weights[c]
			square += gap * gap
		}
		if square > floor && square < least {
			least = square
		}
	}
	return least
}
