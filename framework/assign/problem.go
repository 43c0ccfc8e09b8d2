package assign

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// problem is Scores in contiguous rows, scaled so that no product overflows.
type problem struct {
	n, k        int
	left, right []float64
	sparse      [][]Entry // by row
}

// normalize scales by powers of two, which is exact.
func normalize(s Scores) *problem {
	n, k := s.Left.Dims()
	p := &problem{n: n, k: k, left: flatten(s.Left), right: flatten(s.Right), sparse: make([][]Entry, n)}
	leftExp, rightExp := exponent(floats.Norm(p.left, math.Inf(1))), exponent(floats.Norm(p.right, math.Inf(1)))
	total := leftExp + rightExp
	for _, e := range s.Sparse {
		total = max(total, exponent(e.Value))
	}
	for i := range p.left {
		p.left[i] = math.Ldexp(p.left[i], -leftExp)
		p.right[i] = math.Ldexp(p.right[i], leftExp-total)
	}
	for _, e := range s.Sparse {
		e.Value = math.Ldexp(e.Value, -total)
		p.sparse[e.Row] = append(p.sparse[e.Row], e)
	}
	return p
}

// exponent is the least e with |v| < 2^e, and far below any such e for 0.
func exponent(v float64) int {
	if v == 0 {
		return -4000
	}
	_, e := math.Frexp(v)
	return e
}

func flatten(m *mat.Dense) []float64 { return mat.DenseCopyOf(m).RawMatrix().Data }

// centred shifts both factors to their medians. That adds only row and column
// constants to the scores, and stops a large offset from drowning them.
func (p *problem) centred() *problem {
	c := *p
	c.left, c.right = slices.Clone(p.left), slices.Clone(p.right)
	column := make([]float64, p.n)
	for _, factor := range [][]float64{c.left, c.right} {
		for j := range p.k {
			for i := range column {
				column[i] = factor[i*p.k+j]
			}
			slices.Sort(column)
			for i := range column {
				factor[i*p.k+j] -= column[p.n/2]
			}
		}
	}
	return &c
}

func (p *problem) leftRow(i int) []float64  { return p.left[i*p.k : (i+1)*p.k] }
func (p *problem) rightRow(j int) []float64 { return p.right[j*p.k : (j+1)*p.k] }

func (p *problem) sparseAt(i, j int) (sum float64) {
	for _, e := range p.sparse[i] {
		if e.Col == j {
			sum += e.Value
		}
	}
	return sum
}
