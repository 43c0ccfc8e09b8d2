package linkage

import "math"

const (
	// leastRows, a fraction of one row, keeps α off 0 and 1, which EM could never leave. It was set by trial.
	leastRows = 0.1
	// Beyond certainLogOdds the lesser probability, e⁻⁴⁰, is lost in rounding beside 1.
	certainLogOdds = 40
	// largestProduct can still be doubled without overflow.
	largestProduct = 1e300
)

// prior says how likely a row is to have moved, before its response is seen.
type prior struct {
	// fixed marks the rows that cannot move: trusted ones, and those alone in their block.
	fixed []bool
	// open counts the others, and alpha is the share of them that have moved.
	open, alpha float64
	// uniform means that staying is no likelier than any one move.
	uniform bool
}

func newPrior(parts [][]int, n int) prior {
	p := prior{fixed: make([]bool, n), open: float64(n), alpha: 0.5}
	for _, part := range parts {
		if len(part) == 1 {
			p.fixed[part[0]] = true
			p.open--
		}
	}
	return p
}

// share is that of all the rows.
func (p prior) share() float64 { return p.alpha * (p.open / float64(len(p.fixed))) }

// expecting is the prior under which so many rows have moved.
func (p prior) expecting(moved float64) prior {
	open := max(p.open, 1)
	p.alpha = min(max(moved/open, leastRows/open), 1-leastRows/open)
	return p
}

// logOdds are those of staying.
func (p prior) logOdds() float64 { return math.Log((1 - p.alpha) / p.alpha) }

// posterior fills in each row's probability of being in place. It returns the next prior,
// and the log-likelihood over that of every row having moved.
func (p prior) posterior(inPlace, squares, movedLogs []float64, noise noise) (next prior, gain float64) {
	before := p.logOdds()
	logDensity := noise.logDensity()
	moved := 0.0
	// Each row gains log(1 + odds). Multiplying the terms up saves a logarithm for each.
	product := 1.0
	for i, square := range squares {
		logRatio := logDensity(square) - movedLogs[i]
		if p.fixed[i] {
			inPlace[i] = 1
			gain += logRatio
			continue
		}
		logOdds := before + logRatio
		// The odds of the less likely case cannot overflow.
		small := 0.0
		if math.Abs(logOdds) < certainLogOdds {
			small = math.Exp(-math.Abs(logOdds))
		}
		inPlace[i] = 1 / (1 + small)
		if logOdds < 0 {
			inPlace[i] *= small
		} else {
			gain += logOdds
		}
		moved += 1 - inPlace[i]
		product *= 1 + small
		if product > largestProduct {
			gain += math.Log(product)
			product = 1
		}
	}
	gain += math.Log(product)
	gain += p.open * math.Log(p.alpha)
	return p.expecting(moved), gain
}
