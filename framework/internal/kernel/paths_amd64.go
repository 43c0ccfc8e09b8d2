package kernel

import "golang.org/x/sys/cpu"

func vectorPaths() []*Path {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return nil
	}
	narrow := Path{
		Name: "avx2", multiply: avx2.multiply, scores: avx2.scores, cutoff: cutoffAVX2, above: aboveAVX2,
		profits: profitsAVX2, exponentiate: exponentiateAVX2, weigh: weighAVX2, scatter: scatterAVX2,
		centre: centreAVX2, halves: halvesAVX2, lay: layAVX2, dots: dotsAVX2, exceeding: exceedingAVX2,
	}
	if !cpu.X86.HasAVX512F {
		return []*Path{&narrow}
	}
	wide := narrow
	wide.Name = "avx512"
	wide.multiply, wide.scores = avx512.multiply, avx512.scores
	wide.cutoff, wide.above = cutoffAVX512, aboveAVX512
	return []*Path{&wide, &narrow}
}

func cutoffAVX512(scores []float32, rank int) float32
func cutoffAVX2(scores []float32, rank int) float32
func aboveAVX512(scores []float32, cutoff float32, hits []Hits) int
func aboveAVX2(scores []float32, cutoff float32, hits []Hits) int

//go:noescape
func profitsAVX2(out, row, columns []float64) int

//go:noescape
func exponentiateAVX2(panel []float32)

//go:noescape
func weighAVX2(sums, panel []float32, weights *[Panel]float32)

//go:noescape
func scatterAVX2(sums, rows []float64, groups []int32, width int)

//go:noescape
func centreAVX2(to, from []float64, scale float64, tallies []Tally)

//go:noescape
func halvesAVX2(halves *[2 * TallyLanes]uint32, values []float64)

//go:noescape
func layAVX2(panel []float32, squares, prices, rows []float64, axes []Axis)

//go:noescape
func dotsAVX2(out, row, rows []float64, picks []int32)

//go:noescape
func exceedingAVX2(profits []float64, floor float64) uint64
