// Package evidence tells a fit from one that chance would give. Data and a fit go in, and out comes
// minus the log of a bound on the chance of so good a fit, were Y Gaussian and unrelated to X.
//
// The statistic is Wilks's Λ: the determinant of the residuals' covariance over that of Y's.
// Start at [OfLinks].
package evidence

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/combin"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
	"github.com/unshuffle/unshuffle/plugins/internal/whiten"
)

// Convincing is the evidence of a fit that chance gives once in a thousand.
const Convincing = 6.9

const (
	// leastShare is the unexplained share of a direction below which all is rounding.
	leastShare = 1e-24
	// usualShare of Gaussian rows are short enough to count in full.
	usualShare = 0.99
	// margin allows for responses that are not Gaussian, which a wrong B can fit better. It was set by trial.
	margin = 1.2
)

// OfLinks allows for the choice among all permutations within the parts. A wrong B cannot pass,
// but nor can a right one whose links are mostly in doubt.
func OfLinks(x, y *mat.Dense, design *lsq.Design, parts [][]int, perm []int) float64 {
	freedom := len(perm) - len(parts)
	u := directions(rows.Deviations(y, parts), freedom, design.Rank())
	if u == nil {
		return math.Inf(-1)
	}
	// The fit uses the parts' means too, so u is first written in terms of Y's own columns.
	combination := lsq.Factorize(rows.Deviations(y, parts)).Solve(u, nil)
	linked := rows.Link(lsq.Mul(y, combination), perm)
	linked.Sub(linked, lsq.Mul(x, design.Solve(linked, nil)))
	residuals := rows.Pick(rows.Deviations(linked, parts), perm)
	return surprise(winsorised(u, residuals), freedom, design.Rank()) - margin*LogChoices(parts)
}

// winsorised pulls in the rows of u that are too long for a Gaussian, with their residuals, since any B
// can be made to fit a few of those. It returns the residuals in units of the u that is left.
func winsorised(u, residuals *mat.Dense) *mat.Dense {
	squares := rows.SquaredLengths(u)
	// A row that is alone in its part has no length, and says nothing of the others'.
	sorted := slices.DeleteFunc(slices.Sorted(slices.Values(squares)), func(square float64) bool { return square == 0 })
	gaussian := distuv.ChiSquared{K: float64(u.RawMatrix().Cols)}
	longest := sorted[len(sorted)/2] * gaussian.Quantile(usualShare) / gaussian.Quantile(0.5)
	for i, square := range squares {
		if square > longest {
			floats.Scale(math.Sqrt(longest/square), u.RawRowView(i))
			floats.Scale(math.Sqrt(longest/square), residuals.RawRowView(i))
		}
	}
	return lsq.Mul(residuals, lsq.Factorize(u).Solve(whiten.All(u), nil))
}

// OfSome is OfLinks where some rows of X or of Y have no partner. It also allows for the choice of the others.
func OfSome(x, y *mat.Dense, parts [][]int, perm []int) float64 {
	own, partners := rows.Pairs(perm)
	var linked [][]int
	var choices float64
	for t, part := range rows.Before(parts, len(perm)) {
		var places []int
		for _, i := range part {
			if place, paired := slices.BinarySearch(own, i); paired {
				places = append(places, place)
			}
		}
		for _, among := range []int{len(parts[t]), len(part)} {
			choices += combin.LogGeneralizedBinomial(float64(among), float64(len(places)))
		}
		if places != nil {
			linked = append(linked, places)
		}
	}
	x = rows.Pick(x, partners)
	return OfLinks(x, rows.Pick(y, own), lsq.Factorize(x), linked, assign.Identity(len(own))) - margin*choices
}

// OfStaying is what links gain over OfLinks by keeping rows in place, since fewer permutations do that.
func OfStaying(parts [][]int, perm []int) float64 {
	parts = rows.Before(parts, len(perm))
	var moved, orders float64
	for _, part := range parts {
		own := 0.0
		for _, i := range part {
			if perm[i] != i {
				own++
			}
		}
		moved, orders = moved+own, orders+logGamma(own+1)
	}
	// Each number of moved rows is as likely as any other. Even a lone row can move, if its partner has no response.
	movable := max(float64(rows.Movable(parts)), moved)
	choices := math.Log(movable+1) + combin.LogGeneralizedBinomial(movable, moved) + orders
	return margin * max(LogChoices(parts)-choices, 0)
}

// OfRegression is for rows that are linked as they stand.
func OfRegression(x, y *mat.Dense) float64 {
	design := lsq.Factorize(x)
	freedom := y.RawMatrix().Rows
	u := directions(y, freedom, design.Rank())
	if u == nil {
		return math.Inf(-1)
	}
	u.Sub(u, lsq.Mul(x, design.Solve(u, nil)))
	return surprise(u, freedom, design.Rank())
}

// LogChoices is the log of the number of permutations within the parts.
func LogChoices(parts [][]int) (total float64) {
	for _, part := range parts {
		total += logGamma(float64(len(part) + 1))
	}
	return total
}

// directions whitens those of y that p predictors could explain, and that the rows can test.
func directions(y *mat.Dense, freedom, p int) *mat.Dense {
	most := min(p, (freedom-p+1)/2)
	if most < 1 {
		return nil
	}
	return whiten.Top(y, most)
}

// surprise takes the residuals of whitened responses. By chance Λ is a product of beta variables,
// and Chernoff's bound on its tail is P(Λ ≤ λ) ≤ λᵗ·E Λ⁻ᵗ for any t.
func surprise(residuals *mat.Dense, freedom, p int) float64 {
	n, k := residuals.Dims()
	shares, _ := whiten.Eigen(lsq.Mul(residuals.T(), residuals))
	if shares == nil {
		return math.Inf(-1)
	}
	logLambda := 0.0
	for _, share := range shares {
		logLambda += math.Log(max(share/float64(n), 0x1p-50*shares[k-1]/float64(n), leastShare))
	}
	const steps = 64
	half := float64(p) / 2
	limit := float64(freedom-p-k+1) / 2
	best := 0.0
	for step := 1; step < steps; step++ {
		// The steps crowd towards the limit, near which the best t lies for a good fit.
		t := limit * (1 - math.Pow(1-float64(step)/steps, 3))
		bound := t * logLambda
		for i := range k {
			a := float64(freedom-p-i) / 2
			bound += logGamma(a-t) - logGamma(a) + logGamma(a+half) - logGamma(a+half-t)
		}
		best = max(best, -bound)
	}
	return best
}

func logGamma(v float64) float64 {
	log, _ := math.Lgamma(v)
	return log
}
