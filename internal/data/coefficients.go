package data

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/internal/setting"
)

// FixedB returns the cell's B, or nil if that is drawn anew for each trial or comes from a file.
func (c Cell) FixedB() *mat.Dense {
	switch c.Value(B) {
	case Gaussian, Orthogonal, Sparse, "":
		return nil
	case Diagonal, StableRankKind:
		b := mat.NewDense(c.P, c.M, nil)
		for j, v := range c.diagonal() {
			b.Set(j, j, v)
		}
		return b
	}
	b, _ := ParseEntries(c.Value(B)) // A valid cell has valid entries.
	return b
}

// diagonal has one singular value of 1; the others share the rest of the stable rank.
func (c Cell) diagonal() []float64 {
	values := slices.Repeat([]float64{1}, min(c.P, c.M))
	if c.Value(B) != StableRankKind {
		return values
	}
	rest := math.Sqrt((c.Number(StableRank) - 1) / float64(len(values)-1))
	for j := 1; j < len(values); j++ {
		values[j] = rest
	}
	return values
}

// keepSomeRows makes B sparse: all but so many rows, chosen uniformly, become 0.
func keepSomeRows(b *mat.Dense, c Cell, rng *rand.Rand) {
	for _, row := range rng.Perm(c.P)[c.Count(Sparsity):] {
		clear(b.RawRowView(row))
	}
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
			v, ok := setting.ParseNumber(field)
			if !ok {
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
			fields = append(fields, setting.FormatNumber(v))
		}
		rows[i] = strings.Join(fields, " ")
	}
	return strings.Join(rows, "; ")
}

// singularValues is nil unless they are the same in every trial.
func (c Cell) singularValues() []float64 {
	if kind := c.Value(B); kind == Diagonal || kind == Orthogonal || kind == StableRankKind {
		return c.diagonal()
	}
	b := c.FixedB()
	if b == nil {
		return nil
	}
	var factors mat.SVD
	factors.Factorize(b, mat.SVDNone)
	return factors.Values(nil)
}

// LogDetRatio is log det(I + BᵀB/σ²) / log n. It reports false if that differs by trial.
func (c Cell) LogDetRatio() (float64, bool) {
	values := c.singularValues()
	if values == nil || c.N < 2 {
		return 0, false
	}
	variance := floats.Dot(values, values) / float64(c.M) / float64(c.SNR)
	if c.SNR == 0 {
		variance = c.Number(Sigma) * c.Number(Sigma)
	}
	sum := 0.0
	for _, v := range values {
		if v > 0 {
			sum += math.Log1p(v * v / variance)
		}
	}
	return sum / math.Log(float64(c.N)), true
}
