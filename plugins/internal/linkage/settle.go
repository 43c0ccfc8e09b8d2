package linkage

import (
	"context"
	"math"
	"slices"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/plugins/internal/evidence"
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
	model Model
	Perm  []int
}

// Settle matches and refits from rough links. It needs no row in place, since it takes the noise
// from all the rows as they are linked.
func (d *Data) Settle(ctx context.Context, perm []int) (*Settled, error) {
	m := d.newModel()
	m.adopt(perm)
	best := &Settled{*m, perm}
	least := m.noise.logVolume
	matcher := d.partition.Matcher()
	for stalled := 0; m.rounds < maxSettlings && stalled < patience; m.rounds++ {
		next, err := matcher.Solve(ctx, m.scores())
		if err != nil {
			return nil, err
		}
		if slices.Equal(next, perm) {
			best = &Settled{*m, perm}
			break
		}
		perm = next
		m.adopt(perm)
		stalled++
		if m.noise.logVolume < least-leastShrinkage*float64(m.noise.m) {
			stalled = 0
		}
		if m.noise.logVolume < least {
			least = m.noise.logVolume
			best = &Settled{*m, perm}
		}
	}
	best.model.rounds = m.rounds + 1
	best.model.converged = m.rounds < maxSettlings
	return best, nil
}

// adopt takes the links for true, and fits all else to them.
func (m *Model) adopt(perm []int) {
	linked := rows.Link(m.y, perm)
	m.refit(perm, nil)
	linked.Sub(linked, m.fitted)
	m.noise = fitNoise(linked, ones(len(perm)), float64(len(perm)), 0, m.floor)
	// The rows' order counts only if far more stay than in a uniform shuffle, where their number is Poisson.
	const deviations = 5
	moved := float64(rows.Moved(perm))
	byChance := m.prior.open - m.shuffled()
	m.prior.uniform = m.shuffled()-moved < deviations*math.Sqrt(byChance)
	if m.prior.uniform {
		moved = m.shuffled()
	}
	m.prior = m.prior.expecting(moved)
}

// shuffled is the number of rows that a uniform shuffle moves on average: all but one of each part.
func (d *Data) shuffled() float64 { return float64(len(d.partOf) - len(d.parts)) }

// weighLinks is an E step that leaves the prior as it is.
func (m *Model) weighLinks() {
	m.measure()
	if m.told() {
		m.updateMoved()
	}
	m.inPlace, _ = m.posterior(m.prior, m.noise, m.squares)
}

// Matches counts those that settling took.
func (s *Settled) Matches() int { return s.model.rounds }

// Refit is the answer without probabilities.
func (s *Settled) Refit() framework.Estimate {
	return framework.Estimate{Permutation: s.Perm, Coefficients: s.model.Plain.Solve(s.model.y, s.Perm)}
}

// Evidence weighs the refit on some links against the best that chance would give.
func (d *Data) Evidence(perm []int) float64 {
	return evidence.OfLinks(d.x, d.y, d.design, d.parts, perm)
}

// Assess says how sure the links are. Matching has shortened the residuals, so it first widens the
// noise to what the rows' other likely partners imply.
func (s *Settled) Assess() *Links {
	m := s.model
	for widening := 0; ; widening++ {
		m.weighLinks()
		if widening == 0 && m.repairable(quickSample) < worthAssessing {
			return &Links{model: &m, perm: s.Perm, refitted: true}
		}
		links := m.assess(s.Perm)
		links.refitted = true
		if links.meanSquare < 1+leastWidening || widening == maxWidenings {
			return links
		}
		m.noise = m.noise.stretched(links.meanSquare)
	}
}
