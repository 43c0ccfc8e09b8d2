package assign

import (
	"math"

	"github.com/unshuffle/unshuffle/framework/internal/kernel"
)

const (
	// inputRoundings is added to a product's depth, to cover rounding its inputs to float32.
	inputRoundings = 6
	// underflowError is well above what one term can lose below float32's range, 2⁻¹²⁶.
	underflowError = 0x1p-110
	// mostStretch keeps a stretched coordinate's square far inside float32's range.
	mostStretch = 0x1p30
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
	squares  []float64 // ‖rⱼ‖²
}

var minusInfinity = float32(math.Inf(-1))

// load builds the filter, and sets the starting prices: those under which scores are
// distances, once each coordinate has the same mean and spread on both sides.
func (f *filter) load(p *problem, prices []float64) {
	f.depth = p.k + 1
	f.gamma = math.Expm1(float64(f.depth+inputRoundings) * 0x1p-24)
	f.balance(p)
	f.loadRows(p)
	f.loadColumns(p, prices)
}

// balance stretches each coordinate on one side and shrinks it on the other, which
// changes no score.
func (f *filter) balance(p *problem) {
	f.up, f.down = make([]float64, p.k), make([]float64, p.k)
	for c := range p.k {
		stretch := math.Sqrt(p.left.spread[c] / p.right.spread[c])
		if math.IsNaN(stretch) { // Neither side varies.
			stretch = 1
		}
		f.up[c] = min(max(stretch, 1.0/mostStretch), mostStretch)
		f.down[c] = 1 / f.up[c]
	}
}

func (f *filter) loadRows(p *problem) {
	k := p.k
	f.left = resize(f.left, p.n*f.depth)
	f.slack = resize(f.slack, p.n)
	down := f.down[:k]
	underflow := float64(f.depth) * underflowError
	for i := range p.n {
		var square float64
		row := f.left[i*f.depth:][:k+1]
		for c, v := range p.leftRow(i)[:k] {
			v *= down[c]
			row[c] = float32(v)
			square += v * v
		}
		row[k] = 1
		f.slack[i] = f.gamma*square/2 + underflow
	}
}

func (f *filter) loadColumns(p *problem, prices []float64) {
	k := p.k
	padded := (p.cols + kernel.Panel - 1) / kernel.Panel * kernel.Panel
	f.panels = resize(f.panels, padded*f.depth)
	f.squares = resize(f.squares, p.cols)
	clear(f.panels[(padded-kernel.Panel)*f.depth:])
	for j := p.cols; j < padded; j++ {
		f.hide(j)
	}

	// The tilt makes up for the gap between the sides' means. No row of the left lies beyond the reach,
	// so none would pay more out there, and a huge price would drown the scores. There the parabola goes on straight.
	tilts, reaches := make([]float64, k), make([]float64, k)
	for c, up := range f.up {
		tilts[c] = p.left.mean[c]/up - p.right.mean[c]*up
		reaches[c] = 2 / up
	}
	ups := f.up[:k]
	for j := range p.cols {
		var square, price float64
		column := f.panels[f.position(j):]
		for c, v := range p.rightRow(j)[:k] {
			// The conversions keep a product from being fused with a sum, so every processor gives the same bits.
			v = float64(v * ups[c])
			column[c*kernel.Panel] = float32(v)
			square += float64(v * v)
			inner := v
			if math.Abs(v) > reaches[c] {
				inner = math.Copysign(reaches[c], v)
			}
			price += float64(inner*(v-float64(inner/2))) + float64(v*tilts[c])
		}
		f.squares[j], prices[j] = square, price
		f.setPrice(j, price)
	}
}

// position is where column j's first coordinate lies in the panels.
func (f *filter) position(j int) int {
	return int(uint(j)/kernel.Panel*kernel.Panel)*f.depth + int(uint(j)%kernel.Panel)
}

// offset is column j's last coordinate, which meets the 1 that ends each row.
func (f *filter) offset(j int) *float32 { return &f.panels[f.position(j)+(f.depth-1)*kernel.Panel] }

// setPrice stores the price, less the column's share of the rounding error.
func (f *filter) setPrice(j int, price float64) {
	*f.offset(j) = float32(f.gamma*(f.squares[j]/2+math.Abs(price))*(1+2*f.gamma) - price)
}

// hide keeps a column out of scans until its price is next set.
func (f *filter) hide(j int) { *f.offset(j) = minusInfinity }

// roundUp and roundDown may overshoot by an ulp or two.
func roundUp(v float64) float32   { return float32(v + math.Abs(v)*0x1p-23 + 0x1p-126) }
func roundDown(v float64) float32 { return -roundUp(-v) }
