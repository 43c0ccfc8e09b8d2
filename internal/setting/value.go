// Package setting holds what a user wrote for a flag or in a study file, with where they wrote it,
// so that any layer can check a value and name it in an error.
//
// Start at [Option]: a request lists its options, and flags, study files and the packages all set them.
package setting

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// MaxSize bounds a count, so that products of counts stay exact.
const MaxSize = 1 << 40

// Value is a setting as the user wrote it.
type Value struct {
	Text string
	// Origin begins an error about it: "--h", or "study.yaml:7: h".
	Origin string
	// Place is the file and line, or "" for a value that is from no study file.
	Place string
}

// IsSet reports whether the user wrote the setting.
func (v Value) IsSet() bool { return v.Origin != "" }

// Or is the value if it is set, and otherwise the named setting's default.
func (v Value) Or(name, standard string) Value {
	if v.IsSet() {
		return v
	}
	return Value{Text: standard, Origin: "the default " + name}
}

// Items splits a comma list. An unset value has none.
func (v Value) Items() []Value {
	if !v.IsSet() {
		return nil
	}
	var items []Value
	for text := range strings.SplitSeq(v.Text, ",") {
		items = append(items, v.WithText(strings.TrimSpace(text)))
	}
	return items
}

// WithText is another value from the same origin.
func (v Value) WithText(text string) Value {
	v.Text = text
	return v
}

// Errorf names the value before the cause.
func (v Value) Errorf(format string, args ...any) error {
	text := v.Text
	if text == "" {
		text = `""`
	}
	return fmt.Errorf("%s %.80s: %w", v.Origin, text, fmt.Errorf(format, args...))
}

// List splits a flag's comma list.
func List(flag, text string) []Value { return Value{Text: text, Origin: flag}.Items() }

// Float returns NaN for text that is no number, which fails any range check.
func (v Value) Float() float64 {
	number, ok := ParseNumber(v.Text)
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

// Size returns a count, or a share of n such as 0.25n, rounded down.
func (v Value) Size(n, lowest int) (int, error) {
	count := v.Count(n)
	_, isShare := v.Share()
	switch {
	case count != math.Trunc(count):
		return 0, v.Errorf("use a whole number, or a share of n such as 0.25n")
	case !isShare:
		return v.Int(lowest, MaxSize)
	case count > MaxSize:
		return 0, v.Errorf("the limit is %d", MaxSize)
	case count < float64(lowest):
		return 0, v.Errorf("that is %.0f when n is %d; use at least %d", count, n, lowest)
	}
	return int(count), nil
}

// Count is Size without its checks.
func (v Value) Count(n int) float64 {
	share, ok := v.Share()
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

// Share returns the 0.25 of 0.25n, and "" for n alone.
func (v Value) Share() (share string, ok bool) {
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

// UsualSpelling returns the word that text is in some letter case, or else text.
func UsualSpelling(text string, words []string) string {
	for _, word := range words {
		if strings.EqualFold(text, word) {
			return word
		}
	}
	return text
}

// OneOf returns the choice that the value is, in any letter case.
func (v Value) OneOf(choices ...string) (string, error) {
	word := UsualSpelling(v.Text, choices)
	if !slices.Contains(choices, word) {
		return "", v.Errorf("use one of %s", strings.Join(choices, ", "))
	}
	return word, nil
}
