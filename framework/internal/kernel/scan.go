package kernel

import (
	"math"
	"math/bits"
	"slices"
)

const (
	// TileRows is the number of rows that share each load.
	TileRows = 6
	// Panel is the number of columns stored together, one coordinate after another.
	Panel = 64
	// Buckets is the number of classes into which Cutoff sorts columns.
	Buckets = 32
)

// Scores multiplies 1 or TileRows rows of left, each of the given depth, by every
// column of the panels. Row r goes to out[r*stride:].
func Scores(out []float32, stride int, left, panels []float32, depth int) {
	rows := len(left) / depth
	_ = out[(rows-1)*stride+len(panels)/depth-1]
	Active.scores(out, stride, left, panels, rows, depth)
}

// Cutoff returns a value that roughly rank−1 of the scores exceed, and no fewer
// unless there are ties: the rank-th largest of the maxima of index modulo Buckets.
// The scores fill whole panels.
func Cutoff(scores []float32, rank int) float32 { return Active.cutoff(scores, rank) }

// Hits marks columns First to First+63, from the lowest bit.
type Hits struct {
	Mask  uint64
	First int
}

// Above lists the scores that exceed the cutoff. Room has one entry for each panel.
func Above(scores []float32, cutoff float32, room []Hits) []Hits {
	return room[:Active.above(scores, cutoff, room[:len(scores)/Panel])]
}

// Columns lists the marked columns in order, and clears the marks. The room has an entry for each.
// It takes no branch at the end of a panel, which would be mispredicted.
func Columns(hits []Hits, room []int32) []int32 {
	count := 0
	for next := 0; next < len(hits); count++ {
		panel := &hits[next]
		room[count] = int32(panel.First + bits.TrailingZeros64(panel.Mask))
		panel.Mask &= panel.Mask - 1
		_, spent := bits.Sub64(panel.Mask, 1, 0)
		next += int(spent)
	}
	return room[:count]
}

func scoresGo(out []float32, stride int, left, panels []float32, rows, depth int) {
	for first := 0; first*depth < len(panels); first += Panel {
		panel := panels[first*depth:][:Panel*depth]
		for r := range rows {
			for j := 0; j < Panel; j += 8 {
				var s0, s1, s2, s3, s4, s5, s6, s7 float32
				for l, a := range left[r*depth:][:depth] {
					b := (*[8]float32)(panel[l*Panel+j:])
					s0, s1, s2, s3 = s0+a*b[0], s1+a*b[1], s2+a*b[2], s3+a*b[3]
					s4, s5, s6, s7 = s4+a*b[4], s5+a*b[5], s6+a*b[6], s7+a*b[7]
				}
				*(*[8]float32)(out[r*stride+first+j:]) = [8]float32{s0, s1, s2, s3, s4, s5, s6, s7}
			}
		}
	}
}

func cutoffGo(scores []float32, rank int) float32 {
	var maxima [Buckets]float32
	for j := range maxima {
		maxima[j] = float32(math.Inf(-1))
	}
	for j, v := range scores {
		if v > maxima[j%Buckets] {
			maxima[j%Buckets] = v
		}
	}
	slices.Sort(maxima[:])
	return maxima[Buckets-rank]
}

func aboveGo(scores []float32, cutoff float32, hits []Hits) (count int) {
	for first := 0; first < len(scores); first += Panel {
		var mask uint64
		for j, v := range scores[first:][:Panel] {
			if v > cutoff {
				mask |= 1 << j
			}
		}
		if mask != 0 {
			hits[count] = Hits{mask, first}
			count++
		}
	}
	return count
}
