package study

import (
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
)

// Value is a setting as the user wrote it.
type Value struct {
	Text string
	// Origin begins an error about it: "--h", or "study.yaml:7: h".
	Origin string
}

// IsSet reports whether the user wrote the setting.
func (v Value) IsSet() bool { return v.Origin != "" }

// Errorf names the value before the cause.
func (v Value) Errorf(format string, args ...any) error {
	text := v.Text
	if text == "" {
		text = `""`
	}
	return fmt.Errorf("%s %.80s: %w", v.Origin, text, fmt.Errorf(format, args...))
}

// List splits a flag's comma list.
func List(flag, text string) (values []Value) {
	for item := range strings.SplitSeq(text, ",") {
		values = append(values, Value{strings.TrimSpace(item), flag})
	}
	return values
}

// Float returns NaN for text that is no number, which fails any range check.
func (v Value) Float() float64 {
	if strings.EqualFold(v.Text, ".inf") { // YAML's spelling
		return math.Inf(1)
	}
	number, err := strconv.ParseFloat(v.Text, 64)
	if err != nil {
		return math.NaN()
	}
	return number + 0 // −0 becomes 0
}

// Int returns a whole number from lowest to highest.
func (v Value) Int(lowest, highest int) (int, error) {
	switch number := v.Float(); {
	case number != math.Trunc(number) || number < float64(lowest):
		return 0, v.Errorf("use a whole number, %d or more", lowest)
	case number > float64(highest):
		return 0, v.Errorf("the limit is %d", highest)
	default:
		return int(number), nil
	}
}

var shareOfN = regexp.MustCompile(`^(\d+\.?\d*|\.\d+)?n$`)

// size returns a count, or a share of n such as 0.25n, rounded down.
func (v Value) size(n, lowest int) (int, error) {
	match := shareOfN.FindStringSubmatch(v.Text)
	if match == nil {
		if number := v.Float(); number != math.Trunc(number) {
			return 0, v.Errorf("use a whole number, or a share of n such as 0.25n")
		}
		return v.Int(lowest, maxSize)
	}
	// Exact arithmetic: in floating point, 0.29 × 100 rounds down to 28.
	count := big.NewRat(int64(n), 1)
	if share, ok := new(big.Rat).SetString(match[1]); ok {
		count.Mul(count, share)
	}
	floor := new(big.Int).Quo(count.Num(), count.Denom())
	if !floor.IsInt64() || floor.Int64() > maxSize {
		return 0, v.Errorf("the limit is %d", maxSize)
	}
	if int(floor.Int64()) < lowest {
		return 0, v.Errorf("that is %d when n is %d; use at least %d", floor, n, lowest)
	}
	return int(floor.Int64()), nil
}
