package links

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
	"github.com/unshuffle/unshuffle/plugins/internal/whiten"
)

// Evidence is the log odds that some rows are rightly linked, against none being so. It must come from one
// model alone: several could each fit another chance few of the rows, and between them most.
func (f *Fit) Evidence() float64 {
	best := math.Inf(-1)
	for _, m := range f.models {
		if m.evidence > best {
			best = m.evidence
		}
	}
	return best
}

// weighEvidence charges for the share as the BIC would. The ratios leave each row out, so the rest is charged
// only as far as EM had a choice of rows: in full once it has dropped half.
func (m *model) weighEvidence() float64 {
	if m.starved() {
		return math.Inf(-1)
	}
	choice := min(2*m.prior.Share(), 1)
	return m.prior.Gain(m.ratios) - math.Log(float64(m.Rows())) - choice*choice*(m.selection()+m.misjudgedWrong())
}

// Starved reports whether the linear model has too few rows in place to leave any residual.
func (f *Fit) Starved() bool { return f.models[0].starved() }

// misjudgedWrong is how much better one Gaussian explains the rows than the model's wrong links do. A fit to a
// chance few rows implies a poor density for all the others, against which those few look good.
func (m *model) misjudgedWrong() float64 {
	marginal := m.marginal
	if m.response.z != m.Y {
		marginal = m.marginalOf(m.response)
	}
	return max(floats.Dot(marginal, m.unheaped)-floats.Dot(m.logWrongGivenCovariates(), m.unheaped), 0)
}

// selection is what EM gains from having its pick of the rows: p coefficients can be made to fit a few times
// p of any rows, which then confirm each other though each is left out. It is the Occam factor of the
// coefficients by Laplace's method, and that of the noise's shape by the BIC.
func (m *model) selection() float64 {
	r := m.response
	n, count := float64(m.Rows()), floats.Sum(m.right)
	p := float64(m.Full.Rank()) + r.freedom
	shape := float64(len(r.components) * (r.noise.m + 2))
	cost := shape / 2 * math.Log(n)
	signal := rows.Centred(r.centres)
	variances, _ := whiten.Eigen(lsq.Mul(signal.T(), signal))
	for _, variance := range variances {
		// Beforehand each coefficient has a p-th of the variance that the fit explains in a direction.
		cost += p / 2 * math.Log1p(count/p*max(variance, 0)/n)
	}
	return cost
}
