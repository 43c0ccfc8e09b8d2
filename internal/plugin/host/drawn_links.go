package host

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/suggest"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// fewestForDirection is the number of moved rows from which an inverse cannot fit twice as well by chance.
const fewestForDirection = 20

// readLinks adds a response's links and tasks to a draw whose X and Y are checked.
func readLinks(r *wire.GenerateResponse, drawn *data.Generated) error {
	for _, task := range r.Tasks {
		if !slices.Contains(data.LinkTasks, task) {
			return fmt.Errorf("it names an %w", suggest.Unknown("task", task, data.LinkTasks))
		}
	}
	for _, task := range data.LinkTasks {
		if slices.Contains(r.Tasks, task) {
			drawn.Tasks = append(drawn.Tasks, task)
		}
	}
	drawn.Permutation = r.Permutation.Ints()
	drawn.ColumnPermutations = wire.Permutations(r.ColumnPermutations)
	if err := checkDrawnLinks(*drawn); err != nil {
		return err
	}
	if slices.Contains(drawn.Tasks, framework.Columnwise) {
		drawn.ColumnPermutations = drawn.Links().Columns(drawn.Y.RawMatrix().Cols)
		drawn.Permutation = nil
	}
	return nil
}

// checkDrawnLinks allows only the tasks that the draw names, since any other may be a mistake.
func checkDrawnLinks(drawn data.Generated) error {
	n := drawn.X.RawMatrix().Rows
	rows, m := drawn.Y.Dims()
	switch {
	case drawn.Links() != nil:
	case rows != n:
		return fmt.Errorf("its Y is %d×%d, and must be n×m = %d×%[2]d unless it returns a permutation too", rows, m, n)
	case drawn.Tasks != nil:
		return errors.New("it names tasks, so it must return the links too, as its permutation")
	}
	err := linkRules{rows, n, m, data.LinkTasks}.check(drawn.Permutation, drawn.ColumnPermutations)
	if err != nil {
		return err
	}
	rules := linkRules{rows, n, m, drawn.Tasks}
	unnamed := slices.DeleteFunc(drawn.Links().Tasks(n), rules.allow)
	err = rules.check(drawn.Permutation, drawn.ColumnPermutations)
	if len(unnamed) == 0 {
		return err
	}
	if err == nil {
		err = fmt.Errorf("its Y has %d rows, and X has %d", rows, n)
	}
	return fmt.Errorf(`%w; if that is meant, return "%s" under tasks`, err, strings.Join(unnamed, `" and "`))
}

// checkLinksKeepTo holds the true links to what the side information says of them.
func checkLinksKeepTo(drawn data.Generated) error {
	if slices.Contains(drawn.Tasks, framework.Surplus) && drawn.Names() != "" {
		return errors.New("side information is for the rows that stand beside those of X, " +
			"so it cannot go with a Y that is longer")
	}
	trusted := drawn.Trusted()
	for _, perm := range drawn.Links() {
		if breach := drawn.Breach(perm); breach != "" {
			return errors.New("its permutation " + breach)
		}
		for i, j := range perm {
			if j == framework.NoPartner && trusted != nil && trusted[i] {
				return fmt.Errorf("its permutation gives row %d (counting from 0) no partner, though it is trusted", i)
			}
		}
	}
	return nil
}

// linkedColumns are the columns of Y that share a permutation, and the same columns of XB.
type linkedColumns struct {
	perm      []int
	y, signal *mat.Dense
}

// splitByLinks returns views of y, which has the shape of the draw's own.
func splitByLinks(drawn data.Generated, y *mat.Dense) (parts []linkedColumns) {
	signal := lsq.Mul(drawn.X, drawn.B)
	n, m := signal.Dims()
	links := drawn.Links()
	if links == nil {
		links = data.Links{assign.Identity(n)}
	}
	width := m / len(links)
	for k, perm := range links {
		from, to := k*width, (k+1)*width
		parts = append(parts, linkedColumns{
			perm, y.Slice(0, len(perm), from, to).(*mat.Dense), signal.Slice(0, n, from, to).(*mat.Dense),
		})
	}
	return parts
}

// checkDirection looks for a permutation that fits only when it is inverted.
func checkDirection(drawn data.Generated) error {
	both := min(drawn.X.RawMatrix().Rows, drawn.Y.RawMatrix().Rows)
	compared := map[int]bool{}
	var asStated, inverted float64
	for _, part := range splitByLinks(drawn, drawn.Y) {
		for i, j := range part.perm[:both] {
			if i != j && j != framework.NoPartner && j < both {
				compared[j] = true
				asStated += floats.Distance(part.y.RawRowView(i), part.signal.RawRowView(j), 2)
				inverted += floats.Distance(part.y.RawRowView(j), part.signal.RawRowView(i), 2)
			}
		}
	}
	if len(compared) >= fewestForDirection && inverted < asStated/2 {
		return errors.New("row i of Y must belong to row permutation[i] of X, " +
			"but Y fits XB much better under the inverse; return that inverse")
	}
	return nil
}

// hasNoise looks at the rows that have partners.
func hasNoise(drawn data.Generated) bool {
	expected := mat.DenseCopyOf(drawn.Y)
	for _, part := range splitByLinks(drawn, expected) {
		for i, j := range part.perm {
			if j != framework.NoPartner {
				part.y.SetRow(i, part.signal.RawRowView(j))
			}
		}
	}
	return !nearlyEqual(expected, drawn.Y)
}
