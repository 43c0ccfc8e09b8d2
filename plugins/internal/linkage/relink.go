package linkage

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
)

// These constants were set by trial.
const (
	maxRelinks = 10
	// Re-linking is not tried if it is expected to repair a smaller share of the wrong links
	// than leastRepair. The refit on its links is reported from the share convincing on.
	leastRepair = 0.25
	convincing  = 0.8
)

// Links is a permutation with each entry's probability of being right.
type Links struct {
	model *Model
	perm  []int
	// probability is nil where nearly every link is in doubt.
	probability []float64
	// meanSquare is what the probabilities expect of a residual's entries, in units of the noise.
	meanSquare float64
	// confident means that most wrong links are expected to be repaired.
	confident bool
	// refitted means that the coefficients come from the links even if they are in doubt.
	refitted bool
}

// movedShare is the share of the rows that the links move.
func (l *Links) movedShare() float64 { return float64(rows.Moved(l.perm)) / float64(len(l.perm)) }

// Estimate is the answer with these links.
func (l *Links) Estimate() framework.Estimate {
	m := l.model
	fit := framework.Estimate{
		Permutation: l.perm, LinkProbability: l.probability, InPlace: slices.Clone(m.inPlace),
		Iterations: m.rounds, Converged: m.converged,
	}
	for i, probability := range l.probability {
		if l.perm[i] != i { // A row cannot be both in place and rightly linked elsewhere.
			fit.InPlace[i] = min(fit.InPlace[i], 1-probability)
		}
	}
	if l.confident || l.refitted {
		fit.Coefficients = m.Plain.Solve(m.y, l.perm)
		fit.MovedShare = new(l.movedShare())
	} else {
		fit.Coefficients = m.coefficients()
		fit.MovedShare = new(m.prior.share())
	}
	return fit
}

// relink assigns and refits in turn. The noise and α still come from the rows in place
// alone, since matching shortens the others' residuals whether it is right or not.
func (m *Model) relink(ctx context.Context) (*Links, error) {
	perm := assign.Identity(len(m.inPlace))
	if m.hopeless() {
		return &Links{model: m, perm: perm, probability: m.inPlace}, nil
	}
	next := *m
	var seen [][]int
	for range maxRelinks {
		var err error
		perm, err = m.partition.Solve(ctx, next.scores())
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(seen, func(earlier []int) bool { return slices.Equal(earlier, perm) }) {
			break
		}
		seen = append(seen, perm)
		next.refit(rows.Link(m.y, perm))
		next.fitNoise(next.noise.weights(next.inPlace, next.squares))
		next.expect()
	}
	if links := next.assess(perm); links.confident {
		return links, nil
	}
	// A refit on doubtful links would flatter them, so the first model judges them.
	links := m.assess(perm)
	links.confident = false
	return links, nil
}

// hopeless asks half as much of a model that is told, so that being told never stops a repair
// that would have been tried.
func (m *Model) hopeless() bool {
	if m.told() {
		return m.repairable(sampledSuspects) < leastRepair/2
	}
	return m.repairable(sampledSuspects) < leastRepair
}

// refit takes rows of Y that stand beside their partners in X.
func (m *Model) refit(linked *mat.Dense) {
	m.fitted = leaveOneOut(lsq.Mul(m.x, m.design.Solve(linked, nil)), linked, m.leverages)
}

// scores are log posteriors, up to constants: −‖Yᵢ − Fⱼ‖²/2 in units of the noise, with
// log((1 − α)·s/α) more for staying in a part of s rows. Heavy tails forgive a row in place its residual.
func (m *Model) scores() assign.Scores {
	scores := assign.Scores{Left: m.noise.whiten(m.y), Right: m.noise.whiten(m.fitted)}
	if m.prior.uniform {
		return scores
	}
	scores.Sparse = make([]assign.Entry, 0, len(m.squares))
	logDensity := m.noise.logDensity()
	for _, part := range m.parts {
		bonus := max(0, m.prior.logOdds()+math.Log(float64(len(part))))
		for _, i := range part {
			forgiven := 0.0
			if m.inPlace[i] > 0.5 && m.noise.df > 0 {
				forgiven = max(0, m.squares[i]/2+logDensity(m.squares[i])-logDensity(0))
			}
			scores.Sparse = append(scores.Sparse, assign.Entry{Row: i, Col: i, Value: bonus + forgiven})
		}
	}
	return scores
}
