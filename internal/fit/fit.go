// Package fit takes a user's file, whose links may be wrong, from columns to intervals.
//
// [Run] fits each [Method] to the data, and returns a [Result] in the file's own units.
package fit

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/data/linked"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
)

// Fit is one estimator's answer.
type Fit struct {
	Label string
	framework.Estimate
	// Capped means that the estimator stopped without converging.
	Capped bool
	// Failure, unless nil, says why there is no answer.
	Failure *plugin.Detail

	// Terms is the coefficients in the file's units, below the intercept if there is one.
	// It is nil if the estimator gave none.
	Terms *mat.Dense
	// Margins is half the width of their 95% intervals, with NaN where there is none. It
	// is nil if Method is "".
	Margins     *mat.Dense
	Method      string
	ShareMargin float64
}

// fitOnce fits the data as they are.
func fitOnce(ctx context.Context, session *host.Session, e *host.Estimator, d *linked.Data, seed uint64) (*Fit, error) {
	problem := &data.Problem{X: d.X, Y: d.Y, Side: d.Side, EstimatorSeed: seed % (1 << 31)}
	answer, err := session.Fit(ctx, e, host.NewTask(problem))
	fit := &Fit{Label: e.Label, Estimate: answer.Estimate, Capped: answer.Capped, ShareMargin: math.NaN()}
	if answer.Coefficients != nil {
		fit.Terms = terms(d, answer.Coefficients, intercept(answer.Estimate, d.X, d.Y))
		fit.supplyMargins(d)
	}
	return fit, err
}

// residuals are on the estimate's links, each with the weight that the estimate gives it.
func residuals(e framework.Estimate, x, y *mat.Dense) (r *mat.Dense, weights []float64) {
	fitted := lsq.Mul(x, e.Coefficients)
	r = mat.DenseCopyOf(y)
	weights = make([]float64, y.RawMatrix().Rows)
	for i := range weights {
		j := i
		if e.Permutation != nil {
			j = e.Permutation[i]
		}
		floats.Sub(r.RawRowView(i), fitted.RawRowView(j))
		switch {
		case e.LinkProbability != nil:
			weights[i] = e.LinkProbability[i]
		case e.InPlace != nil && i == j:
			weights[i] = e.InPlace[i]
		default:
			weights[i] = 1
		}
		weights[i] += 1e-300
	}
	return r, weights
}

// intercept is the weighted mean residual.
func intercept(e framework.Estimate, x, y *mat.Dense) []float64 {
	r, weights := residuals(e, x, y)
	floats.Scale(1/floats.Sum(weights), weights)
	return lsq.Mul(mat.NewDense(1, len(weights), weights), r).RawRowView(0)
}

func terms(d *linked.Data, b *mat.Dense, offsets []float64) *mat.Dense {
	own := slopes(d, b)
	for c, offset := range offsets {
		if d.Intercept {
			atCentre := d.YUnits.Centre[c] + d.YUnits.Scale[c]*offset
			own.Set(0, c, atCentre-floats.Dot(d.XUnits.Centre, mat.Col(nil, c, own)[1:]))
		}
	}
	return own
}

// slopes puts b in the file's units, below a row of NaN for any intercept.
func slopes(d *linked.Data, b *mat.Dense) *mat.Dense {
	first := len(TermNames(d)) - len(d.XNames)
	own := mat.NewDense(first+len(d.XNames), len(d.YNames), nil)
	own.Apply(func(i, c int, _ float64) float64 {
		if i < first {
			return math.NaN()
		}
		return b.At(i-first, c) * d.YUnits.Scale[c] / d.XUnits.Scale[i-first]
	}, own)
	return own
}

// TermNames names the rows of Terms.
func TermNames(d *linked.Data) []string {
	if d.Intercept {
		return append([]string{"(intercept)"}, d.XNames...)
	}
	return d.XNames
}

// serialCorrelation is the largest lag-1 correlation of any response's residuals, and
// whether it is enough to put intervals in doubt.
func (f *Fit) serialCorrelation(d *linked.Data) (largest float64, serious bool) {
	r, weights := residuals(f.Estimate, d.X, d.Y)
	for c, mean := range intercept(f.Estimate, d.X, d.Y) {
		var product, square float64
		for i := 1; i < len(weights); i++ {
			a := r.At(i-1, c) - mean
			b := r.At(i, c) - mean
			w := weights[i-1] * weights[i]
			product += w * a * b
			square += w * (a*a + b*b) / 2
		}
		if square > 1e-12*math.Pow(mat.Norm(d.Y.ColView(c), 2), 2) {
			largest = max(largest, product/square)
		}
	}
	return largest, largest > max(0.2, 4/math.Sqrt(float64(len(weights))))
}
