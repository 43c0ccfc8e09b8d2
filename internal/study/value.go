package study

import (
	"fmt"
	"math"
	"strings"

	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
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
	number, ok := catalog.ParseNumber(v.Text)
	if !ok {
		return math.NaN()
	}
	return number + 0 // −0 becomes 0
}

// Int returns a whole number from lowest to highest.
func (v Value) Int(lowest, highest int) (int, error) {
	number := v.Float()
	switch {
	case number != math.Trunc(number) || number < float64(lowest):
		return 0, v.Errorf("use a whole number, %d or more", lowest)
	case number > float64(highest):
		return 0, v.Errorf("the limit is %d", highest)
	default:
		return int(number), nil
	}
}

// size returns a count, or a share of n such as 0.25n, rounded down.
func (v Value) size(n, lowest int) (int, error) {
	count := v.count(n)
	_, isShare := v.share()
	switch {
	case count != math.Trunc(count):
		return 0, v.Errorf("use a whole number, or a share of n such as 0.25n")
	case !isShare:
		return v.Int(lowest, maxSize)
	case count > maxSize:
		return 0, v.Errorf("the limit is %d", maxSize)
	case count < float64(lowest):
		return 0, v.Errorf("that is %.0f when n is %d; use at least %d", count, n, lowest)
	}
	return int(count), nil
}

// count is size without its checks.
func (v Value) count(n int) float64 {
	share, ok := v.share()
	if !ok {
		return v.Float()
	}
	if share == "" {
		return float64(n)
	}
	// Long multiplication is exact: in floating point, 0.29 × 100 rounds down to 28.
	whole, fraction, _ := strings.Cut(share, ".")
	carry := 0
	for i := len(fraction) - 1; i >= 0; i-- {
		carry = (int(fraction[i]-'0')*n + carry) / 10
	}
	times := 0.0
	for _, digit := range whole {
		times = 10*times + float64(digit-'0')
	}
	return times*float64(n) + float64(carry)
}

// share returns the 0.25 of 0.25n, and "" for n alone.
func (v Value) share() (share string, ok bool) {
	if !strings.HasSuffix(v.Text, "n") && !strings.HasSuffix(v.Text, "N") {
		return "", false
	}
	share = v.Text[:len(v.Text)-1]
	whole, fraction, _ := strings.Cut(share, ".")
	return share, share != "." && allDigits(whole) && allDigits(fraction)
}

func allDigits(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}
