package relink

import (
	"context"
	"math"
	"slices"

	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/plugins/internal/evidence"
	"github.com/unshuffle/unshuffle/plugins/internal/given"
	"github.com/unshuffle/unshuffle/plugins/internal/links"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
)

// These constants were set by trial.
const (
	maxSettlings = 40
	// Settling ends after so many rounds in which the noise has not shrunk by the share leastShrinkage.
	patience       = 2
	leastShrinkage = 0.002
	// The noise is widened at most so many times, and until a step adds under leastWidening to its variance.
	maxWidenings  = 6
	leastWidening = 0.05
	// Links get no probabilities if even the shortened residuals make a smaller share of them right
	// than this, to judge by quickSample rows.
	worthAssessing, quickSample = 0.65, 24
)

// Settled is a permutation that matching and refitting do not improve.
type Settled struct {
	model links.Linear
	Perm  []int
	// Matches counts those that settling took.
	Matches int
}

// Settle matches and refits from rough links. It needs no row in place, since it takes the noise
// from all the rows as they are linked.
func Settle(ctx context.Context, file *links.File, perm []int) (*Settled, error) {
	model, scores := adopt(file, perm)
	best := Settled{model: model, Perm: perm}
	_, m := file.Y.Dims()
	matcher := file.Partition.Matcher()
	matches := 1
	for stalled := 0; matches <= maxSettlings && stalled < patience; matches++ {
		next, err := matcher.Solve(ctx, scores)
		if err != nil {
			return nil, err
		}
		if slices.Equal(next, perm) {
			best = Settled{model: model, Perm: perm}
			break
		}
		perm = next
		model, scores = adopt(file, perm)
		stalled++
		shrinkage := best.model.Noise.LogVolume - model.Noise.LogVolume
		if shrinkage > leastShrinkage*float64(m) {
			stalled = 0
		}
		if shrinkage > 0 {
			best = Settled{model: model, Perm: perm}
		}
	}
	best.Matches = matches
	return &best, nil
}

// adopt takes the links for true. The rows' order counts only if far more stay than in a uniform
// shuffle, where about one of each part does.
func adopt(file *links.File, perm []int) (links.Linear, assign.Scores) {
	const deviations = 5
	model := file.Linked(perm)
	n, moved := float64(len(perm)), float64(rows.Moved(perm))
	shuffled := n - float64(len(file.Parts))
	byChance := float64(rows.Movable(file.Parts)) - shuffled
	if shuffled-moved < deviations*math.Sqrt(byChance) {
		model.Prior = model.Prior.At(shuffled / n)
		return model, assign.Scores{Left: model.Points, Right: model.Centres}
	}
	model.Prior = model.Prior.At(moved / n)
	model = model.Judged()
	return model, scoresWithBonus(model)
}

// Evidence weighs the refit on some links against the best that chance would give.
func Evidence(d *given.Data, perm []int) float64 {
	if !d.OneToOne() {
		return evidence.OfSome(d.Design, d.Y, d.Parts, perm)
	}
	return evidence.OfLinks(d.Design, d.Y, d.Full, d.Parts, perm)
}

// Assess says how sure the links are. Matching has shortened the residuals, so it first widens the
// noise to what the rows' other likely partners imply.
func (s *Settled) Assess() *Links {
	model := s.model.Judged()
	if !repairs(model, worthAssessing, quickSample) {
		return &Links{model: model, Perm: s.Perm}
	}
	for widening := 0; ; widening++ {
		found := assess(model, s.Perm)
		if found.meanSquare < 1+leastWidening || widening == maxWidenings {
			return found
		}
		model = model.With(model.Noise.Stretched(found.meanSquare)).Judged()
	}
}
