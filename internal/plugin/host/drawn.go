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

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/wire"
)

const (
	// largestEntry keeps sums of squares finite.
	largestEntry = 1e150
	// drawTolerance is the gap, relative to a matrix's largest entry, that threads' rounding may cause.
	drawTolerance = 1e-12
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
	drawn.Y, errY = checkPart("Y", "n×m", r.Y, int(r.Y.Rows), m)
	drawn.B, errB = checkPart("B", "p×m", r.B, p, m)
	drawn.Extras = r.Extras
	if err := cmp.Or(errX, errY, errB, checkExtras(r.Extras)); err != nil {
		return drawn, err
	}
	if err := readLinks(r, &drawn); err != nil {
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
	if err := checkLinksKeepTo(drawn); err != nil {
		return drawn, err
	}
	if cell.Text(data.Shuffle) == data.Unsettled {
		return drawn, nil
	}
	return drawn, checkAgainstCell(drawn, cell)
}

// checkAgainstCell holds a draw to what the first one showed, and to what the cell asks of it.
func checkAgainstCell(drawn data.Generated, cell data.Cell) error {
	byGenerator := cell.Text(data.Shuffle) == data.ByGenerator
	moved := drawn.Links().Moved(cell.N)
	switch {
	case (drawn.Links() != nil) != byGenerator:
		return errors.New("it must return a permutation in every draw, or in none")
	case drawn.Names() != cell.Text(data.Gives):
		return errors.New("it must return each of blocks, trusted and scores in every draw, or in none")
	case drawn.Poses() != cell.Text(data.Poses):
		return errors.New("it must name the same tasks in every draw, even in one that does not show them")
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

func checkPart(name, shape string, encoded *wire.Matrix, rows, cols int) (*mat.Dense, error) {
	if int(encoded.Rows) != rows || int(encoded.Cols) != cols {
		return nil, fmt.Errorf("%s is %d×%d, and must be %s = %d×%d",
			name, encoded.Rows, encoded.Cols, shape, rows, cols)
	}
	matrix, err := encoded.Dense()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return matrix, checkEntries(name, matrix.RawMatrix().Data)
}

func sameDraw(a, b data.Generated) bool {
	neitherHasSigma := math.IsNaN(a.Sigma) && math.IsNaN(b.Sigma)
	sameSigma := neitherHasSigma || math.Abs(a.Sigma-b.Sigma) <= drawTolerance*a.Sigma
	sameData := nearlyEqual(a.X, b.X) && nearlyEqual(a.Y, b.Y) && nearlyEqual(a.B, b.B)
	sameSide := maps.EqualFunc(a.Side, b.Side, nearlyEqual)
	return sameSigma && sameData && sameSide && slices.EqualFunc(a.Links(), b.Links(), slices.Equal)
}

func nearlyEqual(a, b *mat.Dense) bool { return nearlySame(a.RawMatrix().Data, b.RawMatrix().Data) }

func nearlySame(first, second []float64) bool {
	if len(first) != len(second) {
		return false
	}
	return floats.Distance(first, second, math.Inf(1)) <= drawTolerance*floats.Norm(first, math.Inf(1))
}
