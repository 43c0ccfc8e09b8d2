package mixture

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/framework/lsq"
)

// These constants were set by trial.
const (
	maxRelinks = 10
	// Re-linking is not tried if it is expected to repair a smaller share of the wrong links
	// than hopeless. The refit on its links is reported from the share convincing on.
	hopeless   = 0.25
	convincing = 0.8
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
	design := lsq.Factorize(m.x)
	leverages := design.Leverages()
	next := *m
	var seen [][]int
	for range maxRelinks {
		var err error
		best.perm, err = assign.Solve(ctx, next.scores())
		if err != nil {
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
		fitted := lsq.Mul(m.x, design.Solve(linked, nil))
		next.fitted = leaveOneOut(fitted, linked, leverages)
		next.fitNoise(next.noise.weights(next.inPlace, next.squares))
		next.expect()
	}
	best = next.assess(best.perm)
	if best.confident {
		*m = next
		return best, nil
	}
	// A refit on doubtful links would flatter them, so the first model judges them.
	best = m.assess(best.perm)
	best.confident = false
	return best, nil
}

// scores are log posteriors, up to constants: −‖Yᵢ − Fⱼ‖²/2 in units of the noise, with
// log((1 − α)·n/α) more for staying. Heavy tails forgive a row in place its residual.
func (m *model) scores() assign.Scores {
	scores := assign.Scores{Left: m.noise.whiten(m.y), Right: m.noise.whiten(m.fitted)}
	bonus := math.Log((1 - m.alpha) * float64(len(m.inPlace)) / m.alpha)
	logDensity := m.noise.logDensity()
	for i, square := range m.squares {
		forgiven := 0.0
		if m.inPlace[i] > 0.5 {
			forgiven = max(0, square/2+logDensity(square)-logDensity(0))
		}
		scores.Sparse = append(scores.Sparse, assign.Entry{Row: i, Col: i, Value: bonus + forgiven})
	}
	return scores
}
