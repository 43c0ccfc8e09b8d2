package assign

import "math"

// roundingUlps is how many units in the last place an input may be off by, for a gain
// to count as rounding. It is a small margin over one, not a derived bound.
const roundingUlps = 4

// settleTies leaves rows in place wherever moving them gains nothing. Square scores must be those loaded.
func (p *problem) settleTies(scores Scores, perm []int) {
	whole := perm
	if n := scores.Right.RawMatrix().Rows; len(perm) < n {
		p.load(scores.padded())
		whole = closeChains(perm, n)
	} else if p.merged.of != nil || p.transposed || p.hasTree() {
		p.load(scores)
	}
	p.restoreTiedRows(whole)
	p.undoIdleCycles(whole)
	copy(perm, whole)
}

// closeChains extends perm to a permutation of n rows. A chain of moves that vacates one
// column and ends in a spare one becomes a cycle of its own, and so is judged on its own.
func closeChains(perm []int, n int) []int {
	whole := Identity(n)
	copy(whole, perm)
	taken := make([]bool, n)
	for _, j := range perm {
		taken[j] = true
	}
	for first := range perm {
		if taken[first] {
			continue
		}
		end := first
		for end < len(perm) {
			end = perm[end]
		}
		whole[end] = first
	}
	return whole
}

// undoIdleCycles puts back every cycle of perm whose gain over staying in place
// is no more than rounding the inputs could produce.
func (p *problem) undoIdleCycles(perm []int) {
	seen := make([]bool, p.n)
	for first := range perm {
		if seen[first] || perm[first] == first {
			continue
		}
		for i := first; !seen[i]; i = perm[i] {
			seen[i] = true
		}
		if p.idleCycle(perm, first) {
			putBack(perm, first)
		}
	}
}

// idleCycle reports whether the cycle through the first row gains only rounding error.
func (p *problem) idleCycle(perm []int, first int) bool {
	left, right := p.left.given.RawRowView, p.right.given.RawRowView
	a, b := p.left.scale, p.right.scale
	origin := left(first)
	var gain, slack float64
	for i := first; ; i = perm[i] {
		j := perm[i]
		own, next := left(i), left(j)
		from, to := right(i), right(j)
		for c := range own {
			// The steps of a cycle sum to zero, so measuring from its first
			// row changes nothing except that less cancels.
			step := b*to[c] - b*from[c]
			gain += (a*own[c] - a*origin[c]) * step
			slack += math.Abs(a*own[c]*step) + math.Abs(b*to[c]*(a*next[c]-a*own[c]))
		}
		moved, stayed := p.sparseAt(i, j), p.sparseAt(i, i)
		gain += moved - stayed
		slack += math.Abs(moved) + math.Abs(stayed)
		if j == first {
			return gain <= roundingUlps*0x1p-52*slack
		}
	}
}

// putBack returns the first row to its own column, and likewise each row whose column it held.
func putBack(perm []int, first int) {
	for i := first; perm[i] != i; {
		held := perm[i]
		perm[i] = i
		if held == first {
			return
		}
		i = held
	}
}

// restoreTiedRows gives a row its own column back wherever the exchange costs nothing,
// as it does among copies of a row.
func (p *problem) restoreTiedRows(perm []int) {
	holder := inverse(perm)
	pending := Identity(p.n)
	for len(pending) > 0 {
		i := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		j := perm[i]
		if j == i {
			continue
		}
		k := holder[i]
		if p.exchangeGain(i, j, k) >= 0 {
			perm[i], holder[i] = i, i
			perm[k], holder[j] = j, k
			pending = append(pending, k, j)
		}
	}
}

// exchangeGain is the gain if row i takes its own column from row k, and gives it column j.
func (p *problem) exchangeGain(i, j, k int) float64 {
	a, b := p.left.scale, p.right.scale
	other := p.left.given.RawRowView(k)
	own, taken := p.right.given.RawRowView(i), p.right.given.RawRowView(j)
	gain := p.sparseAt(i, i) - p.sparseAt(i, j) + (p.sparseAt(k, j) - p.sparseAt(k, i))
	for c, v := range p.left.given.RawRowView(i) {
		gain += (a*v - a*other[c]) * (b*own[c] - b*taken[c])
	}
	return gain
}
