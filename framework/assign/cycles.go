package assign

import "math"

// undoIdleCycles puts back every cycle of perm whose gain over staying in place
// is no more than rounding the inputs could produce.
func (p *problem) undoIdleCycles(perm []int) {
	seen := make([]bool, p.n)
	left, right, a, b := p.left.given.RawRowView, p.right.given.RawRowView, p.left.scale, p.right.scale
	for first := range perm {
		if seen[first] || perm[first] == first {
			continue
		}
		var gain, slack float64
		origin := left(first)
		for i := first; !seen[i]; i = perm[i] {
			seen[i] = true
			j := perm[i]
			own, next, from, to := left(i), left(j), right(i), right(j)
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
		}
		if gain <= 4*0x1p-52*slack {
			for i := first; perm[i] != i; {
				perm[i], i = i, perm[i]
			}
		}
	}
}

// restoreTiedRows gives a row its own column back wherever the exchange costs nothing,
// as it does among copies of a row.
func (p *problem) restoreTiedRows(perm []int) {
	holder := make([]int, p.n)
	for i, j := range perm {
		holder[j] = i
	}
	left, right, a, b := p.left.given.RawRowView, p.right.given.RawRowView, p.left.scale, p.right.scale
	pending := Identity(p.n)
	for len(pending) > 0 {
		i := pending[len(pending)-1]
		j, k := perm[i], holder[i]
		if pending = pending[:len(pending)-1]; j == i {
			continue
		}
		gain, other, own, taken := p.sparseAt(i, i)-p.sparseAt(i, j)+(p.sparseAt(k, j)-p.sparseAt(k, i)), left(k), right(i), right(j)
		for c, v := range left(i) {
			gain += (a*v - a*other[c]) * (b*own[c] - b*taken[c])
		}
		if gain >= 0 {
			perm[i], holder[i], perm[k], holder[j] = i, i, j, k
			pending = append(pending, k, j)
		}
	}
}
