package framework

import (
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/assign"
)

// Side information is what an analyst may know without knowing the answer. An estimator whose
// [Info.Uses] names one of these finds it in [Problem.Inputs], whenever it is told.
const (
	// Blocks has a number for each row of X, from 0. Rows move only among those of equal number.
	Blocks = "blocks"
	// Trusted is 1 for each row of X that is known to be in place, and 0 for the others.
	Trusted = "trusted"
	// LinkScores is n×k: what may predict that a row's link is wrong.
	LinkScores = "scores"
	// MaxShare is a ceiling on the expected share of wrong links among all the rows.
	MaxShare = "max_share"
	// Share is that share itself, as the analyst knows it or as a table of sensitivity assumes it.
	Share = "share"
	// Probability is each link's probability of being right.
	Probability = "probability"
	// Audit is 1 for a link that a check of a random sample found right, 0 for one found wrong, and NaN elsewhere.
	Audit = "audit"
	// Cluster has a number for each row of X, from 0. Rows of equal number may be dependent.
	Cluster = "cluster"
	// Weights has a sampling weight for each row of X.
	Weights = "weights"
	// Intercept is told, as 1, if the regression has one. X and Y are then centred, and X has no column for it.
	Intercept = "intercept"
	// Covariates is n×q: the last q columns of X, which came with Y and stay with it when it moves.
	Covariates = "covariates"
	// Level is given for a user's own file, and asks for an [Inference] with intervals at that level,
	// such as 0.95. At 0 it asks for no intervals.
	Level = "level"
)

// Number returns an input that is a single value, and whether the estimator was told it.
func (p Problem) Number(name string) (value float64, told bool) {
	if p.Inputs[name] == nil {
		return 0, false
	}
	return p.Inputs[name].At(0, 0), true
}

// Numbers returns an input that has a value for each row, or nil unless the estimator was told it.
func (p Problem) Numbers(name string) []float64 {
	return column(p.Inputs[name], func(v float64) float64 { return v })
}

// Blocks returns nil unless the estimator was told them.
func (p Problem) Blocks() []int {
	return column(p.Inputs[Blocks], func(v float64) int { return int(v) })
}

// Clusters returns nil unless the estimator was told them.
func (p Problem) Clusters() []int {
	return column(p.Inputs[Cluster], func(v float64) int { return int(v) })
}

// Trusted returns nil unless the estimator was told which rows are.
func (p Problem) Trusted() []bool {
	return column(p.Inputs[Trusted], func(v float64) bool { return v != 0 })
}

// Partition matches rows within their blocks, and leaves the trusted ones in place. It is nil if
// the estimator was told neither, and can be used all the same.
func (p Problem) Partition() *assign.Partition { return assign.NewPartition(p.Blocks(), p.Trusted()) }

func column[T any](m *mat.Dense, convert func(float64) T) []T {
	if m == nil {
		return nil
	}
	values := make([]T, m.RawMatrix().Rows)
	for i := range values {
		values[i] = convert(m.At(i, 0))
	}
	return values
}
