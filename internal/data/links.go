package data

import (
	"slices"

	"github.com/unshuffle/unshuffle/framework"
)

// LinkTasks are the ways in which a generator's links may depart from a permutation of all the rows.
var LinkTasks = []string{
	framework.Unmatched, framework.Surplus, framework.Foreign, framework.Repeated, framework.Columnwise,
}

// Links has one permutation that all the columns of Y share, or one for each column.
type Links [][]int

// NewLinks takes whichever of the two is given, and is nil for neither.
func NewLinks(shared []int, columns [][]int) Links {
	if shared != nil {
		return Links{shared}
	}
	return columns
}

// Column is the permutation of column k of Y.
func (l Links) Column(k int) []int { return l[k%len(l)] }

// Columns has a permutation for each of m columns.
func (l Links) Columns(m int) [][]int { return slices.Repeat(l, m/len(l)) }

// Moved counts the rows of Y that stand beside one of the n rows of X, and in some column belong to another.
func (l Links) Moved(n int) (count int) {
	for i := range n {
		moves := func(perm []int) bool { return i < len(perm) && perm[i] != i && perm[i] != framework.NoPartner }
		if slices.ContainsFunc(l, moves) {
			count++
		}
	}
	return count
}

// Tasks lists those that the links show, where X has n rows.
func (l Links) Tasks(n int) []string {
	shown := map[string]bool{framework.Columnwise: len(l) > 1}
	for _, perm := range l {
		shown[framework.Unmatched] = len(perm) < n
		shown[framework.Surplus] = len(perm) > n
		taken := map[int]bool{}
		for _, j := range perm {
			if j == framework.NoPartner {
				shown[framework.Foreign] = true
			} else if taken[j] {
				shown[framework.Repeated] = true
			}
			taken[j] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(LinkTasks), func(task string) bool { return !shown[task] })
}
