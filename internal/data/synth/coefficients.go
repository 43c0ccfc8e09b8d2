package synth

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func coefficients(rng *rand.Rand, cell Cell) *mat.Dense {
	switch cell.B {
	case Gaussian:
		return entries(rng, cell.P, cell.M, Gaussian, 0)
	case Diagonal, StableRank:
		b := mat.NewDense(cell.P, cell.M, nil)
		for j, v := range diagonal(cell) {
			b.Set(j, j, v)
		}
		return b
	}
	b, _ := ParseEntries(cell.B) // a valid cell has valid entries
	return b
}

// diagonal has one singular value of 1; the others share the rest of the stable rank.
func diagonal(cell Cell) []float64 {
	values := slices.Repeat([]float64{1}, min(cell.P, cell.M))
	for j := 1; j < len(values) && cell.B == StableRank; j++ {
		values[j] = math.Sqrt((cell.StableRank - 1) / float64(len(values)-1))
	}
	return values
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

// LogDetRatio is log det(I + BᵀB/σ²) / log n. It reports false if B differs by trial.
func (c Cell) LogDetRatio() (float64, bool) {
	if c.B == Gaussian || c.File != "" || c.N < 2 {
		return 0, false
	}
	var values []float64
	if c.B == Diagonal || c.B == StableRank {
		values = diagonal(c)
	} else if b, err := ParseEntries(c.B); err == nil {
		var factors mat.SVD
		factors.Factorize(b, mat.SVDNone)
		values = factors.Values(nil)
	}
	variance := floats.Dot(values, values) / float64(c.M) / float64(c.SNR)
	sum := 0.0
	for _, v := range values {
		if v > 0 {
			sum += math.Log1p(v * v / variance)
		}
	}
	return sum / math.Log(float64(c.N)), values != nil
}
