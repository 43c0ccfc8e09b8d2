package data

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/internal/setting"
)

// lowestSNR keeps the noise's variance finite.
const lowestSNR = 1e-100

const (
	// largestScale keeps the noise's variance finite too.
	largestScale = 1e100
	// largestMean leaves an entry of variance 1 about eight digits.
	largestMean = 1e8
)

func checkShape(c Cell, written Written) error {
	if c.P > c.N && c.Text(B) != Sparse && c.Generator() == "" {
		return written[P].Errorf("more predictors than the %d rows; lower p or raise n, or make b sparse", c.N)
	}
	if c.Bytes() > MaxBytes {
		return written[N].Errorf("with p %d and m %d, one trial holds %.3g GiB of data; the limit is 1 GiB",
			c.P, c.M, c.Bytes()/(1<<30))
	}
	return nil
}

func checkMoved(c Cell, written Written) error {
	h := written[H]
	if c.H == 1 {
		context := ""
		if _, isShare := h.Share(); isShare {
			context = fmt.Sprintf("that is 1 when n is %d, and ", c.N)
		}
		return h.Errorf("%sone row cannot move alone; use 0 or at least 2", context)
	}
	if c.H > c.N {
		return h.Errorf("more moved rows than the %d there are; use at most n", c.N)
	}
	return nil
}

func checkSparsity(c Cell, written Written) error {
	if c.Count(Sparsity) > c.P {
		return written[Sparsity].Errorf("B has only p = %d rows; lower sparsity or raise p", c.P)
	}
	return nil
}

func checkUnmatched(c Cell, written Written) error {
	if c.Text(Poses) != "" {
		return written[Unmatched].Errorf("the generator names tasks, so it says which rows Y has; leave this out")
	}
	if c.Count(Unmatched) >= c.N {
		return written[Unmatched].Errorf("that leaves none of the %d rows in Y; use less than n", c.N)
	}
	return nil
}

func checkForeign(c Cell, written Written) error {
	count, rows := c.Count(Foreign), c.N-c.Count(Unmatched)
	switch {
	case c.Generator() != "":
		return written[Foreign].Errorf("a generator draws no rows beyond those of X; leave this out")
	case count >= rows:
		return written[Foreign].Errorf("that leaves none of the %d rows of Y a partner; use fewer", rows)
	case c.Count(Trusted) > 0 && c.Count(Trusted) > rows-c.H-count:
		return written[Foreign].Errorf("that may leave too few rows in place to trust; lower this, h or trusted")
	}
	return nil
}

// readBlock knows that one block of all the rows is no restriction.
func readBlock(v setting.Value, c Cell) (string, error) {
	size, err := v.Size(c.N, 0)
	if err != nil || size == 0 || size >= c.N {
		return "", err
	}
	return strconv.Itoa(size), nil
}

func checkBlock(c Cell, written Written) error {
	size := c.Count(Block)
	if c.With(Block, "").HasBlocks() {
		return written[Block].Errorf("the data have blocks of their own; leave this out")
	}
	if c.Value(Shuffle) == Deranged && !Movable(c.N, c.H, size) {
		return written[Block].Errorf("exactly %d of %d rows cannot move within blocks of %d, "+
			"since no row moves alone; change h or the block", c.H, c.N, size)
	}
	return nil
}

// Movable reports whether exactly h of n rows can move within blocks of this size.
func Movable(n, h, block int) bool {
	if n%block == 1 {
		n-- // the last block is one row, with nowhere to go
	}
	return h == 0 || h >= 2 && h <= n && block >= 2 && (block > 2 || h%2 == 0)
}

// readSNR knows that a 0/1 response can have no noise beyond its own.
func readSNR(v setting.Value, c Cell) (string, error) {
	snr := v.Float()
	if !(snr > 0) {
		return "", v.Errorf("use a ratio above 0 (not decibels), or inf for no noise")
	}
	if snr < lowestSNR {
		return "", v.Errorf("the lowest SNR is %g", lowestSNR)
	}
	if c.Text(FamilyAxis) == framework.Binomial {
		snr = math.Inf(1)
	}
	return setting.FormatNumber(snr), nil
}

// within reads a number that passes the test, and gives the advice about any other.
func within(valid func(v float64, c Cell) bool, advice func(Cell) string) func(setting.Value, Cell) (string, error) {
	return func(v setting.Value, c Cell) (string, error) {
		if !valid(v.Float(), c) {
			return "", v.Errorf("%s", advice(c))
		}
		return setting.FormatNumber(v.Float()), nil
	}
}

var (
	readDegrees = within(
		func(df float64, _ Cell) bool { return df > 2 && !math.IsInf(df, 1) },
		func(Cell) string { return "use a finite number above 2, or the variance is not finite" },
	)
	readCorrelation = within(
		func(rho float64, _ Cell) bool { return math.Abs(rho) < 1 },
		func(Cell) string { return "use a correlation strictly between -1 and 1" },
	)
	readStableRank = within(
		func(rank float64, c Cell) bool { return rank >= 1 && rank <= float64(min(c.P, c.M)) },
		func(c Cell) string { return fmt.Sprintf("use a number from 1 to min(p, m) = %d", min(c.P, c.M)) },
	)
	readSigma = within(
		func(sigma float64, _ Cell) bool { return sigma >= 0 && sigma <= largestScale },
		func(Cell) string { return fmt.Sprintf("use a standard deviation from 0 to %g", largestScale) },
	)
	readMean = within(
		func(mean float64, _ Cell) bool { return math.Abs(mean) <= largestMean },
		func(Cell) string {
			return fmt.Sprintf("use a number within ±%g; more would drown the entries", largestMean)
		},
	)
)

var kindsOfB = []string{Diagonal, Gaussian, Orthogonal, StableRankKind, Sparse}

// readB takes a kind, or entries of the cell's shape.
func readB(v setting.Value, c Cell) (string, error) {
	if kind, err := v.OneOf(kindsOfB...); err == nil {
		if kind == Orthogonal && c.M > c.P {
			return "", v.Errorf("B cannot have m = %d orthonormal columns in p = %d rows; lower m or raise p", c.M, c.P)
		}
		return kind, nil
	}
	b, err := ParseEntries(v.Text)
	if err != nil {
		return "", v.Errorf(`%.200w; use %s, or entries such as "1 0; 0 1"`, err, strings.Join(kindsOfB, ", "))
	}
	if rows, cols := b.Dims(); rows != c.P || cols != c.M {
		return "", v.Errorf("these entries are %d×%d, but p×m is %d×%d", rows, cols, c.P, c.M)
	}
	return FormatEntries(b), nil
}

// shapeOfEntries lets entries of B stand for p and m.
func shapeOfEntries(v setting.Value) []Setting {
	b, err := ParseEntries(v.Text)
	if err != nil {
		return nil
	}
	rows, cols := b.Dims()
	return []Setting{{P, strconv.Itoa(rows)}, {M, strconv.Itoa(cols)}}
}
