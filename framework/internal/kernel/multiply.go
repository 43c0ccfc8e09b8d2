package kernel

import "gonum.org/v1/gonum/mat"

// Matrix is a view: element (i, j) is Data[i*RowStep+j*ColStep].
type Matrix struct {
	Data             []float64
	Rows, Cols       int
	RowStep, ColStep int
}

// View shares the memory of m.
func View(m *mat.Dense) Matrix {
	raw := m.RawMatrix()
	return Matrix{Data: raw.Data, Rows: raw.Rows, Cols: raw.Cols, RowStep: raw.Stride, ColStep: 1}
}

// T returns the transpose.
func (m Matrix) T() Matrix { return Matrix{m.Data, m.Cols, m.Rows, m.ColStep, m.RowStep} }

// Block returns the view of some rows and columns, which must not be empty.
func (m Matrix) Block(row, col, rows, cols int) Matrix {
	first := row*m.RowStep + col*m.ColStep
	return Matrix{m.Data[first : first+(rows-1)*m.RowStep+(cols-1)*m.ColStep+1], rows, cols, m.RowStep, m.ColStep}
}

// A block of these sizes stays in the first- and second-level caches.
const (
	// depthBlock also sets the order of the sums. Another would change the last bits of a refit, and
	// a paired test would then set it apart from a stored one with the same permutation.
	depthBlock = 96
	rowBlock   = 16 * TileRows
	// mostRowsAtOnce keeps a square product in the second-level cache.
	mostRowsAtOnce = 3 * rowBlock
	// triangleBlock is small, so that little is computed below the diagonal.
	triangleBlock = 2 * TileRows
)

// MulAdd adds sign·a·b to c. The rows of b and c must be contiguous. The result
// does not depend on the number of threads.
func MulAdd(c, a, b Matrix, sign float64) { mulAdd(c, a, b, sign, false) }

// MulAddUpper is MulAdd for a caller who reads nothing below c's diagonal.
func MulAddUpper(c, a, b Matrix, sign float64) { mulAdd(c, a, b, sign, true) }

func mulAdd(c, a, b Matrix, sign float64, upper bool) {
	if a.Rows != c.Rows || a.Cols != b.Rows || b.Cols != c.Cols || b.ColStep != 1 || c.ColStep != 1 {
		panic("kernel: the shapes of a product do not agree")
	}
	work := c.Rows * c.Cols * a.Cols
	height := taskHeight(a, work, upper)
	strip := height
	if upper {
		strip = triangleBlock
	}
	Parallel((c.Rows+height-1)/height, work, Threads(), func(_, task int) {
		end := min((task+1)*height, c.Rows)
		for from := 0; from < a.Cols; from += depthBlock {
			depth := min(depthBlock, a.Cols-from)
			for row := task * height; row < end; row += strip {
				col := 0
				if upper {
					col = row
				}
				rows, cols := min(strip, end-row), c.Cols-col
				left, right := a.Block(row, from, rows, depth), b.Block(from, col, depth, cols)
				Active.multiply(c.Block(row, col, rows, cols), left, right, sign)
			}
		}
	})
}

// taskHeight is the number of a's rows that one thread takes through the whole depth.
func taskHeight(a Matrix, work int, upper bool) int {
	alone := Threads() == 1 || work < 2*minWork
	switch {
	case alone && a.Rows <= mostRowsAtOnce: // Then a deep product reads its factors only once.
		return a.Rows
	case upper || a.Rows < 2*rowBlock:
		return triangleBlock
	default:
		return rowBlock
	}
}

func multiplyGo(c, a, b Matrix, sign float64) {
	for i := range c.Rows {
		out, l := c.Data[i*c.RowStep:][:c.Cols], 0
		left := func(l int) float64 { return sign * a.Data[i*a.RowStep+l*a.ColStep] }
		right := func(l int) []float64 { return b.Data[l*b.RowStep:][:len(out)] }
		for ; l+4 <= a.Cols; l += 4 {
			a0, a1, a2, a3 := left(l), left(l+1), left(l+2), left(l+3)
			b0, b1, b2, b3 := right(l), right(l+1), right(l+2), right(l+3)
			for j := range out {
				out[j] += a0*b0[j] + a1*b1[j] + (a2*b2[j] + a3*b3[j])
			}
		}
		for ; l < a.Cols; l++ {
			factor := left(l)
			for j, v := range right(l) {
				out[j] += factor * v
			}
		}
	}
}
