// Package framework is what a plugin imports. Implement [Estimator] and pass it to [Serve] from
// main. For a [Generator] or a [Metric], use [ServeAll].
//
// The model is Y = ΠXB + W, with X n×p, B p×m and Π an unknown permutation.
// Everywhere, perm[i] = j means that row i of Y belongs to row j of X.
//
// The structs here gain fields over time, so name fields in literals.
package framework

import (
	"context"

	"gonum.org/v1/gonum/mat"
)

// An Estimator recovers the permutation, the coefficients or both. It must keep
// nothing from one Fit that changes or shortens the next, scratch buffers aside.
type Estimator interface {
	// Describe validates params and says what the estimator needs under them.
	// Empty params mean the defaults, which must be valid.
	Describe(params Params) (Info, error)
	Fit(ctx context.Context, problem Problem, params Params) (Estimate, error)
}

// Info describes an estimator, a generator or a metric.
type Info struct {
	Name     string
	Summary  string
	Citation string
	// Revision identifies the answers of a built-in estimator, and changes when
	// they do. Other plugins are identified by the hash of their binary.
	Revision   string
	Parameters []Parameter
	Needs      Needs
	// Uses names the further tasks that the estimator can do, such as [Unmatched], and the
	// further inputs that it asks for, such as [Blocks]. A generator names the axes of
	// [Setting] that it reads.
	Uses []string
	// HigherIsBetter names such means of a metric, and LowerIsBetter such shares.
	HigherIsBetter, LowerIsBetter []string
}

// Tasks that go only to an estimator whose [Info.Uses] has them. Any other is not applicable.
const (
	// Unmatched problems have fewer rows in Y than in X. A permutation then has an entry for
	// each row of Y, all different.
	Unmatched = "unmatched"
	// Wide problems have more columns in X than rows.
	Wide = "wide"
	// Foreign problems have rows in Y whose partners X lacks. A Go estimator then finds 1 under this name in
	// [Problem.Inputs].
	Foreign = "foreign"
	// Surplus problems have more rows in Y than in X, so they are [Foreign] or [Repeated] too.
	Surplus = "surplus"
	// Repeated problems may have several rows of Y with one partner, so a permutation may name a row
	// of X more than once. A Go estimator then finds 1 under this name in [Problem.Inputs].
	Repeated = "repeated"
	// Columnwise problems have a permutation for each column of Y; see [Estimate.ColumnPermutations].
	// A Go estimator then finds 1 under this name in [Problem.Inputs].
	Columnwise = "columnwise"
)

// NoPartner is a permutation's entry for a foreign row.
const NoPartner = -1

// Needs lists the truth an estimator asks for. Reports show it.
type Needs struct {
	B           bool
	Permutation bool
	Sigma       bool
	H           bool
}

// Problem is one dataset. The estimator may overwrite its matrices.
type Problem struct {
	X *mat.Dense // n×p
	Y *mat.Dense // n×m, or shorter or longer if the estimator uses [Unmatched] or [Surplus]
	// Seed is for the estimator's own randomness. The data do not derive from it.
	Seed  uint64
	Truth Truth
	// Inputs holds those of [Info.Uses] that the problem has. A vector is n×1, and a number 1×1.
	Inputs map[string]*mat.Dense
}

// Truth holds what [Needs] asked for. The other fields are nil.
type Truth struct {
	B           *mat.Dense
	Permutation []int
	Sigma       *float64 // standard deviation of the noise
	H           *int     // number of moved rows

	// ColumnPermutations takes the place of Permutation in a [Columnwise] problem.
	ColumnPermutations [][]int
	// Extras has the [Draw.Extras] of a generator. Only a metric gets them.
	Extras map[string]*mat.Dense
}

// Estimate is an answer: a permutation, coefficients, both, or NotApplicable.
type Estimate struct {
	Permutation  []int
	Coefficients *mat.Dense // p×m
	// ColumnPermutations may take the place of Permutation if the estimator uses [Columnwise].
	// Its entry k is the permutation of column k of Y.
	ColumnPermutations [][]int

	// A fit with Iterations above 0 that has not Converged is reported as
	// having hit its iteration cap.
	Iterations int
	Converged  bool
	Warnings   []string

	MovedShare      *float64   // estimated share of moved rows
	InPlace         []float64  // each row's probability of being in place
	LinkProbability []float64  // the probability that each entry of Permutation is right
	StandardErrors  *mat.Dense // of the coefficients, p×m

	// Extras are further numbers, such as an objective, which become metrics. Method is a word
	// for how the answer was reached, which reports count.
	Extras map[string]float64
	Method string
	// Trace has named vectors with one value an iteration, such as the objective after each. NaN means
	// that an iteration has no value.
	Trace map[string][]float64

	// Doubts are reasons not to trust the answer. A report on a user's file puts them first.
	Doubts []string
	// Inference is for a user's file; see [Level].
	Inference *Inference

	// NotApplicable says why the estimator does not apply to this problem,
	// which is not a failure.
	NotApplicable string
}
