package synth

import (
	"math/rand/v2"
	"slices"

	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/internal/data"
)

// freshChoices is how often rows are chosen anew before a choice that is one short is mended.
// Equal blocks never come near it.
const freshChoices = 100

// permutation keeps rows within their blocks, and trusted rows in place.
func permutation(rng *rand.Rand, cell data.Cell, side data.Side) []int {
	perm := assign.Identity(cell.N)
	partition := side.Partition()
	switch {
	case cell.Value(data.Shuffle) == data.Uniform:
		for _, rows := range chooseAny(rng, newChoice(partition, cell), side.Trusted()) {
			for from, to := range rng.Perm(len(rows)) {
				perm[rows[from]] = rows[to]
			}
		}
	case partition == nil:
		derange(rng, perm, rng.Perm(cell.N)[:cell.H])
	default:
		for _, rows := range chooseInCompany(rng, partition, cell) {
			derange(rng, perm, rows)
		}
	}
	return perm
}

// derange applies a uniform derangement to rows, by rejection.
func derange(rng *rand.Rand, perm, rows []int) {
	for fixed := len(rows) > 0; fixed; {
		fixed = false
		for from, to := range rng.Perm(len(rows)) {
			perm[rows[from]] = rows[to]
			fixed = fixed || from == to
		}
	}
}

// choice is the rows to move, by part, while they are being chosen.
type choice struct {
	parts, chosen [][]int
	partOf        []int
	taken         []bool
	wanted        int
}

func newChoice(partition *assign.Partition, cell data.Cell) *choice {
	parts := partition.Parts(cell.N)
	c := &choice{
		parts: parts, chosen: make([][]int, len(parts)),
		partOf: make([]int, cell.N), taken: make([]bool, cell.N), wanted: cell.H,
	}
	for part, rows := range parts {
		for _, row := range rows {
			c.partOf[row] = part
		}
	}
	return c
}

func (c *choice) take(row int) {
	c.chosen[c.partOf[row]] = append(c.chosen[c.partOf[row]], row)
	c.taken[row] = true
	c.wanted--
}

// chooseAny takes rows uniformly among those that are not trusted.
func chooseAny(rng *rand.Rand, c *choice, trusted []bool) [][]int {
	for _, row := range rng.Perm(len(c.taken)) {
		if c.wanted > 0 && (trusted == nil || !trusted[row]) {
			c.take(row)
		}
	}
	return c.chosen
}

// chooseInCompany leaves no chosen row alone in its part.
func chooseInCompany(rng *rand.Rand, partition *assign.Partition, cell data.Cell) [][]int {
	for attempt := 1; ; attempt++ {
		c := newChoice(partition, cell)
		c.takeWithPartners(rng)
		if c.wanted == 0 {
			return c.chosen
		}
		if attempt == freshChoices {
			c.takeOneMore(rng)
			return c.chosen
		}
	}
}

// takeWithPartners takes rows in random order. The first of a part brings a partner, since it
// cannot move alone. One last row may find no company.
func (c *choice) takeWithPartners(rng *rand.Rand) {
	for _, row := range rng.Perm(len(c.taken)) {
		rows := c.parts[c.partOf[row]]
		switch {
		case c.wanted == 0 || c.taken[row]:
		case len(c.chosen[c.partOf[row]]) > 0:
			c.take(row)
		case c.wanted >= 2 && len(rows) >= 2:
			position, _ := slices.BinarySearch(rows, row)
			c.take(row)
			c.take(rows[(position+1+rng.IntN(len(rows)-1))%len(rows)])
		}
	}
}

// takeOneMore is for a choice in which each part is whole or untouched. It gives up one row for two
// of another part, or else a pair for three.
func (c *choice) takeOneMore(rng *rand.Rand) {
	order := rng.Perm(len(c.parts))
	find := func(test func(part int) bool) int { return slices.IndexFunc(order, test) }
	givenUp := 1
	donor := find(func(part int) bool { return len(c.chosen[part]) > 2 })
	if donor < 0 {
		givenUp = 2
		donor = find(func(part int) bool { return len(c.chosen[part]) == 2 })
	}
	fresh := order[find(func(part int) bool { return len(c.chosen[part]) == 0 && len(c.parts[part]) > givenUp })]
	c.chosen[order[donor]] = c.chosen[order[donor]][givenUp:]
	for _, position := range rng.Perm(len(c.parts[fresh]))[:givenUp+1] {
		c.take(c.parts[fresh][position])
	}
}

// trust picks rows that are in place, first among those that Y still has. A larger count only adds
// to the rows of a smaller one.
func trust(rng *rand.Rand, perm []int, rowsOfY, count int) []bool {
	trusted := make([]bool, len(perm))
	order := rng.Perm(len(perm))
	for _, kept := range []bool{true, false} {
		for _, row := range order {
			if count > 0 && perm[row] == row && (row < rowsOfY) == kept {
				trusted[row] = true
				count--
			}
		}
	}
	return trusted
}
