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

// Check returns the answer in a response, or says what is wrong with it.
func (t *Task) Check(r *wire.FitResponse) (Answer, error) { return check(r, t.Problem) }

func check(r *wire.FitResponse, problem *data.Problem) (Answer, error) {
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
	for _, warning := range r.Warnings[:min(len(r.Warnings), maxWarnings)] {
		answer.Warnings = append(answer.Warnings, clip(warning))
	}
	err := checkPermutation(answer.Permutation, rows, n)
	if err == nil {
		answer.Coefficients, err = checkMatrix("coefficients", r.Coefficients, p, m)
	}
	if err == nil {
		answer.StandardErrors, err = checkMatrix("standard errors", r.StandardErrors, p, m)
	}
	if err == nil {
		err = checkProbabilities(answer.Estimate, rows)
	}
	return answer, err
}

// checkPermutation wants a different one of the n rows of X for each row of Y.
func checkPermutation(perm []int, rows, n int) error {
	if perm == nil {
		return nil
	}
	if len(perm) != rows {
		return fmt.Errorf("the permutation has %d entries for %d rows", len(perm), rows)
	}
	if lowest := slices.Min(perm); (lowest == 1 || lowest == -1) && slices.Max(perm) == lowest+n-1 {
		return errors.New("the permutation's indices are off by one: Go and Python count rows from 0, " +
			"and R from 1, as does Octave")
	}
	taken := make([]bool, n)
	for _, j := range perm {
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

// clip bounds a text that a plugin sends, since every record may store it.
func clip(text string) string {
	if len(text) <= tailSize {
		return text
	}
	return strings.ToValidUTF8(text[:tailSize], "") + "…"
}
