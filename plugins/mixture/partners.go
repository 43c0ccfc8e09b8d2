package mixture

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	// leastChance is where a partner stops being listed and joins the row's remainder.
	leastChance     = 1e-5
	balancingRounds = 100
)

// claim is a row's chances among the rows of X, its own included.
type claim struct {
	row       int
	partners  []int
	chances   []float64
	remainder float64
}

// assess gives the links their probabilities.
func (m *model) assess(perm []int) links {
	var doubted []int
	room := make([]float64, len(perm))
	for i, w := range m.inPlace {
		if room[i] = 1 - w + leastChance; perm[i] != i || w < 0.99 {
			doubted, room[i] = append(doubted, i), 1
		}
	}
	var claims []claim
	m.eachPartner(doubted, func(i int, chances []float64) {
		c := claim{row: i, remainder: 1e-12}
		chances[i] = m.inPlace[i]
		for j, chance := range chances {
			if chance >= leastChance {
				c.partners, c.chances = append(c.partners, j), append(c.chances, chance)
			} else {
				c.remainder += chance
			}
		}
		claims = append(claims, c)
	})
	balance(claims, room)

	l, repaired := links{perm: perm, probability: slices.Clone(m.inPlace)}, 0.0
	for _, c := range claims {
		if perm[c.row] == c.row {
			continue
		}
		l.probability[c.row] = 0
		if t := slices.Index(c.partners, perm[c.row]); t >= 0 {
			l.probability[c.row] = min(c.chances[t], 1)
		}
		repaired += l.probability[c.row]
	}
	// A row or two in doubt cannot sway the refit.
	l.confident = repaired >= convincing*float64(len(perm))*max(l.movedShare(), m.alpha)-1
	return l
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
	suspects, total := suspects[:min(len(suspects), 100)], 0.0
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
	eachDistance(m.noise.whiten(pick(m.y, rows)), m.noise.whiten(m.fitted), func(t int, squares []float64) {
		i, total := rows[t], 0.0
		squares[i] = math.Inf(1)
		nearest := floats.Min(squares)
		for j, square := range squares {
			density := 0.0
			if df > 0 {
				density = halfPower((df+nearest)/(df+square), m.noise.df+m.noise.m)
			} else if square < nearest+100 {
				density = math.Exp((nearest - square) / 2)
			}
			squares[j] = density * (1 - m.inPlace[j] + 1e-12)
			total += squares[j]
		}
		floats.Scale((1-m.inPlace[i])/(total*(1+1e-12)), squares)
		visit(i, squares)
	})
}
