package assign

import (
	"context"

	"gonum.org/v1/gonum/mat"
)

// Matcher solves one problem after another, for an estimator that matches and refits in turn. It starts
// each from the prices that the last left, which saves time where Left keeps its rows and the scores
// change little. Its answers are exact whatever came before, but among equally good ones it leans to the last.
//
// It is not safe for concurrent use.
type Matcher struct {
	partition *Partition
	// If the partition is nil the memory is of the whole, and otherwise the larger parts have their own.
	whole    memory
	memories map[int]*memory
}

// Matcher returns a [Matcher] that keeps to the parts.
func (p *Partition) Matcher() *Matcher {
	m := &Matcher{partition: p, memories: map[int]*memory{}}
	for part, rows := range p.Parts(0) {
		if len(rows) > smallRows {
			m.memories[part] = new(memory)
		}
	}
	return m
}

// Solve is [Partition.Solve].
func (m *Matcher) Solve(ctx context.Context, scores Scores) ([]int, error) {
	return m.partition.run(ctx, scores, solveFrom, m)
}

// MatchFitted is [Partition.MatchFitted].
func (m *Matcher) MatchFitted(ctx context.Context, y, x, b *mat.Dense) ([]int, error) {
	return m.partition.matchFitted(ctx, y, x, b, m)
}

// memoryOf is nil if the Matcher is, or if the part is too small to need one.
func (m *Matcher) memoryOf(part int) *memory {
	switch {
	case m == nil:
		return nil
	case m.partition == nil:
		return &m.whole
	default:
		return m.memories[part]
	}
}
