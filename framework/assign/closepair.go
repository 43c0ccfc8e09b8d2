package assign

import (
	"math"
	"math/bits"

	"github.com/unshuffle/unshuffle/framework/internal/kernel"
)

const (
	// closeGap is a distance between rows, as a share of the largest entry, whose square is 2¹⁶ times the rounding.
	closeGap = 0x1p-18
	// With more comparisons than this for each row, looking for a close pair would cost more than assuming one.
	mostComparisons = 256
)

// pairFinder is the scratch memory of a hash table with chains.
type pairFinder struct {
	first, next []int32
	comparisons int
}

func (s *solver) hasCloseColumns() bool {
	return s.pairs.hasClosePair(s.right.rows, s.k, kernel.Magnitude(s.right.rows))
}

// hasClosePair reports whether two distinct rows of length k may be so close that rounding could decide between
// them. No entry is larger than size. It takes time in proportion to the number of rows alone.
func (f *pairFinder) hasClosePair(rows []float64, k int, size float64) bool {
	n, gap := len(rows)/k, closeGap*size
	perPlace := 1 / (8 * gap)
	if !finite(perPlace) {
		return size > 0
	}
	shift := 64 - bits.Len(uint(8*n))
	f.first = filled(f.first, 1<<(64-shift), unassigned)
	f.next = resize(f.next, n)
	slot := func(place float64) uint64 { return uint64(int64(place)) * golden >> (shift & 63) }
	f.comparisons = 0
	for i := range n {
		row := rows[i*k:][:k]
		// Close rows are within a quarter of a place, so each finds the other in one of at most two slots.
		place := (row[0] + (math.Phi-1)*row[k/2] + (2-math.Phi)*row[k-1]) * perPlace
		below, above := f.first[slot(place-0.25)], f.first[slot(place+0.25)]
		if below&above != unassigned {
			nearest := f.nearest(rows, row, below, gap)
			if above != below {
				nearest = min(nearest, f.nearest(rows, row, above, gap))
			}
			if nearest == 0 { // A copy stands for this row already.
				continue
			}
			if nearest < gap || f.comparisons > mostComparisons*n {
				return true
			}
		}
		at := slot(place)
		f.next[i], f.first[at] = f.first[at], int32(i)
	}
	return false
}

// nearest follows a chain, and returns the distance to a row within the gap, or else the gap.
func (f *pairFinder) nearest(rows, row []float64, chain int32, gap float64) float64 {
	for other := chain; other != unassigned; other = f.next[other] {
		f.comparisons++
		if distance := largestGapBelow(row, rows[int(other)*len(row):], gap); distance < gap {
			return distance
		}
	}
	return gap
}

// largestGapBelow stops at the first coordinate whose gap reaches the limit.
func largestGapBelow(a, b []float64, limit float64) (largest float64) {
	for c, v := range a {
		if gap := math.Abs(v - b[c]); gap >= limit {
			return gap
		} else if gap > largest {
			largest = gap
		}
	}
	return largest
}
