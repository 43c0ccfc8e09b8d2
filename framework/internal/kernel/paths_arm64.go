package kernel

// Go requires NEON of every arm64 processor.
func vectorPaths() []*Path {
	return []*Path{{
		Name: "neon", multiply: neon.multiply, scores: neon.scores, cutoff: cutoffNEON, above: aboveNEON,
		profits: profitsNEON, exponentiate: exponentiateNEON, weigh: weighNEON, scatter: scatterNEON,
		centre: centreNEON, halves: halvesNEON, lay: layNEON, dots: dotsNEON, exceeding: exceedingNEON,
	}}
}

//go:noescape
func cutoffNEON(scores []float32, rank int) float32

//go:noescape
func aboveNEON(scores []float32, cutoff float32, hits []Hits) int

//go:noescape
func profitsNEON(out, row, columns []float64) int

//go:noescape
func exponentiateNEON(panel []float32)

//go:noescape
func weighNEON(sums, panel []float32, weights *[Panel]float32)

//go:noescape
func scatterNEON(sums, rows []float64, groups []int32, width int)

//go:noescape
func centreNEON(to, from []float64, scale float64, tallies []Tally)

//go:noescape
func halvesNEON(halves *[2 * TallyLanes]uint32, values []float64)

//go:noescape
func layNEON(panel []float32, squares, prices, rows []float64, axes []Axis)

//go:noescape
func dotsNEON(out, row, rows []float64, picks []int32)

//go:noescape
func exceedingNEON(profits []float64, floor float64) uint64
