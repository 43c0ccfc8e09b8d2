package synth

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"
)

func coefficients(rng *rand.Rand, cell Cell) *mat.Dense {
	switch cell.B {
	case Gaussian:
		return entries(rng, cell.P, cell.M, Gaussian, 0)
	case Diagonal, StableRank:
		// One singular value of 1; the others share the rest of the stable rank.
		b, rank, rest := mat.NewDense(cell.P, cell.M, nil), min(cell.P, cell.M), 1.0
		if cell.B == StableRank && rank > 1 {
			rest = math.Sqrt((cell.StableRank - 1) / float64(rank-1))
		}
		b.Set(0, 0, 1)
		for j := 1; j < rank; j++ {
			b.Set(j, j, rest)
		}
		return b
	}
	b, _ := ParseEntries(cell.B) // a valid cell has valid entries
	return b
}

// ParseEntries reads a B written row by row, as in "1 0; 0 1".
func ParseEntries(text string) (*mat.Dense, error) {
	rows := strings.Split(text, ";")
	cols := len(strings.Fields(rows[0]))
	var values []float64
	for i, row := range rows {
		fields := strings.Fields(row)
		if len(fields) == 0 {
			return nil, fmt.Errorf("row %d is empty", i+1)
		}
		if len(fields) != cols {
			return nil, fmt.Errorf("row %d has %d entries but row 1 has %d", i+1, len(fields), cols)
		}
		for _, field := range fields {
			v, err := strconv.ParseFloat(field, 64)
			if err != nil {
				return nil, fmt.Errorf("%q is not a number", field)
			}
			values = append(values, v)
		}
	}
	b := mat.NewDense(len(rows), cols, values)
	if norm := mat.Norm(b, 2); !(norm >= 1e-50 && norm <= 1e50) {
		return nil, errors.New("the norm of B must lie between 1e-50 and 1e50")
	}
	return b, nil
}

// FormatEntries is the inverse of ParseEntries.
func FormatEntries(b *mat.Dense) string {
	rows := make([]string, b.RawMatrix().Rows)
	for i := range rows {
		var fields []string
		for _, v := range b.RawRowView(i) {
			fields = append(fields, FormatNumber(v))
		}
		rows[i] = strings.Join(fields, " ")
	}
	return strings.Join(rows, "; ")
}
