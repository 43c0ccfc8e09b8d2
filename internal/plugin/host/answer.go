package host

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/wire"
)

const maxWarnings = 10

// Answer is an estimate that has the right form for its problem.
type Answer struct {
	framework.Estimate
	Seconds float64
	// Capped means that the estimator stopped without converging.
	Capped bool
	// Encoded is the answer as it came.
	Encoded *wire.FitResponse
}

// Notes has all that the estimator said of its answer, the doubts first.
func (a Answer) Notes() []plugin.Note {
	notes := slices.Concat(plugin.Doubt.Notes(a.Doubts...), plugin.Warning.Notes(a.Warnings...))
	if a.Capped {
		notes = append(notes, plugin.Warning.Notes("it hit its iteration cap")...)
	}
	if a.Inference != nil {
		notes = append(notes, plugin.Remark.Notes(a.Inference.Notes...)...)
	}
	return notes
}

// Links is nil if the answer has only coefficients.
func (a Answer) Links() data.Links { return data.NewLinks(a.Permutation, a.ColumnPermutations) }

// Check returns the answer in a response, or says what is wrong with it.
func (t *Task) Check(r *wire.FitResponse) (Answer, error) { return check(r, t.Problem, data.LinkTasks) }

// check allows the links of the tasks that an estimator declares, where there is a truth to judge them by.
func check(r *wire.FitResponse, problem *data.Problem, declared []string) (Answer, error) {
	if r.NotApplicable != "" {
		return Answer{Estimate: framework.Estimate{NotApplicable: clip(r.NotApplicable)}}, nil
	}
	if r.Permutation == nil && r.ColumnPermutations == nil && r.Coefficients == nil {
		return Answer{}, errors.New("the answer has neither a permutation nor coefficients")
	}
	if !(r.Seconds >= 0 && r.Seconds < 1e9) {
		return Answer{}, fmt.Errorf("the time of the fit is %v seconds", r.Seconds)
	}
	n, p := problem.X.Dims()
	rows, m := problem.Y.Dims()
	answer := Answer{Seconds: r.Seconds, Encoded: r, Estimate: framework.Estimate{
		Permutation:     r.Permutation.Ints(),
		Iterations:      int(min(max(r.Iterations, 0), math.MaxInt32)),
		Converged:       r.Converged,
		MovedShare:      r.MovedShare,
		InPlace:         r.InPlace,
		LinkProbability: r.LinkProbability,
		Extras:          r.Extras,
		Method:          clip(r.Method),
		Trace:           r.Traces(),
	}}
	answer.ColumnPermutations = wire.Permutations(r.ColumnPermutations)
	if answer.ColumnPermutations != nil && r.LinkProbability != nil {
		return Answer{}, errors.New("link probabilities go with a single permutation, not with one for each column")
	}
	if problem.Links() == nil {
		declared = nil
	}
	answer.Doubts = clipAll(r.Doubts)
	// A text that a plugin gives as both kinds counts once, as a doubt.
	isDoubt := func(warning string) bool { return slices.Contains(answer.Doubts, warning) }
	answer.Warnings = slices.DeleteFunc(clipAll(r.Warnings), isDoubt)
	var errCoefficients, errStandardErrors, errInference error
	answer.Coefficients, errCoefficients = checkMatrix("coefficients", r.Coefficients, p, m)
	answer.StandardErrors, errStandardErrors = checkMatrix("standard errors", r.StandardErrors, p, m)
	if r.Inference != nil {
		answer.Inference, errInference = checkInference(r.Inference, rows, p, m)
	}
	return answer, cmp.Or(
		linkRules{rows, n, m, declared}.check(answer.Permutation, answer.ColumnPermutations),
		errCoefficients,
		errStandardErrors,
		checkNumbers("moved share", []float64{r.GetMovedShare()}, 1, 0, 1),
		checkNumbers("in-place probabilities", r.InPlace, rows, 0, 1),
		checkNumbers("link probabilities, one for each entry of the permutation,",
			r.LinkProbability, len(answer.Permutation), 0, 1),
		errInference,
	)
}

func checkInference(r *wire.Inference, n, p, m int) (in *framework.Inference, err error) {
	in = &framework.Inference{
		Intercept: r.Intercept, Freedom: r.Freedom, Weights: r.Weights, Sigma: r.Sigma,
		ShareInterval: r.ShareInterval, Ceiling: r.Ceiling, Notes: clipAll(r.Notes),
	}
	if r.Covariance != nil {
		size := (p + min(len(r.Intercept), 1)) * m
		in.Covariance, err = checkPart("the covariance", "square", r.Covariance, size, size)
	}
	for _, d := range r.Duplicates {
		duplicate := framework.Duplicate{Row: int(d.Row), Source: int(d.Source), Probability: d.Probability}
		in.Duplicates = append(in.Duplicates, duplicate)
		err = cmp.Or(err,
			checkNumbers("duplicate's rows", []float64{float64(d.Row), float64(d.Source)}, 2, 0, float64(n-1)),
			checkNumbers("duplicate's probability", []float64{d.Probability}, 1, 0, 1),
		)
	}
	return in, cmp.Or(
		checkNumbers("inference's intercept", r.Intercept, m, -math.MaxFloat64, math.MaxFloat64),
		checkNumbers("inference's sigma", r.Sigma, m, 0, math.MaxFloat64),
		checkNumbers("inference's weights", r.Weights, n, 0, 1),
		checkNumbers("inference's share interval", r.ShareInterval, 2, 0, 1),
		checkNumbers("inference's ceiling", []float64{r.GetCeiling()}, 1, 0, 1),
		checkNumbers("inference's freedom", []float64{r.Freedom}, 1, 0, math.MaxFloat64),
		err,
	)
}

// checkNumbers lets an optional part be absent.
func checkNumbers(name string, values []float64, count int, least, most float64) error {
	if values != nil && len(values) != count {
		return fmt.Errorf("the %s must be %d numbers, not %d", name, count, len(values))
	}
	for _, v := range values {
		if !(v >= least && v <= most) {
			return fmt.Errorf("the %s must be from %.3g to %.3g, not %v", name, least, most, v)
		}
	}
	return nil
}

func checkMatrix(name string, encoded *wire.Matrix, p, m int) (*mat.Dense, error) {
	if encoded == nil {
		return nil, nil
	}
	rows := int(encoded.Rows)
	cols := int(encoded.Cols)
	switch {
	case rows == p && cols == m:
	case rows == m && cols == p:
		return nil, fmt.Errorf("the %s are transposed: they are %d×%d, and must be p×m = %d×%d", name, rows, cols, p, m)
	default:
		return nil, fmt.Errorf("the %s are %d×%d, and must be p×m = %d×%d", name, rows, cols, p, m)
	}
	matrix, err := encoded.Dense()
	if err != nil {
		return nil, fmt.Errorf("the %s: %w", name, err)
	}
	for _, v := range matrix.RawMatrix().Data {
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return nil, fmt.Errorf("the %s are not finite: they hold %v", name, v)
		}
	}
	return matrix, nil
}

func clipAll(texts []string) (clipped []string) {
	for _, text := range texts[:min(len(texts), maxWarnings)] {
		clipped = append(clipped, clip(text))
	}
	return clipped
}

// clip bounds a text that a plugin sends, since every record may store it.
func clip(text string) string {
	if len(text) <= tailSize {
		return text
	}
	return strings.ToValidUTF8(text[:tailSize], "") + "…"
}
