package mixture

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/framework/lsq"
)

const (
	maxRelinks = 10
	// Limits on the share of wrong links that re-linking is expected to repair: below the
	// first it is not tried, and above the second the refit on its links is reported.
	hopeless, convincing = 0.25, 0.8
)

// links is a permutation with each entry's probability of being right.
type links struct {
	perm        []int
	probability []float64
	confident   bool
}

func (l links) movedShare() float64 {
	moved := 0.0
	for i, j := range l.perm {
		if i != j {
			moved++
		}
	}
	return moved / float64(len(l.perm))
}

// relink assigns and refits in turn. The noise and α still come from the rows in place
// alone, since matching shortens the others' residuals whether it is right or not.
// The model changes only if the result is confident.
func (m *model) relink(ctx context.Context) (links, error) {
	best := links{perm: assign.Identity(len(m.inPlace)), probability: m.inPlace}
	if m.repairable() < hopeless {
		return best, nil
	}
	design, next := lsq.Factorize(m.x), *m
	leverages := design.Leverages()
	var seen [][]int
	for range maxRelinks {
		var err error
		if best.perm, err = assign.Solve(ctx, next.scores()); err != nil {
			return best, err
		}
		if slices.ContainsFunc(seen, func(perm []int) bool { return slices.Equal(perm, best.perm) }) {
			break
		}
		seen = append(seen, best.perm)
		linked := mat.DenseCopyOf(m.y)
		for i, j := range best.perm {
			linked.SetRow(j, m.y.RawRowView(i))
		}
		next.fitted = leaveOneOut(lsq.Mul(m.x, design.Solve(linked, nil)), linked, leverages)
		next.fitNoise(next.noise.weights(next.inPlace, next.squares))
		next.expect()
	}
	if best = next.assess(best.perm); best.confident {
		*m = next
		return best, nil
	}
	best = m.assess(best.perm)
	best.confident = false
	return best, nil
}

// scores are log posteriors, up to constants: −‖Yᵢ − Fⱼ‖²/2 in units of the noise, with
// log((1 − α)·n/α) more for staying. Heavy tails forgive a row in place its residual.
func (m *model) scores() assign.Scores {
	scores := assign.Scores{Left: m.noise.whiten(m.y), Right: m.noise.whiten(m.fitted)}
	bonus, logDensity := math.Log((1-m.alpha)*float64(len(m.inPlace))/m.alpha), m.noise.logDensity()
	for i, square := range m.squares {
		forgiven := 0.0
		if m.inPlace[i] > 0.5 {
			forgiven = max(0, square/2+logDensity(square)-logDensity(0))
		}
		scores.Sparse = append(scores.Sparse, assign.Entry{Row: i, Col: i, Value: bonus + forgiven})
	}
	return scores
}
