package assign

import "math"

// undoIdleCycles puts back every cycle of perm whose gain over staying in place
// is no more than rounding the inputs could produce.
func (p *problem) undoIdleCycles(perm []int) {
	seen := make([]bool, p.n)
	for first := range perm {
		if seen[first] || perm[first] == first {
			continue
		}
		var gain, slack float64
		origin := p.leftRow(first)
		for i := first; !seen[i]; i = perm[i] {
			seen[i] = true
			j := perm[i]
			left, nextLeft, from, to := p.leftRow(i), p.leftRow(j), p.rightRow(i), p.rightRow(j)
			for c := range left {
				// The steps of a cycle sum to zero, so measuring from its first
				// row changes nothing except that less cancels.
				step := to[c] - from[c]
				gain += (left[c] - origin[c]) * step
				slack += math.Abs(left[c]*step) + math.Abs(to[c]*(nextLeft[c]-left[c]))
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
