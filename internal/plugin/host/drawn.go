package host

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/wire"
)

const (
	// largestEntry keeps sums of squares finite.
	largestEntry = 1e150
	// drawTolerance is the gap, relative to a matrix's largest entry, that threads' rounding may cause.
	drawTolerance = 1e-12
	// fewestForDirection is the number of moved rows from which an inverse cannot fit twice as well by chance.
	fewestForDirection = 20
)

// checkDraw takes a cell whose sizes are all settled to say who moves the rows too.
func checkDraw(r *wire.GenerateResponse, cell data.Cell) (drawn data.Generated, err error) {
	if r.X == nil || r.Y == nil || r.B == nil {
		return drawn, errors.New("a draw needs X, Y and B")
	}
	n := cmp.Or(cell.N, int(r.X.Rows))
	p := cmp.Or(cell.P, int(r.X.Cols))
	m := cmp.Or(cell.M, int(r.Y.Cols))
	var errX, errY, errB error
	drawn.X, errX = checkPart("X", "n×p", r.X, n, p)
	drawn.Y, errY = checkPart("Y", "n×m", r.Y, n, m)
	drawn.B, errB = checkPart("B", "p×m", r.B, p, m)
	drawn.Permutation = r.Permutation.Ints()
	if err := cmp.Or(errX, errY, errB, checkPermutation(drawn.Permutation, n, n, false)); err != nil {
		return drawn, err
	}
	drawn.Sigma = math.NaN()
	if r.Sigma != nil {
		drawn.Sigma = *r.Sigma
		if !(drawn.Sigma >= 0 && drawn.Sigma <= largestEntry) {
			return drawn, fmt.Errorf("sigma is %v, which is no standard deviation", drawn.Sigma)
		}
	}
	drawn.Side, err = checkSide(r.Inputs, n)
	if err != nil {
		return drawn, err
	}
	if breach := drawn.Breach(drawn.Permutation); breach != "" {
		return drawn, errors.New("its permutation " + breach)
	}
	if cell.Text(data.Shuffle) == data.Unsettled {
		return drawn, nil
	}
	return drawn, checkAgainstCell(drawn, cell)
}

// checkAgainstCell holds a draw to what the first one showed, and to what the cell asks of it.
func checkAgainstCell(drawn data.Generated, cell data.Cell) error {
	byGenerator := cell.Text(data.Shuffle) == data.ByGenerator
	moved := data.CountMoved(drawn.Permutation)
	switch {
	case (drawn.Permutation != nil) != byGenerator:
		return errors.New("it must return a permutation in every draw, or in none")
	case drawn.Names() != cell.Text(data.Gives):
		return errors.New("it must return each of blocks, trusted and scores in every draw, or in none")
	case moved > cell.H:
		return fmt.Errorf("its permutation moves %d rows, but h is %d", moved, cell.H)
	case cell.N-moved < cell.Count(data.Trusted):
		return fmt.Errorf("its permutation leaves %d rows in place, but %d are to be trusted",
			cell.N-moved, cell.Count(data.Trusted))
	case byGenerator || drawn.Names() == "":
		return nil
	default:
		return drawn.CheckMoves(cell)
	}
}

func checkSide(inputs map[string]*wire.Matrix, n int) (side data.Side, err error) {
	side = data.Side{}
	for _, name := range slices.Sorted(maps.Keys(inputs)) {
		role := data.FindRole(name)
		if role == nil || role.Offered == nil {
			return nil, fmt.Errorf("it returned %.80q, which is no side information", name)
		}
		side[name], err = checkRole(role, inputs[name], n)
		if err != nil {
			return nil, err
		}
	}
	return side, nil
}

func checkRole(role *data.Role, encoded *wire.Matrix, n int) (*mat.Dense, error) {
	if role.Holds == data.Predictors {
		return checkPart(role.Name, "n×k", encoded, n, int(encoded.Cols))
	}
	column, err := checkPart(role.Name, "n×1", encoded, n, 1)
	if err != nil {
		return nil, err
	}
	const refusal = "%s holds %v; its entries must be %s, one for each row"
	for _, v := range column.RawMatrix().Data {
		if role.Holds == data.Labels && v != math.Trunc(v) {
			return nil, fmt.Errorf(refusal, role.Name, v, "whole numbers")
		}
		if role.Holds == data.Truths && v != 0 && v != 1 {
			return nil, fmt.Errorf(refusal, role.Name, v, "true or false")
		}
	}
	if role.Holds == data.Labels {
		return wire.Column(data.Numbered(column.RawMatrix().Data)), nil
	}
	return column, nil
}

// checkDirection looks for a permutation that fits only when it is inverted.
func checkDirection(drawn data.Generated) error {
	if data.CountMoved(drawn.Permutation) < fewestForDirection {
		return nil
	}
	signal := lsq.Mul(drawn.X, drawn.B)
	var asStated, inverted float64
	for i, j := range drawn.Permutation {
		if i != j {
			asStated += floats.Distance(drawn.Y.RawRowView(i), signal.RawRowView(j), 2)
			inverted += floats.Distance(drawn.Y.RawRowView(j), signal.RawRowView(i), 2)
		}
	}
	if inverted < asStated/2 {
		return errors.New("row i of Y must belong to row permutation[i] of X, " +
			"but Y fits XB much better under the inverse; return that inverse")
	}
	return nil
}

func checkPart(name, shape string, encoded *wire.Matrix, rows, cols int) (*mat.Dense, error) {
	if int(encoded.Rows) != rows || int(encoded.Cols) != cols {
		return nil, fmt.Errorf("%s is %d×%d, and must be %s = %d×%d",
			name, encoded.Rows, encoded.Cols, shape, rows, cols)
	}
	matrix, err := encoded.Dense()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	for _, v := range matrix.RawMatrix().Data {
		if !(math.Abs(v) <= largestEntry) {
			return nil, fmt.Errorf("%s holds %v; its entries must be finite, and within ±%g", name, v, largestEntry)
		}
	}
	return matrix, nil
}

func sameDraw(a, b data.Generated) bool {
	neitherHasSigma := math.IsNaN(a.Sigma) && math.IsNaN(b.Sigma)
	sameSigma := neitherHasSigma || math.Abs(a.Sigma-b.Sigma) <= drawTolerance*a.Sigma
	sameData := nearlyEqual(a.X, b.X) && nearlyEqual(a.Y, b.Y) && nearlyEqual(a.B, b.B)
	sameSide := maps.EqualFunc(a.Side, b.Side, nearlyEqual)
	return sameSigma && sameData && sameSide && slices.Equal(a.Permutation, b.Permutation)
}

func hasNoise(drawn data.Generated) bool {
	signal := lsq.Mul(drawn.X, drawn.B)
	expected := mat.DenseCopyOf(signal)
	for i, j := range drawn.Permutation {
		expected.SetRow(i, signal.RawRowView(j))
	}
	return !nearlyEqual(expected, drawn.Y)
}

func nearlyEqual(a, b *mat.Dense) bool {
	first := a.RawMatrix().Data
	second := b.RawMatrix().Data
	if len(first) != len(second) {
		return false
	}
	return floats.Distance(first, second, math.Inf(1)) <= drawTolerance*floats.Norm(first, math.Inf(1))
}
