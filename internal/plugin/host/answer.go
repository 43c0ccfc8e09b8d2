package host

import (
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

// Check returns the answer in a response, or says what is wrong with it.
func (t *Task) Check(r *wire.FitResponse) (Answer, error) { return check(r, t.Problem, true) }

// check lets an estimator that knows of foreign rows give a row no partner, where there is a truth to judge that by.
func check(r *wire.FitResponse, problem *data.Problem, foreign bool) (Answer, error) {
	if r.NotApplicable != "" {
		return Answer{Estimate: framework.Estimate{NotApplicable: clip(r.NotApplicable)}}, nil
	}
	if r.Permutation == nil && r.Coefficients == nil {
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
	}}
	answer.Doubts = clipAll(r.Doubts)
	// A text that a plugin gives as both kinds counts once, as a doubt.
	isDoubt := func(warning string) bool { return slices.Contains(answer.Doubts, warning) }
	answer.Warnings = slices.DeleteFunc(clipAll(r.Warnings), isDoubt)
	err := checkPermutation(answer.Permutation, rows, n, foreign && problem.Permutation != nil)
	if err == nil {
		answer.Coefficients, err = checkMatrix("coefficients", r.Coefficients, p, m)
	}
	if err == nil {
		answer.StandardErrors, err = checkMatrix("standard errors", r.StandardErrors, p, m)
	}
	if err == nil {
		err = checkProbabilities(answer.Estimate, rows)
	}
	if err == nil && r.Inference != nil {
		answer.Inference, err = checkInference(r.Inference, rows, p, m)
	}
	return answer, err
}

func checkInference(r *wire.Inference, n, p, m int) (*framework.Inference, error) {
	in := &framework.Inference{
		Intercept: r.Intercept, Freedom: r.Freedom, Weights: r.Weights, Sigma: r.Sigma,
		ShareInterval: r.ShareInterval, Ceiling: r.Ceiling, Notes: clipAll(r.Notes),
	}
	for _, part := range []struct {
		name        string
		values      []float64
		count       int
		least, most float64
	}{
		{"intercept", r.Intercept, m, -math.MaxFloat64, math.MaxFloat64},
		{"sigma", r.Sigma, m, 0, math.MaxFloat64},
		{"weights", r.Weights, n, 0, 1},
		{"share interval", r.ShareInterval, 2, 0, 1},
		{"ceiling", []float64{r.GetCeiling()}, 1, 0, 1},
		{"freedom", []float64{r.Freedom}, 1, 0, math.MaxFloat64},
	} {
		outside := func(v float64) bool { return !(v >= part.least && v <= part.most) }
		if part.values != nil && (len(part.values) != part.count || slices.ContainsFunc(part.values, outside)) {
			return nil, fmt.Errorf("the inference's %s must be %d numbers from %.3g to %.3g",
				part.name, part.count, part.least, part.most)
		}
	}
	if r.Covariance == nil {
		return in, nil
	}
	var err error
	size := (p + min(len(r.Intercept), 1)) * m
	in.Covariance, err = checkPart("the covariance", "square", r.Covariance, size, size)
	return in, err
}

// checkPermutation wants a different one of the n rows of X for each row of Y that is not foreign.
func checkPermutation(perm []int, rows, n int, foreign bool) error {
	if perm == nil {
		return nil
	}
	if len(perm) != rows {
		return fmt.Errorf("the permutation has %d entries for %d rows", len(perm), rows)
	}
	if lowest := slices.Min(perm); (lowest == 1 || lowest == -1 && !foreign) && slices.Max(perm) == lowest+n-1 {
		return errors.New("the permutation's indices are off by one: Go and Python count rows from 0, " +
			"and R from 1, as does Octave")
	}
	taken := make([]bool, n)
	for _, j := range perm {
		if foreign && j == framework.NoPartner {
			continue
		}
		if j < 0 || j >= n {
			return fmt.Errorf("the permutation points to row %d, outside 0 to %d (counting from 0)", j, n-1)
		}
		if taken[j] {
			return fmt.Errorf("not a permutation: row %d of X (counting from 0) is used twice", j)
		}
		taken[j] = true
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

func checkProbabilities(e framework.Estimate, n int) error {
	outside := func(v float64) bool { return !(v >= 0 && v <= 1) }
	if e.MovedShare != nil && outside(*e.MovedShare) {
		return fmt.Errorf("the moved share is %v, outside 0 to 1", *e.MovedShare)
	}
	if e.InPlace != nil && (len(e.InPlace) != n || slices.ContainsFunc(e.InPlace, outside)) {
		return fmt.Errorf("the in-place probabilities must be %d numbers from 0 to 1", n)
	}
	links := e.LinkProbability
	if links != nil && (len(links) != len(e.Permutation) || slices.ContainsFunc(links, outside)) {
		return errors.New("the link probabilities must be a number from 0 to 1 for each entry of the permutation")
	}
	return nil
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
