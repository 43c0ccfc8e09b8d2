package assign

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/internal/kernel"
)

// These constants affect only the speed. They were set by trial.
const (
	// A sample of clusterSample rows says whether to look for up to mostClusters among all.
	clusterSample = 192
	mostClusters  = 48
	// The looseness of some groups is the rows' mean squared distance from their leaders, times the
	// number of groups to the power groupPenalty. That rises with the number if the rows are spread
	// smoothly. They are clustered if it falls below the share mostLooseness of their variance.
	groupPenalty  = 1.5
	mostLooseness = 0.7
)

// clustering divides some rows into a few groups, each close to its centre.
type clustering struct {
	groups
	centres *mat.Dense
	// spread is the standard deviation about the centres, by coordinate.
	spread []float64
}

// findClusters returns nil if the rows form no clusters. Spread is theirs, and the weights make the
// coordinates comparable.
func findClusters(rows *mat.Dense, spread, weights []float64) *clustering {
	n, k := rows.Dims()
	weighted := floats.MulTo(make([]float64, k), spread, weights)
	limit := mostLooseness * kernel.Dot(weighted, weighted)
	pick := func(count int, place func(t int) int) []float64 {
		points := make([]float64, count*k)
		for t := range count {
			floats.MulTo(points[t*k:][:k], rows.RawRowView(place(t)), weights)
		}
		return points
	}
	sample := pick(clusterSample, func(t int) int { return scattered(t, n) })
	if tightestGroups(sample, k, mostClusters/2, limit) == nil {
		return nil
	}
	of := tightestGroups(pick(n, func(t int) int { return t }), k, mostClusters, limit)
	if of == nil {
		return nil
	}
	return newClustering(rows, of)
}

// tightestGroups adds as a leader the point that is farthest from the others, again and again
// (Gonzalez 1985). It returns each point's nearest leader at the stage where the groups are least
// loose, or nil if they are never below the limit.
func tightestGroups(points []float64, k, most int, limit float64) (best []int32) {
	n := len(points) / k
	of := make([]int32, n)
	squares := filled(nil, n, math.Inf(1))
	leader := 0
	for group := 0; group < most && squares[leader] > 0; group++ {
		from := points[leader*k:][:k]
		for i, least := range squares {
			var square float64
			for c, v := range points[i*k:][:k] {
				square += (v - from[c]) * (v - from[c])
			}
			if square < least {
				squares[i], of[i] = square, int32(group)
			}
		}
		looseness := floats.Sum(squares) / float64(n) * math.Pow(float64(group+1), groupPenalty)
		if looseness < limit {
			limit = looseness
			best = append(best[:0], of...)
		}
		leader = floats.MaxIdx(squares)
	}
	return best
}

func newClustering(rows *mat.Dense, of []int32) *clustering {
	n, k := rows.Dims()
	count := int(slices.Max(of)) + 1
	c := &clustering{groups{of, make([]int32, count)}, mat.NewDense(count, k, nil), make([]float64, k)}
	for _, group := range of {
		c.sizes[group]++
	}
	for i, group := range of {
		floats.AddScaled(c.centreOf(i), 1/float64(c.sizes[group]), rows.RawRowView(i))
	}
	for i := range n {
		for t, centre := range c.centreOf(i) {
			gap := rows.At(i, t) - centre
			c.spread[t] += gap * gap / float64(n)
		}
	}
	for t, variance := range c.spread {
		c.spread[t] = math.Sqrt(variance)
	}
	return c
}

func (c *clustering) centreOf(row int) []float64 { return c.centres.RawRowView(int(c.of[row])) }

// bestProfit is a row's among the centres, at these prices.
func (c *clustering) bestProfit(row, prices []float64) float64 {
	best := math.Inf(-1)
	for group, price := range prices {
		best = max(best, kernel.Dot(row, c.centres.RawRowView(group))-price)
	}
	return best
}
