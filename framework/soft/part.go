package soft

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/internal/kernel"
)

// part is some rows that share their points. Its Pᵀ lies in strips: each has a row for every point,
// and a column for each of kernel.Panel centres.
type part struct {
	rows []int
	// height is the number of points, filled up to whole tiles.
	height, strips int
	// points has each point, its uᵀAu and its price, by row. A filler has the lowest price.
	points []float32
	depth  int
	// centres has the strips' columns, such that points·centres is log₂ P before it is normalised.
	centres []float32
	// scales multiply the rows of Pᵀ until they are added to the prices.
	scales []float32
	// moments is the transposed points under their scales, below the scales themselves, in whole tiles.
	moments []float32
}

// fillerPrice is far below any log₂ P, and far from overflow.
const fillerPrice = -1e30

func wholeTiles(rows int) int {
	return (rows + kernel.TileRows - 1) / kernel.TileRows * kernel.TileRows
}

func newPart(u *mat.Dense, rows []int) *part {
	m := u.RawMatrix().Cols
	p := &part{
		rows: rows, height: wholeTiles(len(rows)), strips: (len(rows) + kernel.Panel - 1) / kernel.Panel, depth: m + 2,
	}
	p.points = make([]float32, p.height*p.depth)
	p.centres = make([]float32, p.strips*p.depth*kernel.Panel)
	p.scales = make([]float32, p.height)
	p.moments = make([]float32, wholeTiles(m+1)*p.height)
	for i, row := range rows {
		for c, v := range u.RawRowView(row) {
			p.points[i*p.depth+c] = float32(v)
		}
	}
	for i := len(rows); i < p.height; i++ {
		*p.price(i) = fillerPrice
	}
	return p
}

func (p *part) cached() bool { return p.strips*p.height*kernel.Panel <= cacheEntries }

func (p *part) price(point int) *float32 { return &p.points[(point+1)*p.depth-1] }

func (p *part) resetPrices() {
	for i := range p.rows {
		*p.price(i) = 0
	}
}

// setCentres takes each Aμ. It leaves out −μᵀAμ/2w, which is the same for all of a centre's points.
func (p *part) setCentres(guess Guess) {
	for j, row := range p.rows {
		column := p.centres[j/kernel.Panel*p.depth*kernel.Panel+j%kernel.Panel:]
		sharpness := math.Log2E / guess.Variances[row]
		for c, v := range guess.Centres.RawRowView(row) {
			column[c*kernel.Panel] = float32(sharpness * v)
		}
		column[(p.depth-2)*kernel.Panel] = float32(-sharpness / 2)
		column[(p.depth-1)*kernel.Panel] = 1
	}
}

// width is the number of centres in a strip.
func (p *part) width(strip int) int { return min(kernel.Panel, len(p.rows)-strip*kernel.Panel) }

// fill computes a strip, in which each centre's own point gains the bonus.
func (p *part) fill(entries []float32, strip int, bonus float32) {
	centres := p.centres[strip*p.depth*kernel.Panel:][:p.depth*kernel.Panel]
	for i := 0; i < p.height; i += kernel.TileRows {
		tile := p.points[i*p.depth:][:kernel.TileRows*p.depth]
		kernel.Scores(entries[i*kernel.Panel:], kernel.Panel, tile, centres, p.depth)
	}
	for j := range p.width(strip) {
		own := strip*kernel.Panel + j
		entries[own*kernel.Panel+j] += bonus
	}
	kernel.Exponentiate(entries)
}

func (p *part) setMoments() {
	copy(p.moments, p.scales)
	for i, scale := range p.scales {
		for c, v := range p.points[i*p.depth:][:p.depth-2] {
			p.moments[(c+1)*p.height+i] = scale * v
		}
	}
}
