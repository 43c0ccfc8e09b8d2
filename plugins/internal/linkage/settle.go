package linkage

import (
	"context"
	"slices"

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
	for stalled := 0; m.rounds < maxSettlings && stalled < patience; m.rounds++ {
		next, err := d.partition.Solve(ctx, m.scores())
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
	m.refit(linked)
	linked.Sub(linked, m.fitted)
	m.noise = fitNoise(linked, slices.Repeat([]float64{1}, len(perm)), float64(len(perm)), 0, m.floor)
	m.prior = m.prior.expecting(min(float64(rows.Moved(perm)), m.shuffled()))
}

// shuffled is the number of rows that a uniform shuffle moves on average: all but one of each part.
// No more are assumed to have moved.
func (d *Data) shuffled() float64 { return float64(len(d.partOf) - len(d.parts)) }

// weighLinks is an E step that leaves the prior as it is.
func (m *Model) weighLinks() {
	m.measure()
	m.updateMoved()
	prior := m.prior
	m.expect()
	m.prior = prior
}

// Evidence weighs the fit against the best that chance would give.
func (s *Settled) Evidence() float64 {
	return evidence.OfLinks(s.model.x, s.model.y, s.model.design, s.model.parts, s.Perm)
}

// Assess says how sure the links are. Matching has shortened the residuals, so it first widens the
// noise to what the rows' other likely partners imply.
func (s *Settled) Assess() *Links {
	m := s.model
	for widening := 0; ; widening++ {
		m.weighLinks()
		if m.hopeless() {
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
