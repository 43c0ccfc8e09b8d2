// Package trace lets an iterative estimator record how its fit went, when its user asks for that.
//
// Parameters go into [New], each iteration's links into [Recorder.Add], and an estimate's Trace comes out. A
// recorder only reads what it is given, so asking changes no answer.
package trace

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/plugins/internal/refit"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
)

// Parameter asks for the trace.
var Parameter = framework.Parameter{
	Name:    "trace",
	Default: "false",
	Summary: "true records each round's residual, which takes time",
}

// Wanted reads the parameter.
func Wanted(params framework.Params) (bool, error) {
	choice, err := params.Choice(Parameter, "false", "true")
	return choice == "true", err
}

// Recorder keeps two values an iteration, neither of which depends on the units of X or Y:
//
//	residual  ‖Y − ΠXB‖/‖Y‖, where B is the least-squares refit on the links Π
//	changed   the share of Y's rows whose partner differs from the iteration before, or at first from their own row
//
// A nil Recorder records nothing.
type Recorder struct {
	x, y              *mat.Dense
	regression        refit.Regression
	previous          []int
	residual, changed []float64
}

// New returns nil unless a trace is wanted.
func New(wanted bool, x, y *mat.Dense) *Recorder {
	if !wanted {
		return nil
	}
	previous := assign.Identity(y.RawMatrix().Rows)
	return &Recorder{x: x, y: y, regression: refit.New(x, y), previous: previous}
}

// Add records an iteration that ended with these links.
func (r *Recorder) Add(perm []int) {
	if r == nil {
		return
	}
	changed := 0
	for i, partner := range perm {
		if partner != r.previous[i] {
			changed++
		}
	}
	copy(r.previous, perm)
	r.changed = append(r.changed, float64(changed)/float64(len(perm)))
	r.residual = append(r.residual, r.relativeResidual(perm))
}

// relativeResidual is over the rows that have a partner.
func (r *Recorder) relativeResidual(perm []int) float64 {
	own, partners := rows.Pairs(perm)
	if len(own) == 0 {
		return math.NaN()
	}
	b, _ := r.regression.On(perm)
	y := rows.Pick(r.y, own)
	gap := lsq.Mul(rows.Pick(r.x, partners), b)
	gap.Sub(y, gap)
	return mat.Norm(gap, 2) / mat.Norm(y, 2)
}

// Trace is for the estimate.
func (r *Recorder) Trace() map[string][]float64 {
	if r == nil {
		return nil
	}
	return map[string][]float64{"residual": r.residual, "changed": r.changed}
}
