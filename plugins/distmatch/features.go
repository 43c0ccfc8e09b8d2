package distmatch

import (
	"math"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"
)

// These constants were set by trial.
const (
	// Features are constant beyond ±gridEnd standard deviations.
	gridEnd = 5
	// Smooth features have smoothCells straight pieces, and there are at most mostSmooth of them.
	smoothCells = 128
	mostSmooth  = 64
	// Each is weighted by its mean squared slope to this power. Equal weights fail.
	roughnessPower = -1.25
	// Fine features have fineCells pieces, over y's distribution blurred by this standard deviation.
	fineCells = 512
	blur      = 0.3
)

// features are functions of one value, each straight between the nodes of an even grid.
type features struct {
	// values has a row for each node, and slopes one for each cell and a last one of zeros. Each
	// feature has a column.
	values, slopes *mat.Dense
}

func newFeatures(values *mat.Dense) features {
	nodes, count := values.Dims()
	slopes := mat.NewDense(nodes, count, nil)
	for cell := range nodes - 1 {
		floats.SubTo(slopes.RawRowView(cell), values.RawRowView(cell+1), values.RawRowView(cell))
	}
	slopes.Scale(float64(nodes-1)/(2*gridEnd), slopes)
	return features{values, slopes}
}

func (f features) cells() int { return f.slopes.RawMatrix().Rows - 1 }

func (f features) count() int { return f.slopes.RawMatrix().Cols }

// first has no more than so many of the features.
func (f features) first(count int) features {
	return newFeatures(mat.DenseCopyOf(f.values.Slice(0, f.cells()+1, 0, min(count, f.count()))))
}

// nodes lists the ends of so many cells.
func nodes(cells int) []float64 { return floats.Span(make([]float64, cells+1), -gridEnd, gridEnd) }

// smoothFeatures are z and then cos(kπΦ(z/4)) for k ≥ 2. They are made orthonormal under the Gaussian,
// and orthogonal to 1 and z², which whitening has matched already. The sum of z is matched too, so
// it is left out. Weighting the smoothest most makes wide basins.
var smoothFeatures = sync.OnceValue(func() features {
	z := nodes(smoothCells)
	weights := make([]float64, len(z))
	for g, v := range z {
		weights[g] = distuv.UnitNormal.Prob(v) * 2 * gridEnd / smoothCells
	}
	const matched = 3
	var basis [][]float64
	for k := range matched + mostSmooth {
		column := make([]float64, len(z))
		for g, v := range z {
			column[g] = math.Cos(float64(k-1) * math.Pi * distuv.UnitNormal.CDF(v/4))
			if k < matched {
				column[g] = math.Pow(v, float64(k))
			}
		}
		basis = append(basis, orthonormal(column, basis, weights))
	}
	values := mat.NewDense(len(z), mostSmooth, nil)
	for k, column := range basis[matched:] {
		roughness := 0.0
		for g := range smoothCells {
			slope := (column[g+1] - column[g]) / (z[g+1] - z[g])
			roughness += weights[g] * slope * slope
		}
		floats.Scale(math.Pow(roughness, roughnessPower), column)
		values.SetCol(k, column)
	}
	return newFeatures(values)
})

// orthonormal is Gram–Schmidt under the weights, in place.
func orthonormal(column []float64, basis [][]float64, weights []float64) []float64 {
	weighted := make([]float64, len(column))
	for range 2 { // The second pass removes what rounding left of the first.
		for _, earlier := range basis {
			floats.AddScaled(column, -floats.Dot(floats.MulTo(weighted, column, weights), earlier), earlier)
		}
	}
	floats.Scale(1/math.Sqrt(floats.Dot(floats.MulTo(weighted, column, weights), column)), column)
	return column
}

// fineFeatures are √2·cos(kπF(z)) from k = 3 on, where F is the blurred distribution function of y.
// Over any sample like y their sums are nearly independent Gaussians, which a test needs. The first
// two would repeat the mean and the variance.
func fineFeatures(y []float64, count int) features {
	counts := make([]float64, fineCells+1)
	tally(counts, make([]int32, len(y)), y)
	z := nodes(fineCells)
	// The blur is below a millionth beyond this many cells.
	const span = 5 * blur * fineCells / (2 * gridEnd)
	bell := make([]float64, int(math.Ceil(span)))
	for gap := range bell {
		bell[gap] = distuv.UnitNormal.Prob((z[gap] - z[0]) / blur)
	}
	density := make([]float64, len(z))
	for g, weight := range counts {
		for other := max(0, g-len(bell)+1); weight > 0 && other < min(len(z), g+len(bell)); other++ {
			density[other] += weight * bell[max(g-other, other-g)]
		}
	}
	cumulative := floats.CumSum(density, density)
	values := mat.NewDense(len(z), count, nil)
	for g, below := range cumulative {
		// Each cosine follows from the two before it.
		step := math.Cos(math.Pi * below / cumulative[fineCells])
		before, now := step, 2*step*step-1
		for k := range values.RawRowView(g) {
			before, now = now, 2*step*now-before
			values.Set(g, k, math.Sqrt2*now)
		}
	}
	return newFeatures(values)
}

// tally shares each value between the two nodes around it, and notes its cell. A feature's sum is
// then its values at the nodes times their counts. A value beyond the grid gets a cell past the last.
func tally(counts []float64, cells []int32, values []float64) {
	clear(counts)
	last := len(counts) - 1
	density, end := float64(last)/(2*gridEnd), float64(last)
	cells = cells[:len(values)]
	for i, z := range values {
		at := (z + gridEnd) * density
		switch {
		case at > 0 && at < end:
			cell := int(at)
			along := at - math.Floor(at)
			counts[cell] += 1 - along
			counts[cell+1] += along
			cells[i] = int32(cell)
		case at > 0:
			counts[last]++
			cells[i] = int32(last)
		default:
			counts[0]++
			cells[i] = int32(last)
		}
	}
}
