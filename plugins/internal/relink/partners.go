package relink

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unshuffle/unshuffle/plugins/internal/links"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
)

// These constants were set by trial.
const (
	// leastChance is where a partner stops being listed and joins the row's remainder.
	leastChance = 1e-5
	// A row that stays, and is in place with at least the probability sure, claims no other partner.
	sure = 0.99
	// outsideShare is the prior chance that a moved row's partner is not in the file.
	outsideShare = 1e-3
	// balancingRounds is the number of rounds of Sinkhorn's scaling.
	balancingRounds = 100
	// sampledSuspects is the number of moved rows by which repairs judges all.
	sampledSuspects = 100
)

// trace keeps a sum of chances above 0, and a share of it below 1, despite rounding.
const trace = 1e-12

// mostLogRatio keeps a ratio of densities finite.
const mostLogRatio = 500

// claim is a row's chances among the rows of X, its own included.
type claim struct {
	row       int
	partners  []int
	chances   []float64
	squares   []float64 // of the distances to the partners, in units of the noise
	remainder float64   // the chance of all the partners that are not listed
}

// assess gives the links their probabilities, and says whether they repair enough to refit on.
func assess(model links.Linear, perm []int) *Links {
	claims, room := claimsOf(model, perm)
	balance(claims, room)

	l := &Links{model: model, Perm: perm, Probability: slices.Clone(model.Right), explained: rows.Ones(len(perm))}
	squares := make([]float64, len(perm))
	for i := range squares {
		squares[i] = model.Square(i, i)
	}
	repaired := 0.0
	for _, c := range claims {
		squares[c.row] = floats.Dot(c.chances, c.squares) / (floats.Sum(c.chances) + trace)
		chance := c.chanceOf(perm[c.row])
		l.explained[c.row] = 0
		if chance > 0 {
			l.explained[c.row] = 1 - c.remainder
		}
		if perm[c.row] != c.row {
			l.Probability[c.row] = chance
			repaired += chance
		}
	}
	l.meanSquare = floats.Sum(squares) / float64(len(model.Points.RawMatrix().Data))
	wrong := max(float64(rows.Moved(perm)), floats.Sum(model.Prior.Wrong))
	// One row is forgiven, since a row or two in doubt cannot sway the refit.
	l.Confident = repaired >= convincing*wrong-1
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

// claimsOf returns those of the rows in doubt, and the room that they share in each row of X.
// A row that is not in doubt leaves only its small chance of having moved.
func claimsOf(model links.Linear, perm []int) (claims []claim, room []float64) {
	var doubted []int
	room = make([]float64, len(perm))
	for i, w := range model.Right {
		if perm[i] != i || w < sure {
			doubted = append(doubted, i)
			room[i] = 1
		} else {
			room[i] = 1 - w + leastChance
		}
	}
	eachPartner(model, doubted, func(all claim) {
		c := claim{row: all.row, remainder: all.remainder + trace}
		for t, chance := range all.chances {
			if all.partners[t] == c.row {
				chance = model.Right[c.row]
			}
			if chance >= leastChance {
				c.partners = append(c.partners, all.partners[t])
				c.chances = append(c.chances, chance)
				c.squares = append(c.squares, all.squares[t])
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
	for round := range balancingRounds {
		clear(demand)
		for _, c := range claims {
			for t, j := range c.partners {
				demand[j] += c.chances[t]
			}
		}
		if round > 0 && !overdrawn(demand, room) {
			return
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

func overdrawn(demand, room []float64) bool {
	const tolerance = 1e-7 // This is below the digits of any probability that is shown.
	for j, wanted := range demand {
		if wanted > room[j]+tolerance {
			return true
		}
	}
	return false
}

// repairs reports whether at least this share of the moved rows can expect their most probable partner to be
// the right one. It judges by a sample, and stops once the rest of that could not change the answer.
func repairs(model links.Linear, share float64, sample int) bool {
	order := rand.New(rand.NewPCG(model.Seed, 0)).Perm(model.Rows())
	suspects := slices.DeleteFunc(order, func(i int) bool { return model.Right[i] > 0.5 })
	suspects = suspects[:min(len(suspects), sample)]
	lacking := share * float64(len(suspects))
	for lacking > 0 && lacking <= float64(len(suspects)) {
		count := min(len(suspects), max(int(lacking)+1, batchRows))
		eachPartner(model, suspects[:count], func(all claim) { lacking -= floats.Max(all.chances) })
		suspects = suspects[count:]
	}
	return lacking <= 0
}

// eachPartner visits rows with the chance that each other row of their part is their partner:
// that they have moved, times the noise density, times the chance that it is free. The claim is
// valid only during the visit.
func eachPartner(model links.Linear, visited []int, visit func(claim)) {
	byPart := make([][]int, len(model.Parts))
	for _, i := range visited {
		byPart[model.PartOf(i)] = append(byPart[model.PartOf(i)], i)
	}
	logDensity := model.Noise.LogDensity()
	for part, own := range byPart {
		partners := model.Parts[part]
		if own == nil {
			continue
		}
		if len(partners) == 1 {
			outside := 1 - model.Right[own[0]] // A row that is alone can have no other partner in the file.
			visit(claim{row: own[0], partners: own, chances: []float64{0}, squares: []float64{0}, remainder: outside})
			continue
		}
		chances := make([]float64, len(partners))
		free := 0.0
		for _, j := range partners {
			free += 1 - model.Right[j] + trace
		}
		eachDistance(rows.Pick(model.Points, own), rows.Pick(model.Centres, partners), func(t int, squares []float64) {
			i := own[t]
			self, _ := slices.BinarySearch(partners, i)
			copy(chances, squares)
			chances[self] = math.Inf(1)
			nearest := floats.Min(chances)
			// The partner may not be in the file, and then even the nearest is none.
			outside := outsideShare * free * math.Exp(min(model.LogWrong[i]-logDensity(nearest), mostLogRatio))
			for k, j := range partners {
				chances[k] = model.Noise.Relative(chances[k], nearest) * (1 - model.Right[j] + trace)
			}
			perDensity := (1 - model.Right[i]) / ((floats.Sum(chances) + outside) * (1 + trace))
			floats.Scale(perDensity, chances)
			remainder := perDensity * outside
			visit(claim{row: i, partners: partners, chances: chances, squares: squares, remainder: remainder})
		})
	}
}
