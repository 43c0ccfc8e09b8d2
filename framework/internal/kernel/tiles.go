//go:build amd64 || arm64

package kernel

import "unsafe"

// tileHeights are those that gen writes.
var tileHeights = [...]int{6, 2, 1}

// tile is a run of register-sized products C ← A·B, or for float64 C += sign·A·B.
// Steps are in bytes.
type tile struct {
	a, b, c             unsafe.Pointer
	aRow, aCol          int
	bRow, cRow          int
	depth               int
	count               int // of products
	aNext, bNext, cNext int
	sign                float64
	// The lanes of the last vector that lie inside the matrix, as bits and, for AVX2, as words.
	laneBits  int
	laneWords [4]int64
}

// shape is a processor's tile kernels.
type shape struct {
	lanes   int                            // float64s in a vector
	doubles [len(tileHeights)][]func(tile) // by height, then by vectors
	singles func(tile)                     // TileRows rows of as many vectors as the widest doubles
	single  func(tile)                     // one row of a whole panel
}

func (s *shape) multiply(c, a, b Matrix, sign float64) {
	t := tile{
		aRow: 8 * a.RowStep, aCol: 8 * a.ColStep, bRow: 8 * b.RowStep, cRow: 8 * c.RowStep,
		depth: a.Cols, sign: sign,
	}
	widest := s.widest()
	for col := 0; col < c.Cols; {
		// Equal strips, since a narrow one cannot keep the multipliers busy.
		left := (c.Cols - col + s.lanes - 1) / s.lanes
		strips := (left + widest - 1) / widest
		vectors := (left + strips - 1) / strips
		used := min(s.lanes, c.Cols-col-(vectors-1)*s.lanes)
		t.laneBits = 1<<used - 1
		for lane := range t.laneWords {
			t.laneWords[lane] = int64(lane-used) >> 63
		}
		row := 0
		for i, height := range tileHeights {
			t.count = (c.Rows - row) / height
			if t.count > 0 {
				t.a = unsafe.Pointer(&a.Data[row*a.RowStep])
				t.b = unsafe.Pointer(&b.Data[col])
				t.c = unsafe.Pointer(&c.Data[row*c.RowStep+col])
				t.aNext, t.cNext = height*t.aRow, height*t.cRow
				s.doubles[i][vectors-1](t)
				row += t.count * height
			}
		}
		col += vectors * s.lanes
	}
}

func (s *shape) widest() int { return len(s.doubles[0]) }

func (s *shape) scores(out []float32, stride int, left, panels []float32, rows, depth int) {
	t := tile{
		a: unsafe.Pointer(&left[0]), aRow: 4 * depth, aCol: 4, bRow: 4 * Panel, cRow: 4 * stride, depth: depth,
		count: len(panels) / (Panel * depth), bNext: 4 * Panel * depth, cNext: 4 * Panel,
	}
	run, width := s.singles, 2*s.lanes*s.widest()
	if rows == 1 {
		run, width = s.single, Panel
	}
	for col := 0; col < Panel; col += width {
		t.b, t.c = unsafe.Pointer(&panels[col]), unsafe.Pointer(&out[col])
		run(t)
	}
}
