package links

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
)

const (
	// leastWeight keeps a design's rank, and is too small to bias a noiseless fit.
	leastWeight = 1e-14
	// The leverages, the tails and the density of wrong links are revised only in one round of so many.
	revisionPeriod = 3
	// tolerance is a change from one round to the next that no longer matters.
	tolerance = 0.02
	// mostLogRatio is certainty, and leaves room to multiply ratios.
	mostLogRatio = 200
)

// model is a working model with its own EM. It gives each row a ratio: the density of its responses
// given its own predictors, over their mean density given those of the other rows in its block.
// A copy can go its own way.
type model struct {
	*File
	response regression
	// covariates, unless nil, predicts what stays with Y from what moves. A wrong link breaks that relation too.
	covariates *regression
	heaps      []heap
	// masses has each row's chance of lying on no heap.
	masses []float64
	// logWrong is the log density of each row that is on no heap, were it wrongly linked.
	logWrong []float64

	prior         Prior
	ratios, right []float64
	rounds        int
	// change is that of the last round.
	change float64
	// evidence is that against chance, once EM has ended.
	evidence float64
}

// newModel takes every row but the wild ones for right, so that its first step is least squares.
func (f *File) newModel(response regression, share float64) *model {
	m := &model{File: f, response: response, prior: f.prior.At(share)}
	m.right, m.masses = rows.Ones(f.Rows()), rows.Ones(f.Rows())
	for _, i := range f.wild {
		m.right[i] = 0
	}
	return m
}

// loosen makes the model fit for real data: heavy tails, uneven noise, heaps, and a density of wrong
// links that follows the fit.
func (m *model) loosen() *model {
	m.response.flexible, m.response.rotated = true, true
	m.heaps = m.File.heaps
	if m.File.covariates != nil {
		m.covariates = new(*m.File.covariates)
	}
	return m
}

// iterate runs EM until the probabilities and the noise hardly move. A flexible model must show that in a revision.
func (m *model) iterate(ctx context.Context, mostRounds int) error {
	for round := 0; round < mostRounds && (round == 0 || !m.starved()); round++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		before, volume := m.right, m.response.noise.LogVolume
		revise := round%revisionPeriod == 0
		m.step(revise)
		scaleChange := math.Abs(m.response.noise.LogVolume-volume) / float64(m.response.noise.m)
		m.change = max(change(before, m.right), scaleChange)
		if m.change < tolerance && (revise || !m.response.flexible) {
			break
		}
	}
	m.evidence = m.weighEvidence()
	return nil
}

// change is the mean change of some probabilities, in units of 1/√n. That is about how far chance moves their mean.
func change(before, after []float64) float64 {
	return floats.Distance(before, after, 1) / math.Sqrt(float64(len(after)))
}

// starved reports whether the rows that are right are too few to leave any residual.
func (m *model) starved() bool { return floats.Sum(m.right) < float64(m.Full.Rank())+0.5 }

// step is one round of EM. A revision also updates what is costly and changes slowly.
func (m *model) step(revise bool) {
	m.rounds++
	flexible := m.response.flexible
	if flexible && revise && m.ratios != nil && len(m.response.components) == 1 {
		m.chooseTails()
	}
	if m.covariates != nil {
		m.covariates = new(m.covariates.stepped(atLeastSome(m.right), revise))
	}
	m.ratios = nil
	m.response.forget()
	m.response = m.response.stepped(m.weights(), revise)
	if flexible && revise {
		m.stepHeaps()
		m.logWrong = m.impliedDensity()
	}
	m.ratios = m.ratiosWith(assign.Identity(m.Rows()))
	steps := 1
	if flexible {
		steps = 4 // These are cheap beside the rest, and the share is what converges slowly.
	}
	for range steps {
		m.right = m.prior.Posterior(m.ratios)
		m.prior = m.prior.Fitted(m.right)
	}
}

// weights are the rows' in the regression, which takes no row that the model puts on a heap.
func (m *model) weights() []float64 {
	if m.heaps == nil {
		return atLeastSome(m.right)
	}
	return atLeastSome(floats.MulTo(make([]float64, m.Rows()), m.right, m.unheaped))
}

func atLeastSome(right []float64) []float64 {
	weights := make([]float64, len(right))
	for i, w := range right {
		weights[i] = max(w, leastWeight)
	}
	return weights
}

// ratiosWith has each row's ratio, were its predictors those of its partner.
func (m *model) ratiosWith(partners []int) []float64 {
	ratios := make([]float64, m.Rows())
	ofResponse := m.response.logDensity()
	var ofCovariates func(i, j int) float64
	if m.covariates != nil {
		ofCovariates = m.covariates.logDensity()
	}
	for i, j := range partners {
		logRatio := ofResponse(i, j) - m.logWrong[i]
		if ofCovariates != nil {
			logRatio += ofCovariates(i, j)
		}
		ratios[i] = m.masses[j] * ratioOf(logRatio)
		if m.response.unknown[j] || math.IsNaN(logRatio) {
			ratios[i] = 1
		}
	}
	// Under heavy tails a wild value is as likely from any row, so its own row must predict it clearly.
	for _, i := range m.wild {
		if ratios[i] < float64(len(ratios)) {
			ratios[i] = ratioOf(-mostLogRatio)
		}
	}
	for _, h := range m.heaps {
		chances := rows.Column(h.chances())
		means := rows.Less(chances, rows.Deviations(chances, m.Blocks))
		for i, has := range h.has {
			if has == 1 {
				ratios[i] = chances.At(partners[i], 0) / means.At(i, 0)
			}
		}
	}
	return ratios
}
