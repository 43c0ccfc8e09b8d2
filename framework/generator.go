package framework

import (
	"context"

	"gonum.org/v1/gonum/mat"
)

// A Generator draws a study's data. One setting and one set of params must always give the same draw.
type Generator interface {
	// Describe validates params. [Info.Uses] lists the axes that the generator reads: any of
	// "n", "p", "m", "h", and "snr" or "sigma".
	Describe(params Params) (Info, error)
	Generate(ctx context.Context, setting Setting, params Params) (Draw, error)
}

// Setting is one trial of one cell. The axes that [Info.Uses] leaves out are 0.
type Setting struct {
	// Seed is below 2³¹, and the same in every cell of a trial.
	Seed       uint64
	N, P, M, H int
	SNR, Sigma float64
}

// Draw is one dataset.
type Draw struct {
	X *mat.Dense // n×p
	Y *mat.Dense // n×m, unless Tasks allows another number of rows
	B *mat.Dense // p×m
	// Sigma is the noise's standard deviation. Without it, estimators that need it do not apply.
	Sigma *float64
	// Permutation is nil if X and Y are correctly linked, and the host then moves h rows.
	Permutation []int
	// ColumnPermutations may take its place if Tasks has [Columnwise]. Entry k is for column k of Y.
	ColumnPermutations [][]int
	// Tasks names the ways in which the links may depart from a permutation of all the rows: any of
	// [Unmatched], [Surplus], [Foreign], [Repeated] and [Columnwise]. It is the same in every draw,
	// so that an estimator gets all the trials of a cell or none.
	Tasks []string
	// Extras are further parts of the truth, which only metrics get. A vector is n×1, and a number 1×1.
	Extras map[string]*mat.Dense

	// Side information is optional, and has an entry for each row of X. Rows move only among those of
	// equal Blocks, and Trusted ones stay. Scores is n×k: what may predict a wrong link.
	Blocks  []int
	Trusted []bool
	Scores  *mat.Dense
}
