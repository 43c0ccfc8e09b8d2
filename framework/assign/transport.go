package assign

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"
)

// These constants affect only the speed. They were set by trial.
const (
	// Clustered rows have near neighbours, so their score gap is below this share of a typical score.
	coarsestScoreGap = 0.1
	// clusterStep and transportStep are the first steps, in score gaps, from the prices of clusters.
	clusterStep   = 0.4
	transportStep = 2
	// transportRise keeps a bid from taking a price far from its start, and transportEnd is the last step.
	transportRise = 20
	transportEnd  = 0.03
)

// clusterPrices returns starting prices if both sides form a few tight clusters, and otherwise nil.
// An auction would need phases for every scale between the clusters' distance and their spread.
//
// Let L and R be the centres of a row l and a column r. Then
//
//	⟨l, r⟩ = ⟨l, R⟩ + ⟨L, r⟩ − ⟨L, R⟩ + ⟨l − L, r − R⟩.
//
// Each of the first three terms makes a problem with only a few columns, and to first order their prices
// add up. The last term is as small as the scores within a cluster.
func (s *solver) clusterPrices() ([]float64, error) {
	if s.cols <= clusterSample || s.scoreGap() > coarsestScoreGap*s.typicalScore() {
		return nil, nil
	}
	left := findClusters(mat.NewDense(s.n, s.k, s.left.rows), s.left.spread, s.filter.down)
	if left == nil {
		return nil, nil
	}
	rows, columns, colOf := s.sides()
	right := findClusters(columns, s.right.spread, s.filter.up)
	if right == nil {
		return nil, nil
	}
	between, err := right.transport(s.ctx, pickedRows(left.centres, left.of), nil)
	if err != nil {
		return nil, err
	}
	forRows, err := right.transport(s.ctx, rows, between)
	if err != nil {
		return nil, err
	}
	profits := make([]float64, len(left.sizes))
	for group := range profits {
		profits[group] = right.bestProfit(left.centres.RawRowView(group), between)
	}
	forColumns, err := left.transport(s.ctx, columns, profits)
	if err != nil {
		return nil, err
	}
	prices := make([]float64, s.cols)
	for j, col := range colOf {
		column, group := columns.RawRowView(j), right.of[j]
		prices[col] = left.bestProfit(column, forColumns) + forRows[group] - between[group]
		for c, centre := range right.centreOf(j) {
			gap := column[c] - centre
			prices[col] += left.spread[c] / math.Max(right.spread[c], math.SmallestNonzeroFloat64) * gap * gap / 2
		}
	}
	return s.usable(prices), nil
}

// transport returns the centres' prices when the rows are assigned to them, each taking as many as its
// cluster has. Where those are not unique it stays near the start, so that several can be added up.
func (c *clustering) transport(ctx context.Context, rows *mat.Dense, start []float64) ([]float64, error) {
	s := solvers.Get().(*solver)
	defer s.release()
	s.ctx = ctx
	s.load(Scores{Left: rows, Right: c.centres})
	s.width, s.merged = s.n, c.groups
	prices := make([]float64, s.cols)
	for j, price := range start {
		prices[j] = s.ownPrice(j, price)
	}
	var guess []float64
	if start != nil {
		guess = s.usable(prices)
	}
	if err := s.beginAt(guess); err != nil {
		return nil, err
	}
	if guess != nil {
		s.longestRise = transportRise * s.scoreGap()
		if err := s.auction(transportStep, transportEnd); err != nil {
			return nil, err
		}
	}
	if err := s.finish(); err != nil {
		return nil, err
	}
	for j, price := range s.prices {
		prices[j] = s.givenPrice(j, price)
	}
	return prices, nil
}
