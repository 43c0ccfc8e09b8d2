package kernel

import "golang.org/x/sys/cpu"

func vectorPaths() []*Path {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return nil
	}
	narrow := simdPath("avx2", &avx2)
	if !cpu.X86.HasAVX512F {
		return []*Path{narrow}
	}
	wide := simdPath("avx512", &avx512)
	wide.cutoff, wide.above = cutoffAVX512, aboveAVX512
	return []*Path{wide, narrow}
}

func cutoffAVX512(scores []float32, rank int) float32
func aboveAVX512(scores []float32, cutoff float32, hits []Hits) int
