package fit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/internal/data/linked"
)

// mostCovariance is the number of terms, over all responses, up to which their covariance is kept.
const mostCovariance = 2000

const classicalMethod = "classical, assuming correct links"

// Errors is how far off the terms may be.
type Errors struct {
	Method string
	// Gaussian means that they assume Gaussian noise, so that Sigma also gives intervals for new responses.
	Gaussian bool
	// Standard has the shape of Terms, with NaN where there is no interval.
	Standard *mat.Dense
	// Freedom has each term's degrees of freedom for Student's t, which may be infinite.
	Freedom []float64
	// Covariance is that of the first response's terms, then the second's, and so on. It may be nil.
	Covariance *mat.Dense
}

// toTerms takes a response's coefficients and intercept, in the estimators' units, to its terms. Those
// are then in the file's units but for two factors, which could underflow when squared: the
// response's scale, and each term's unit.
func toTerms(d *linked.Data) (change *mat.Dense, units []float64) {
	p, count := len(d.XNames), len(TermNames(d))
	change, units = mat.NewDense(count, count, nil), slices.Repeat([]float64{1}, count)
	for j, scale := range d.XUnits.Scale {
		change.Set(count-p+j, j, 1)
		units[count-p+j] = 1 / scale
		// The intercept is the prediction where X is 0 in its own units.
		if d.Intercept {
			change.Set(0, j, -d.XUnits.Centre[j]/scale)
			change.Set(0, p, 1)
		}
	}
	return change, units
}

// newErrors takes the covariance between two responses' coefficients and intercepts, in units of some scales.
func newErrors(d *linked.Data, method string, scales []float64, between func(c, other int) mat.Matrix) *Errors {
	change, units := toTerms(d)
	count := len(units)
	e := &Errors{Method: method, Standard: mat.NewDense(count, len(scales), nil)}
	if count*len(scales) <= mostCovariance {
		e.Covariance = mat.NewDense(count*len(scales), count*len(scales), nil)
	}
	for c, scale := range scales {
		for other, otherScale := range scales {
			if other != c && e.Covariance == nil {
				continue
			}
			block := lsq.Mul(lsq.Mul(change, between(c, other)), change.T())
			for j := 0; other == c && j < count; j++ {
				e.Standard.Set(j, c, scale*units[j]*math.Sqrt(max(block.At(j, j), 0)))
			}
			for at := 0; e.Covariance != nil && at < count*count; at++ {
				j, k := at/count, at%count
				e.Covariance.Set(c*count+j, other*count+k, scale*units[j]*block.At(j, k)*(otherScale*units[k]))
			}
		}
	}
	return e
}

// withhold takes a term's interval away, in every response.
func (e *Errors) withhold(term int) {
	count, responses := e.Standard.Dims()
	for c := range responses {
		e.Standard.Set(term, c, math.NaN())
		for other := 0; e.Covariance != nil && other < count*responses; other++ {
			e.Covariance.Set(c*count+term, other, math.NaN())
			e.Covariance.Set(other, c*count+term, math.NaN())
		}
	}
}

// addClassical gives a least-squares fit the textbook intervals.
func (f *Fit) addClassical(d *linked.Data) {
	n, p := d.X.Dims()
	design := lsq.Factorize(d.X)
	count := len(TermNames(d))
	if n <= count || design.Rank() < p {
		return
	}
	inverse := mat.NewDense(count, count, nil)
	inverse.Set(count-1, count-1, 1/float64(n))
	inverse.Copy(design.InverseGram())
	if math.IsInf(mat.Trace(inverse), 0) {
		f.warnings = append(f.warnings, "no intervals, since X is too near 0 for floating point; change its units")
		return
	}
	// Each response's residuals get unit length, and their length goes into its scale.
	r, _ := f.residuals(d)
	f.Sigma = make([]float64, len(d.YNames))
	for c := range f.Sigma {
		column := mat.Col(nil, c, r)
		length := floats.Norm(column, 2)
		f.Sigma[c] = d.YUnits.Scale[c] * length / math.Sqrt(float64(n-count))
		for i, v := range column {
			r.Set(i, c, v/max(length, math.SmallestNonzeroFloat64))
		}
	}
	correlations := lsq.Mul(r.T(), r)
	f.Errors = newErrors(d, classicalMethod, f.Sigma, func(c, other int) mat.Matrix {
		var block mat.Dense
		block.Scale(correlations.At(c, other), inverse)
		return &block
	})
	f.Errors.Freedom = slices.Repeat([]float64{float64(n - count)}, count)
	f.Errors.Gaussian = true
}

// addOwn takes what the estimator returned. Standard errors alone leave none for the intercept.
func (f *Fit) addOwn(d *linked.Data, method string) {
	in := f.Inference
	f.ShareEnds = in.ShareInterval
	count := len(TermNames(d))
	freedom := in.Freedom
	if freedom == 0 {
		freedom = math.Inf(1)
	}
	switch {
	case in.Covariance != nil && (in.Intercept != nil || !d.Intercept):
		// A raw fit may have an intercept of its own, which is no term.
		size := in.Covariance.RawMatrix().Rows / len(d.YNames)
		f.Errors = newErrors(d, method, d.YUnits.Scale, func(c, other int) mat.Matrix {
			return in.Covariance.Slice(c*size, c*size+count, other*size, other*size+count)
		})
		f.Errors.Freedom = slices.Repeat([]float64{freedom}, count)
		if in.Weights != nil {
			f.checkSupport(d)
		}
	case f.StandardErrors != nil:
		f.Errors = &Errors{
			Method: "from its own standard errors", Standard: slopes(d, f.StandardErrors),
			Freedom: slices.Repeat([]float64{freedom}, count),
		}
	}
}
