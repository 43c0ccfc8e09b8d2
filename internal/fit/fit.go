// Package fit takes a user's file, whose links may be wrong, from columns to intervals.
//
// [Run] fits each [Method] to the data, and returns a [Result] in the file's own units. Start there.
package fit

import (
	"context"
	"math"
	"slices"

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
	host.Answer
	// Failure, unless nil, says why there is no answer.
	Failure *plugin.Detail

	// Terms is the coefficients in the file's units, below the intercept if there is one.
	// It is nil if the estimator gave none.
	Terms *mat.Dense
	// Sigma is the noise's standard deviation in each response, or nil.
	Sigma []float64
	// Errors is nil if there are no intervals.
	Errors *Errors
	// Range stands in for Errors if the fit is doubtful. Its intervals span those of these fits, which
	// assume the least and the greatest share that the file allows.
	Range []*Fit
	// grows marks the terms that wrong links only shrink, in a family other than the Gaussian. If the ceiling leaves
	// no finite fit, the range has only its first end.
	grows []bool
	// Ceiling, unless nil, is that greatest share.
	Ceiling *float64
	// ShareEnds is an interval for the share of wrong links, or nil.
	ShareEnds []float64
	// Sensitivity has the terms under each of some assumed shares.
	Sensitivity []Assumption

	// Forgotten means that it is doubtful for want of a flag, which its doubts name.
	Forgotten bool

	// resampled means that its errors are a bootstrap's.
	resampled bool
	warnings  []string
}

// Assumption is the fit under one share of wrong links.
type Assumption struct {
	Share float64
	*Fit
}

// told is the single values that an estimator gets. A level of 0 asks for no intervals.
type told struct {
	maxShare, share *float64
	level           float64
}

// beside adds them to what the data say.
func (t told) beside(d *linked.Data) data.Side {
	side := d.With(framework.Covariates, d.Covariates()).WithNumber(framework.Level, t.level).WithFamily(d.Family)
	if d.Intercept {
		side = side.WithNumber(framework.Intercept, 1)
	}
	if t.maxShare != nil {
		side = side.WithNumber(framework.MaxShare, *t.maxShare)
	}
	if t.share != nil {
		side = side.WithNumber(framework.Share, *t.share)
	}
	return side
}

// fitOnce fits the data as they are.
func fitOnce(
	ctx context.Context, session *host.Session, e *host.Estimator, d *linked.Data, told told, seed uint64,
) (*Fit, error) {
	problem := &data.Problem{X: d.X, Y: d.Y, Side: told.beside(d), EstimatorSeed: seed % (1 << 31)}
	answer, err := session.Fit(ctx, e, host.NewTask(problem))
	fit := &Fit{Label: e.Label, Answer: answer}
	if fit.Inference == nil {
		fit.Inference = &framework.Inference{}
	}
	fit.Ceiling = fit.Inference.Ceiling
	if answer.Coefficients != nil {
		fit.Terms = terms(d, answer.Coefficients, fit.intercepts(d))
	}
	for c, sigma := range fit.Inference.Sigma {
		fit.Sigma = append(fit.Sigma, sigma*d.YUnits.Scale[c])
	}
	return fit, err
}

// residuals are on the estimate's links, each with the weight that the estimate gives it.
func (f *Fit) residuals(d *linked.Data) (r *mat.Dense, weights []float64) {
	r = lsq.Mul(d.Linked(f.Permutation), f.Coefficients)
	if d.Family.IsLinear() {
		r.Sub(d.Y, r)
	} else {
		f.toResiduals(d, r)
	}
	weights = make([]float64, len(d.Used))
	for i := range weights {
		switch {
		case f.LinkProbability != nil:
			weights[i] = f.LinkProbability[i]
		case f.InPlace != nil && (f.Permutation == nil || f.Permutation[i] == i):
			weights[i] = f.InPlace[i]
		default:
			weights[i] = 1
		}
		weights[i] += 1e-300
	}
	return r, weights
}

// intercepts is the intercept in the estimators' units: the estimator's own, or else the weighted mean residual.
func (f *Fit) intercepts(d *linked.Data) []float64 {
	if f.Inference != nil && f.Inference.Intercept != nil {
		return f.Inference.Intercept
	}
	if !d.Family.IsLinear() { // Only the estimator could say.
		return slices.Repeat([]float64{math.NaN()}, len(d.YNames))
	}
	r, weights := f.residuals(d)
	floats.Scale(1/floats.Sum(weights), weights)
	return lsq.Mul(mat.NewDense(1, len(weights), weights), r).RawRowView(0)
}

func terms(d *linked.Data, b *mat.Dense, intercepts []float64) *mat.Dense {
	own := slopes(d, b)
	for c, intercept := range intercepts {
		if d.Intercept {
			atCentre := d.YUnits.Centre[c] + d.YUnits.Scale[c]*intercept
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

// AsLinked returns a response's fitted values and residuals on the links as the file has them, in its units.
func (f *Fit) AsLinked(d *linked.Data, response int) (fitted, residuals []float64) {
	fitted = mat.Col(nil, 0, lsq.Mul(d.X, f.Coefficients.ColView(response)))
	if d.Intercept {
		floats.AddConst(f.intercepts(d)[response], fitted)
	}
	residuals = floats.SubTo(make([]float64, len(fitted)), mat.Col(nil, response, d.Y), fitted)
	floats.Scale(d.YUnits.Scale[response], residuals)
	floats.Scale(d.YUnits.Scale[response], fitted)
	floats.AddConst(d.YUnits.Centre[response], fitted)
	return fitted, residuals
}
