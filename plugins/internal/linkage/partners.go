package mixture

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// These constants were set by trial.
const (
	// leastChance is where a partner stops being listed and joins the row's remainder.
	leastChance = 1e-5
	// A row that stays, and is in place with at least the probability sure, claims no other partner.
	sure = 0.99
	// balancingRounds is the number of rounds of Sinkhorn's scaling.
	balancingRounds = 100
	// sampledSuspects is the number of moved rows by which repairable judges all.
	sampledSuspects = 100
)

const (
	// trace keeps a sum of chances above 0, and a share of it below 1, despite rounding.
	trace = 1e-12
	// A partner farther than the nearest by farSquare has e⁻⁵⁰ of its Gaussian density, which is nothing.
	farSquare = 100
)

// claim is a row's chances among the rows of X, its own included.
type claim struct {
	row       int
	partners  []int
	chances   []float64
	remainder float64 // the chance of all the partners that are not listed
}

// assess gives the links their probabilities, and says whether they repair enough to refit on.
func (m *model) assess(perm []int) links {
	claims, room := m.claims(perm)
	balance(claims, room)

	l := links{perm: perm, probability: slices.Clone(m.inPlace)}
	repaired := 0.0
	for _, c := range claims {
		if perm[c.row] == c.row {
			continue
		}
		l.probability[c.row] = c.chanceOf(perm[c.row])
		repaired += l.probability[c.row]
	}
	// One row is forgiven, since a row or two in doubt cannot sway the refit.
	l.confident = repaired >= convincing*float64(len(perm))*max(l.movedShare(), m.alpha)-1
	return l
}

// chanceOf is 0 for a partner that is not listed.
func (c claim) chanceOf(partner int) float64 {
	t := slices.Index(c.partners, partner)
	if t < 0 {
		return 0
	}
	return min(c.chances[t], 1)
}

// claims returns those of the rows in doubt, and the room that they share in each row of X.
// A row that is not in doubt leaves only its small chance of having moved.
func (m *model) claims(perm []int) (claims []claim, room []float64) {
	var doubted []int
	room = make([]float64, len(perm))
	for i, w := range m.inPlace {
		if perm[i] != i || w < sure {
			doubted = append(doubted, i)
			room[i] = 1
		} else {
			room[i] = 1 - w + leastChance
		}
	}
	m.eachPartner(doubted, func(i int, chances []float64) {
		c := claim{row: i, remainder: trace}
		chances[i] = m.inPlace[i]
		for j, chance := range chances {
			if chance >= leastChance {
				c.partners = append(c.partners, j)
				c.chances = append(c.chances, chance)
			} else {
				c.remainder += chance
			}
		}
		claims = append(claims, c)
	})
	return claims, room
}

// balance discounts the partners that several rows claim, by Sinkhorn's scaling. The
// result still errs towards doubt.
func balance(claims []claim, room []float64) {
	demand := make([]float64, len(room))
	for range balancingRounds {
		clear(demand)
		for _, c := range claims {
			for t, j := range c.partners {
				demand[j] += c.chances[t]
			}
		}
		for k := range claims {
			c := &claims[k]
			for t, j := range c.partners {
				c.chances[t] *= room[j] / max(demand[j], room[j])
			}
			total := floats.Sum(c.chances) + c.remainder
			floats.Scale(1/total, c.chances)
			c.remainder /= total
		}
	}
}

// repairable estimates, from a sample, the share of moved rows whose most probable
// partner is the right one.
func (m *model) repairable() float64 {
	suspects := slices.DeleteFunc(slices.Clone(m.moved.order), func(i int) bool { return m.inPlace[i] > 0.5 })
	if len(suspects) == 0 {
		return 1
	}
	suspects = suspects[:min(len(suspects), sampledSuspects)]
	total := 0.0
	m.eachPartner(suspects, func(_ int, chances []float64) { total += floats.Max(chances) })
	return total / float64(len(suspects))
}

// eachPartner visits rows with the chance that each other row of X is their partner:
// that they have moved, times the noise density, times the chance that it is free.
func (m *model) eachPartner(rows []int, visit func(i int, chances []float64)) {
	if len(rows) == 0 {
		return
	}
	df := float64(m.noise.df)
	responses := m.noise.whiten(pick(m.y, rows))
	centres := m.noise.whiten(m.fitted)
	eachDistance(responses, centres, func(t int, squares []float64) {
		i := rows[t]
		squares[i] = math.Inf(1)
		// Densities are taken relative to the nearest partner's, so that they cannot all vanish.
		nearest := floats.Min(squares)
		chances := squares // Each chance overwrites its distance.
		total := 0.0
		for j, square := range squares {
			density := 0.0
			if df > 0 {
				density = halfPower((df+nearest)/(df+square), m.noise.df+m.noise.m)
			} else if square < nearest+farSquare {
				density = math.Exp((nearest - square) / 2)
			}
			chances[j] = density * (1 - m.inPlace[j] + trace)
			total += chances[j]
		}
		floats.Scale((1-m.inPlace[i])/(total*(1+trace)), chances)
		visit(i, chances)
	})
}
