package assign

import (
	"math"

	"github.com/unshuffle/unshuffle/framework/internal/kernel"
)

// filter is the problem in float32, arranged so that for every row i and column j
//
//	score(i, j) − price(j) ≤ filtered(i, j) + slack(i).
//
// A float32 product of depth d errs by at most γ·Σ|lᵢ·rⱼ| ≤ γ·(‖l‖² + ‖r‖²)/2, with
// γ = (1 + 2⁻²⁴)^d − 1. The row's half of that is its slack. The column's half is in
// its offset, which also carries the price and is the product's last coordinate.
// So one wild row blurs no other.
type filter struct {
	depth int
	gamma float64
	// up and down multiply the coordinates of the right and the left, to the same spread.
	up, down []float64
	left     []float32 // by row, each ending in 1
	panels   []float32
	slack    []float64
	halves   []float64 // ‖rⱼ‖²/2
}

var minusInfinity = float32(math.Inf(-1))

// load also sets the starting prices: those under which scores are distances, once
// each coordinate has the same mean and spread on both sides.
func (f *filter) load(p *problem, prices []float64) {
	n, cols, k := p.n, p.cols, p.k
	f.depth = k + 1
	f.gamma = math.Expm1(float64(f.depth+6) * 0x1p-24) // six more for rounding the inputs
	padded := (cols + kernel.Panel - 1) / kernel.Panel * kernel.Panel
	f.left, f.panels = resize(f.left, n*f.depth), resize(f.panels, padded*f.depth)
	f.slack, f.halves = resize(f.slack, n), resize(f.halves, cols)
	clear(f.panels[(padded-kernel.Panel)*f.depth:])
	for j := cols; j < padded; j++ {
		f.hide(j)
	}

	up, down, tilt, reach := make([]float64, k), make([]float64, k), make([]float64, k), make([]float64, k)
	for c := range k {
		if up[c] = min(max(math.Sqrt(p.left.spread[c]/p.right.spread[c]), 0x1p-30), 0x1p30); math.IsNaN(up[c]) {
			up[c] = 1
		}
		down[c], reach[c], tilt[c] = 1/up[c], 2/up[c], p.left.mean[c]/up[c]-p.right.mean[c]*up[c]
	}
	f.up, f.down = up, down
	underflow := float64(f.depth) * 0x1p-110
	for i := range n {
		var square float64
		row := f.left[i*f.depth:][:k+1]
		for c, v := range p.leftRow(i)[:k] {
			v *= down[c]
			row[c], square = float32(v), square+v*v
		}
		row[k], f.slack[i] = 1, f.gamma*square/2+underflow
	}
	for j := range cols {
		var square, price float64
		column := f.panels[f.position(j):]
		for c, v := range p.rightRow(j)[:k] {
			v *= up[c]
			column[c*kernel.Panel], square = float32(v), square+v*v
			// Past the reach the price goes on straight, since the left has no rows out
			// there to pay more, and a huge price would drown the scores.
			inner := v
			if math.Abs(v) > reach[c] {
				inner = math.Copysign(reach[c], v)
			}
			price += inner*(v-inner/2) + v*tilt[c]
		}
		f.halves[j], prices[j] = square/2, price
		f.setPrice(j, prices[j])
	}
}

func (f *filter) position(j int) int {
	return int(uint(j)/kernel.Panel*kernel.Panel)*f.depth + int(uint(j)%kernel.Panel)
}

func (f *filter) offset(j int) *float32 { return &f.panels[f.position(j)+(f.depth-1)*kernel.Panel] }

func (f *filter) setPrice(j int, price float64) {
	*f.offset(j) = float32(f.gamma*(f.halves[j]+math.Abs(price))*(1+2*f.gamma) - price)
}

// hide keeps a column out of scans until its price is next set.
func (f *filter) hide(j int) { *f.offset(j) = minusInfinity }

// roundUp and roundDown may overshoot by an ulp or two.
func roundUp(v float64) float32   { return float32(v + math.Abs(v)*0x1p-23 + 0x1p-126) }
func roundDown(v float64) float32 { return -roundUp(-v) }
