package links

import (
	"math"
	"slices"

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
	// These bound the cost of a rough basis: it takes so many predictors, the products of so many, and so many waves.
	mostCurved, mostCrossed, mostWaves = 32, 12, 96
	// productRoughness puts a product between the first wave and the second.
	productRoughness = 4
	// jitter, as a share of the total weight, keeps the equations solvable and is too small to bias them.
	jitter = 1e-12
	// batchRows is the number of rows that are multiplied at once, so that no second basis is held.
	batchRows = 512
)

// basis has the regressors of a working model, each with a mean square near 1. The zero value has none.
type basis struct {
	columns *mat.Dense
	terms   []term
	// staying counts the last columns, which stay with Y.
	staying int
}

// term has the Gaussian prior on a column's coefficient. Its precision is this one, plus the roughness times
// a penalty that the data choose.
type term struct{ precision, roughness float64 }

func (t term) precisionAt(penalty float64) float64 { return t.precision + penalty*t.roughness }

// withStaying adds regressors that a wrong link does not part from Y.
func (b basis) withStaying(other basis) basis {
	b = b.beside(other)
	b.staying = len(other.terms)
	return b
}

func (b basis) beside(other basis) basis {
	if other.columns == nil {
		return b
	}
	return basis{columns: rows.Beside(b.columns, other.columns), terms: slices.Concat(b.terms, other.terms)}
}

// straight spans the predictors, whatever their units and however nearly collinear they are.
func straight(predictors *mat.Dense) basis {
	if predictors == nil {
		return basis{}
	}
	columns := whiten.All(predictors)
	if columns == nil {
		columns = mat.NewDense(predictors.RawMatrix().Rows, 1, nil)
	}
	return basis{columns: columns, terms: make([]term, columns.RawMatrix().Cols)}
}

// rough has cosines of the predictors' ranks, and products of pairs of ranks. Ranks keep a far value from
// bending the fit.
func rough(predictors *mat.Dense) (b basis) {
	var columns []*mat.Dense
	var standard [][]float64
	tallies := talliesOf(predictors)
	for _, t := range tallies {
		if len(t.values) > 1 {
			standard = append(standard, standardised(t.ranks()))
		}
		for k := 1.0; k <= float64(min(waves, mostWaves/len(tallies), len(t.values)-1)); k++ {
			wave := t.ranks()
			for i, rank := range wave {
				wave[i] = math.Sqrt2 * math.Cos(math.Pi*k*rank)
			}
			columns, b.terms = append(columns, rows.Column(wave)), append(b.terms, term{roughness: k * k * k})
		}
	}
	for j := 0; j < len(standard) && len(standard) <= mostCrossed; j++ {
		for _, other := range standard[:j] {
			product := floats.MulTo(make([]float64, len(other)), standard[j], other)
			columns, b.terms = append(columns, rows.Column(product)), append(b.terms, term{roughness: productRoughness})
		}
	}
	b.columns = rows.Beside(columns...)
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
	// predictiveVariance is that of each row's prediction, as a multiple of the noise's.
	predictiveVariance []float64
	// leverages has hᵢ·G⁻¹·hᵢᵀ, with G the mean of the weighted products of the other rows. They change slowly.
	leverages []float64
	// coefficients is k×m, and freedom is the effective number of its rough rows.
	coefficients *mat.Dense
	freedom      float64
}

// solve minimises Σᵢ wᵢ‖zᵢ − hᵢC‖² + Σⱼ precisionⱼ‖Cⱼ‖², given the rows wᵢzᵢ. It also returns the root of the
// inverse of the equations' matrix.
func (b basis) solve(weighted *mat.Dense, weights []float64, penalty float64) (coefficients, root *mat.Dense) {
	gram, least := lsq.Gram(b.columns, weights), jitter*floats.Sum(weights)
	for j, t := range b.terms {
		gram.Set(j, j, gram.At(j, j)+t.precisionAt(penalty)+least)
	}
	root = lsq.InverseRoot(gram)
	return lsq.Mul(root, lsq.Mul(root.T(), lsq.Mul(b.columns.T(), weighted))), root
}

// predict solves for z. An earlier prediction's leverages, unless nil, save most of the work.
func (b basis) predict(z *mat.Dense, weights []float64, penalty float64, leverages []float64) prediction {
	n, k := b.columns.Dims()
	total := floats.Sum(weights)
	coefficients, root := b.solve(rows.Scaled(z, weights), weights, penalty)
	p := prediction{coefficients: coefficients, leverages: leverages, predictiveVariance: make([]float64, n)}
	if leverages == nil {
		p.leverages = b.leverages(root, weights)
	}
	for j, t := range b.terms {
		if t.roughness > 0 {
			p.freedom += 1 - penalty*t.roughness*floats.Dot(root.RawRowView(j), root.RawRowView(j))
		}
	}

	p.fitted = lsq.Mul(b.columns, p.coefficients)
	for i, w := range weights {
		p.predictiveVariance[i] = p.leverages[i] / total
		fitted := p.fitted.RawRowView(i)
		for c, v := range z.RawRowView(i) {
			fitted[c] -= w * p.predictiveVariance[i] * (v - fitted[c])
		}
	}
	if b.staying > 0 {
		_, m := z.Dims()
		p.staying = lsq.Mul(b.columns.Slice(0, n, k-b.staying, k), p.coefficients.Slice(k-b.staying, k, 0, m))
		p.fitted.Sub(p.fitted, p.staying)
	}
	return p
}

// leverages takes the root of the inverse of all the rows' products.
func (b basis) leverages(root *mat.Dense, weights []float64) []float64 {
	leverages, total := make([]float64, len(weights)), floats.Sum(weights)
	rows.EachProduct(b.columns, root, batchRows, func(i int, row []float64) {
		square := floats.Dot(row, row)
		leverages[i] = square * (total / max(1-weights[i]*square, 1/unknowable/unknowable))
	})
	return leverages
}

// nextPenalty is a step towards the penalty under which the data are likeliest (MacKay 1992). The
// whitener takes the coefficients to units of the noise.
func (b basis) nextPenalty(p prediction, whitener *mat.Dense) float64 {
	const least, most = 1e-3, 1e9 // The ridge does nothing at the first, and leaves nothing at the second.
	var size float64
	for j, square := range rows.SquaredLengths(lsq.Mul(p.coefficients, whitener)) {
		size += b.terms[j].roughness * square
	}
	if !(size > 0 && p.freedom > 0) {
		return most
	}
	return min(max(p.freedom*float64(whitener.RawMatrix().Cols)/size, least), most)
}
