package links

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/plugins/internal/given"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
)

// leastRows, a fraction of one row, keeps a rate off 0 and 1, which EM could never leave.
const leastRows = 0.1

// status is what is known of a link before its responses are seen.
type status int8

const (
	open status = iota
	// A trusted row is right, and says nothing of the rate. An audited one is a draw from it.
	trusted
	auditedRight
	auditedWrong
)

// Prior is each link's chance of being wrong, before its responses are seen. It is a value, and what
// its slices hold never changes.
type Prior struct {
	status []status
	// untrusted counts the rows that the rate is about, and least and most bound their mean chance.
	untrusted, least, most float64
	// Wrong has each row's chance.
	Wrong []float64
	// scores is nil, or has the standardised terms of a logistic model with these slopes.
	scores *mat.Dense
	slopes []float64
	// Told means that the chances are given, and not learnt.
	Told bool
}

// NewPrior takes the trusted rows, the audit, the scores and the analyst's ceiling. A linker's
// probabilities count as one more score, since the file has yet to bear them out. So do sampling weights.
func NewPrior(d *given.Data) Prior {
	p := Prior{status: make([]status, d.Rows()), untrusted: float64(d.Rows())}
	for i, verdict := range d.Numbers(framework.Audit) {
		switch verdict {
		case 0:
			p.status[i] = auditedWrong
		case 1:
			p.status[i] = auditedRight
		}
	}
	for i, known := range d.Trusted() {
		if known {
			p.status[i] = trusted
			p.untrusted--
		}
	}
	p.least = leastRows / max(p.untrusted, 1)
	p.most = 1 - p.least
	if ceiling, told := d.Number(framework.MaxShare); told {
		p.most = p.rateOf(ceiling)
	}
	told := rows.Beside(d.Inputs[framework.LinkScores], d.Inputs[framework.Weights])
	p.setScores(rows.Beside(told, toldLogOdds(d, p.least), blockSizes(d)))
	return p.At(0.5)
}

// Share is the expected share of wrong links among all the rows.
func (p Prior) Share() float64 { return floats.Sum(p.Wrong) / float64(len(p.Wrong)) }

// Most is the largest share that the analyst allows.
func (p Prior) Most() float64 { return p.most * p.untrusted / float64(len(p.status)) }

// rateOf is the untrusted rows' mean chance that comes nearest to a share of all the rows.
func (p Prior) rateOf(share float64) float64 {
	return min(max(share*float64(len(p.status))/max(p.untrusted, 1), p.least), p.most)
}

// At has this share, as near as the bounds allow, and the same slopes.
func (p Prior) At(share float64) Prior {
	rate := p.rateOf(share)
	p.Wrong = make([]float64, len(p.status))
	if p.scores == nil {
		for i, s := range p.status {
			if s != trusted {
				p.Wrong[i] = rate
			}
		}
		return p
	}
	odds := lsq.Mul(p.scores, rows.Column(p.slopes)).RawMatrix().Data
	for i, logOdds := range odds {
		const farthest = 30 // Odds of e³⁰ are certainty.
		odds[i] = math.Exp(min(max(logOdds, -farthest), farthest))
		if p.status[i] == trusted {
			odds[i] = 0
		}
	}
	// The sum of the chances is concave in a common factor of the odds, so Newton's method rises to the root.
	const tolerance, mostSteps = 1e-9, 100
	wanted := rate * p.untrusted
	factor := wanted / floats.Sum(odds)
	for range mostSteps {
		var sum, slope float64
		for i, own := range odds {
			right := 1 / (1 + factor*own)
			p.Wrong[i] = factor * own * right
			sum += p.Wrong[i]
			slope += own * right * right
		}
		if wanted-sum < tolerance*wanted {
			break
		}
		factor += (wanted - sum) / slope
	}
	return p
}

// HeldAt learns only the slopes, and keeps to this share.
func (p Prior) HeldAt(share float64) Prior {
	rate := p.rateOf(share)
	p.least, p.most = rate, rate
	return p.At(share)
}

// Given has a linker's probabilities of being right, and learns nothing.
func (p Prior) Given(right []float64) Prior {
	p.Told, p.scores, p.slopes = true, nil, nil
	p.Wrong = make([]float64, len(right))
	for i, s := range p.status {
		if s != trusted {
			p.Wrong[i] = min(max(1-right[i], p.least), 1-p.least)
		}
	}
	return p
}

// Posterior is each link's probability of being right, given the ratio of its density if right to that if wrong.
func (p Prior) Posterior(ratios []float64) []float64 {
	right := make([]float64, len(ratios))
	for i, ratio := range ratios {
		switch p.status[i] {
		case open:
			own := (1 - p.Wrong[i]) * ratio
			right[i] = own / (own + p.Wrong[i])
		case trusted, auditedRight:
			right[i] = 1
		}
	}
	return right
}

// Gain is the log-likelihood, over that of responses that are unrelated to their rows.
func (p Prior) Gain(ratios []float64) (gain float64) {
	for _, likelihood := range p.likelihoods(ratios) {
		gain += math.Log(likelihood)
	}
	return gain
}

// likelihoods has each row's factor in that.
func (p Prior) likelihoods(ratios []float64) []float64 {
	likelihoods := make([]float64, len(ratios))
	for i, ratio := range ratios {
		if p.status[i] != auditedWrong {
			likelihoods[i] = (1 - p.Wrong[i]) * ratio
		}
		if p.status[i] != auditedRight {
			likelihoods[i] += p.Wrong[i]
		}
	}
	return likelihoods
}

// Fitted is the M step.
func (p Prior) Fitted(right []float64) Prior {
	if p.Told {
		return p
	}
	if p.scores != nil {
		p.slopes = p.nextSlopes(right)
	}
	return p.At(1 - floats.Sum(right)/float64(len(right)))
}

// Checked is Wrong, with 0 or 1 for the rows that an audit has settled.
func (p Prior) Checked() []float64 {
	wrong := slices.Clone(p.Wrong)
	for i, s := range p.status {
		switch s {
		case auditedRight:
			wrong[i] = 0
		case auditedWrong:
			wrong[i] = 1
		}
	}
	return wrong
}

// Untrusted is the share of the rows that may be wrong.
func (p Prior) Untrusted() float64 { return p.untrusted / float64(len(p.status)) }

// Exactly is At without the bounds, but for the one that the trusted rows set.
func (p Prior) Exactly(share float64) Prior {
	p.least, p.most = 0, 1-leastRows/max(p.untrusted, 1)
	return p.At(share)
}

// HasSlopes reports whether the chances are learnt from scores.
func (p Prior) HasSlopes() bool { return p.scores != nil }

// Flat has the same share without any learnt slopes.
func (p Prior) Flat() Prior {
	if !p.HasSlopes() {
		return p
	}
	p.scores, p.slopes = nil, nil
	return p.At(p.Share())
}

// Learnt reports whether the share is free to follow the file.
func (p Prior) Learnt() bool { return !p.Told && p.least < p.most }

// Capped reports whether the analyst's ceiling holds the share down.
func (p Prior) Capped() bool {
	return p.Learnt() && p.most < 1-p.least && p.Share() > (1-1e-6)*p.Most()
}
