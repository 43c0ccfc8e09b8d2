package host

import (
	"errors"
	"fmt"
	"slices"

	"github.com/unshuffle/unshuffle/framework"
)

// linkRules says which links are valid between a Y of rows×m and the n rows of X. Each of the
// tasks lifts one rule.
type linkRules struct {
	rows, n, m int
	tasks      []string
}

func (r linkRules) allow(task string) bool { return slices.Contains(r.tasks, task) }

// check takes a permutation that the columns share, one for each column, or neither.
func (r linkRules) check(shared []int, columns [][]int) error {
	switch {
	case columns == nil:
		return r.checkPermutation(shared)
	case shared != nil:
		return errors.New("there is both a permutation and one for each column; give one of the two")
	case !r.allow(framework.Columnwise):
		return fmt.Errorf("the permutation has %d columns; return one row of X for each row of Y, not a matrix, "+
			"which is for the task %q of a study", len(columns), framework.Columnwise)
	case len(columns) != r.m:
		return fmt.Errorf("there are %d permutations for the %d columns of Y", len(columns), r.m)
	}
	for k, perm := range columns {
		if err := r.checkPermutation(perm); err != nil {
			return fmt.Errorf("in column %d (counting from 0), %w", k, err)
		}
	}
	return nil
}

func (r linkRules) checkPermutation(perm []int) error {
	if perm == nil {
		return nil
	}
	if len(perm) != r.rows {
		return fmt.Errorf("the permutation has %d entries for %d rows", len(perm), r.rows)
	}
	foreign, repeated := r.allow(framework.Foreign), r.allow(framework.Repeated)
	if lowest := slices.Min(perm); (lowest == 1 || lowest == -1 && !foreign) && slices.Max(perm) == lowest+r.n-1 {
		return errors.New("the permutation's indices are off by one: Go and Python count rows from 0, " +
			"and R from 1, as does Octave")
	}
	taken := make([]bool, r.n)
	for _, j := range perm {
		if foreign && j == framework.NoPartner {
			continue
		}
		if j < 0 || j >= r.n {
			return fmt.Errorf("the permutation points to row %d, outside 0 to %d (counting from 0)", j, r.n-1)
		}
		if taken[j] && !repeated {
			return fmt.Errorf("not a permutation: row %d of X (counting from 0) is used twice", j)
		}
		taken[j] = true
	}
	return nil
}
