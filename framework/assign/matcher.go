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
	// Either the partition is nil and the memory is of the whole, or the partition has one for each part.
	partition *Partition
	whole     memory
}

// Matcher returns a [Matcher] that keeps to the parts.
func (p *Partition) Matcher() *Matcher {
	if p == nil {
		return &Matcher{}
	}
	own := *p
	own.memories = map[int]*memory{}
	for part, rows := range p.parts {
		if len(rows) > smallRows {
			own.memories[part] = new(memory)
		}
	}
	return &Matcher{partition: &own}
}

// Solve is [Partition.Solve].
func (m *Matcher) Solve(ctx context.Context, scores Scores) ([]int, error) {
	if m.partition != nil {
		return m.partition.Solve(ctx, scores)
	}
	return solveFrom(ctx, scores, &m.whole)
}

// MatchFitted is [Partition.MatchFitted].
func (m *Matcher) MatchFitted(ctx context.Context, y, x, b *mat.Dense) ([]int, error) {
	if m.partition != nil {
		return m.partition.MatchFitted(ctx, y, x, b)
	}
	return matchFittedFrom(ctx, y, x, b, &m.whole)
}
