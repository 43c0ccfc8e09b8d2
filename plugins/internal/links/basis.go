package links

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
	"github.com/unshuffle/unshuffle/plugins/internal/whiten"
)

const (
	// waves is the number of cosines for each predictor. The ridge decides how much of them is used.
	waves = 5
	// These two bound the cost of a smooth basis: it takes so many predictors, and the products of so many.
	mostCurved, mostCrossed = 32, 12
	// productRoughness puts a product between the first wave and the second.
	productRoughness = 4
	// jitter, as a share of the total weight, keeps the equations solvable and is too small to bias them.
	jitter = 1e-12
	// batchRows is the number of rows that are multiplied at once, so that no second basis is held.
	batchRows = 512
)

// basis has the regressors of a working model, each with a mean square near 1.
type basis struct {
	columns *mat.Dense
	// roughness has the weight of each column in the ridge.
	roughness []float64
	// The columns from moving on stay with Y.
	moving int
}

// newBasis has a side for the predictors that a wrong link parts from Y, and one for any that stay with it.
func newBasis(side func(*mat.Dense) basis, moving, staying *mat.Dense) basis {
	b := side(moving)
	b.moving = len(b.roughness)
	if staying != nil {
		other := side(staying)
		b.columns = rows.Beside(b.columns, other.columns)
		b.roughness = append(b.roughness, other.roughness...)
	}
	return b
}

// straight spans the predictors, whatever their units and however nearly collinear they are.
func straight(predictors *mat.Dense) basis {
	columns := whiten.All(predictors)
	if columns == nil {
		columns = mat.NewDense(predictors.RawMatrix().Rows, 1, nil)
	}
	return basis{columns: columns, roughness: make([]float64, columns.RawMatrix().Cols)}
}

// curved adds cosines of the predictors' ranks, and products of pairs of ranks. Ranks keep a far value
// from bending the fit.
func curved(predictors *mat.Dense) basis {
	n, p := predictors.Dims()
	b := straight(predictors)
	var terms []func(row int) float64
	var standard [][]float64
	for j := range p {
		t := newTally(predictors, j)
		ranks := t.ranks()
		for k := 1.0; k <= min(waves, float64(len(t.values)-2)); k++ {
			terms = append(terms, func(i int) float64 { return math.Sqrt2 * math.Cos(math.Pi*k*ranks[i]) })
			b.roughness = append(b.roughness, k*k*k)
		}
		if len(t.values) > 1 {
			standard = append(standard, standardised(ranks))
		}
	}
	for j := 0; j < len(standard) && len(standard) <= mostCrossed; j++ {
		for _, other := range standard[:j] {
			terms = append(terms, func(i int) float64 { return standard[j][i] * other[i] })
			b.roughness = append(b.roughness, productRoughness)
		}
	}
	columns := mat.NewDense(n, len(b.roughness), nil)
	for i := range n {
		row := columns.RawRowView(i)
		row = row[copy(row, b.columns.RawRowView(i)):]
		for k, term := range terms {
			row[k] = term(i)
		}
	}
	b.columns = columns
	return b
}

// standardised has a mean of 0 and a variance of 1, or is all 0.
func standardised(values []float64) []float64 {
	mean, deviation := stat.PopMeanStdDev(values, nil)
	standard := make([]float64, len(values))
	for i := 0; deviation > 0 && i < len(values); i++ {
		standard[i] = (values[i] - mean) / deviation
	}
	return standard
}

// prediction is a ridge regression's verdict on each row, were the row left out. Otherwise a wrong link
// would confirm itself.
type prediction struct {
	// fitted is the part from the moving predictors, and staying that from any others, or nil.
	fitted, staying *mat.Dense
	// doubt is the variance of each row's prediction, as a multiple of the noise's.
	doubt []float64
	// reach has hᵢ·G⁻¹·hᵢᵀ, with G the mean of the weighted products of the other rows. It changes slowly.
	reach []float64
	// coefficients is k×m, and freedom is the effective number of its rough rows.
	coefficients *mat.Dense
	freedom      float64
}

// predict minimises Σᵢ wᵢ‖zᵢ − hᵢC‖² + penalty·Σⱼ roughnessⱼ‖Cⱼ‖². An earlier prediction's reach, unless nil,
// saves most of the work.
func (b basis) predict(z *mat.Dense, weights []float64, penalty float64, reach []float64) prediction {
	n, k := b.columns.Dims()
	total := floats.Sum(weights)
	gram := lsq.Gram(b.columns, weights)
	for j, roughness := range b.roughness {
		gram.Set(j, j, gram.At(j, j)+penalty*roughness+jitter*total)
	}
	root := lsq.InverseRoot(gram)
	moments := lsq.Mul(b.columns.T(), rows.Scaled(z, weights))
	p := prediction{coefficients: lsq.Mul(root, lsq.Mul(root.T(), moments)), reach: reach, doubt: make([]float64, n)}
	if reach == nil {
		p.reach = b.reach(root, weights)
	}
	for j, roughness := range b.roughness {
		if roughness > 0 {
			p.freedom += 1 - penalty*roughness*floats.Dot(root.RawRowView(j), root.RawRowView(j))
		}
	}

	p.fitted = lsq.Mul(b.columns, p.coefficients)
	for i, w := range weights {
		p.doubt[i] = p.reach[i] / total
		fitted := p.fitted.RawRowView(i)
		for c, v := range z.RawRowView(i) {
			fitted[c] -= w * p.doubt[i] * (v - fitted[c])
		}
	}
	if b.moving < k {
		_, m := z.Dims()
		p.staying = lsq.Mul(b.columns.Slice(0, n, b.moving, k), p.coefficients.Slice(b.moving, k, 0, m))
		p.fitted.Sub(p.fitted, p.staying)
	}
	return p
}

// reach takes the root of the inverse of all the rows' products.
func (b basis) reach(root *mat.Dense, weights []float64) []float64 {
	n, k := b.columns.Dims()
	variances := make([]float64, 0, n)
	batch := mat.NewDense(min(n, batchRows), k, nil)
	for first := 0; first < n; first += batchRows {
		end := min(first+batchRows, n)
		product := batch.Slice(0, end-first, 0, k).(*mat.Dense)
		lsq.MulInto(product, b.columns.Slice(first, end, 0, k), root)
		variances = append(variances, rows.SquaredLengths(product)...)
	}
	total := floats.Sum(weights)
	for i, w := range weights {
		variances[i] *= total / max(1-w*variances[i], 1/unknowable/unknowable)
	}
	return variances
}

// nextPenalty is a step towards the penalty under which the data are likeliest (MacKay 1992). The
// whitener takes the coefficients to units of the noise.
func (b basis) nextPenalty(p prediction, whitener *mat.Dense) float64 {
	const least, most = 1e-3, 1e9 // The ridge does nothing at the first, and leaves nothing at the second.
	size := floats.Dot(b.roughness, rows.SquaredLengths(lsq.Mul(p.coefficients, whitener)))
	if !(size > 0 && p.freedom > 0) {
		return most
	}
	return min(max(p.freedom*float64(whitener.RawMatrix().Cols)/size, least), most)
}
