//go:build amd64 || arm64

package kernel

// simdPath has the processor's tiles, and its other kernels in AVX2 or NEON.
func simdPath(name string, tiles *shape) *Path {
	return &Path{
		Name: name, multiply: tiles.multiply, scores: tiles.scores, cutoff: cutoffSIMD, above: aboveSIMD,
		profits: profitsSIMD, exponentiate: exponentiateSIMD, weigh: weighSIMD, scatter: scatterSIMD,
		centre: centreSIMD, halves: halvesSIMD, dots: dotsSIMD, exceeding: exceedingSIMD,
	}
}

func cutoffSIMD(scores []float32, rank int) float32
func aboveSIMD(scores []float32, cutoff float32, hits []Hits) int
func profitsSIMD(out, row, columns []float64) int
func exponentiateSIMD(panel []float32)
func weighSIMD(sums, panel []float32, weights *[Panel]float32)
func scatterSIMD(sums, rows []float64, groups []int32, width int)
func centreSIMD(to, from []float64, scale float64, tallies []Tally)
func halvesSIMD(halves *[2 * TallyLanes]uint32, values []float64)
func dotsSIMD(out, row, rows []float64, picks []int32)
func exceedingSIMD(profits []float64, floor float64) uint64
