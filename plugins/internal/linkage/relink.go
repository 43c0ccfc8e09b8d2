package linkage

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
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

// proven reports whether so many rows are surely re-linked that no fault of the model could explain it.
func (l *Links) proven() bool {
	const fewest = 10
	return l != nil && l.confident && rows.Moved(l.perm) >= fewest
}

// Estimate is the answer with these links.
func (l *Links) Estimate() framework.Estimate {
	m := l.model
	fit := framework.Estimate{Iterations: m.rounds, Converged: m.converged, MovedShare: new(l.movedShare())}
	if l.confident || l.refitted {
		f := m.linkedFit(l.perm, m.linkWeights(l.perm))
		fit.Coefficients = m.withoutIntercept(f.b)
		if l.confident {
			fit.Inference = m.infer(f, nil)
		}
	} else {
		fit = m.weighted()
	}
	fit.Permutation, fit.LinkProbability, fit.InPlace = l.perm, l.probability, slices.Clone(m.inPlace)
	for i, probability := range l.probability {
		if l.perm[i] != i { // A row cannot be both in place and rightly linked elsewhere.
			fit.InPlace[i] = min(fit.InPlace[i], 1-probability)
		}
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
	matcher := m.partition.Matcher()
	for range maxRelinks {
		var err error
		perm, err = matcher.Solve(ctx, next.scores())
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(seen, func(earlier []int) bool { return slices.Equal(earlier, perm) }) {
			break
		}
		seen = append(seen, perm)
		next.refit(perm, next.linkWeights(perm))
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

// refit takes the links for true, as far as their weights say, which may be nil.
func (m *Model) refit(perm []int, weights []float64) {
	// With covariates each permutation is a design of its own, and no row is left out of the fit.
	if m.HasCovariates() {
		m.b = m.linkedFit(perm, weights).b
		m.fitted = lsq.Mul(m.x, m.b)
		return
	}
	design, leverages := m.design, m.leverages
	if weights != nil {
		design = lsq.FactorizeWeighted(m.x, rows.Link(mat.NewDense(len(perm), 1, weights), perm).RawMatrix().Data)
		leverages = design.Leverages()
	}
	linked := rows.Link(m.y, perm)
	m.b = design.Solve(linked, nil)
	m.fitted = leaveOneOut(lsq.Mul(m.x, m.b), linked, leverages)
}

// linkWeights leaves out the wild rows that no link explains, and is nil if there are none.
func (m *Model) linkWeights(perm []int) (weights []float64) {
	const unexplained = 100 // This squared residual, for each response, is beyond any noise.
	if m.wild == nil {
		return nil
	}
	responses, centres := m.sides()
	for _, i := range m.wild {
		gap := floats.Distance(responses.RawRowView(i), centres.RawRowView(perm[i]), 2)
		if m.inPlace[i] > 0.5 || gap*gap < unexplained*float64(m.noise.m) {
			continue
		}
		if weights == nil {
			weights = ones(len(perm))
		}
		weights[i] = leastWeight
	}
	return weights
}

// scores are log posteriors, up to constants: −‖Yᵢ − Fⱼ‖²/2 in units of the noise, with
// log((1 − α)·s/α) more for staying in a part of s rows. Noise that is not one even Gaussian may
// forgive a row in place its residual.
func (m *Model) scores() (scores assign.Scores) {
	scores.Left, scores.Right = m.sides()
	if m.prior.uniform {
		return scores
	}
	scores.Sparse = make([]assign.Entry, 0, len(m.squares))
	logOdds := m.prior.logOdds()
	logs := m.logDensities(m.noise, m.squares)
	peak := m.noise.logDensity()(0)
	for _, part := range m.parts {
		logSize := math.Log(float64(len(part)))
		for _, i := range part {
			bonus := max(0, logOdds(i)+logSize)
			if m.inPlace[i] > 0.5 && !m.plain() {
				bonus += max(0, m.squares[i]*m.spread.of(i)/2+logs[i]-peak)
			}
			scores.Sparse = append(scores.Sparse, assign.Entry{Row: i, Col: i, Value: bonus})
		}
	}
	return scores
}
