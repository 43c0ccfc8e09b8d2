package data

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/unshuffle/unshuffle/internal/setting"
)

// MaxBytes is the most data in one trial.
const MaxBytes = 1 << 30

// Cell is one setting of the data parameters. Equal settings are equal values, so a cell can be a
// map's key. It may have axes that are not in the table, as a newer binary's records do.
type Cell struct {
	N, P, M, H int
	// SNR is 0 where sigma gives the noise.
	SNR Ratio
	// others has each further axis and its value, in order of name. Each text ends in a zero byte.
	others string
}

// Setting is one parameter of a cell.
type Setting struct{ Axis, Value string }

// PaperCell is a cell of the paper's model.
func PaperCell(n, p, m, h int, snr float64) Cell {
	return Cell{N: n, P: p, M: m, H: h, SNR: Ratio(snr)}
}

func (c *Cell) size(name string) *int {
	switch name {
	case N:
		return &c.N
	case P:
		return &c.P
	case M:
		return &c.M
	case H:
		return &c.H
	}
	return nil
}

// eachOther yields the further axes, in order of name.
func (c Cell) eachOther(yield func(Setting) bool) {
	for rest := c.others; rest != ""; {
		var s Setting
		s.Axis, rest, _ = strings.Cut(rest, "\x00")
		s.Value, rest, _ = strings.Cut(rest, "\x00")
		if !yield(s) {
			return
		}
	}
}

// With returns the cell with a value that is already checked and in its one spelling. An empty
// one takes the axis away.
func (c Cell) With(name, text string) Cell {
	if size := c.size(name); size != nil {
		*size, _ = strconv.Atoi(text)
		return c
	}
	if name == SNR {
		snr, _ := strconv.ParseFloat(text, 64)
		c.SNR = Ratio(snr)
		return c
	}
	if c.Text(name) == text {
		return c
	}
	others := slices.DeleteFunc(slices.Collect(c.eachOther), func(s Setting) bool { return s.Axis == name })
	if text != "" {
		others = append(others, Setting{name, text})
	}
	slices.SortFunc(others, func(a, b Setting) int { return cmp.Compare(a.Axis, b.Axis) })
	var joined strings.Builder
	for _, s := range others {
		joined.WriteString(s.Axis + "\x00" + s.Value + "\x00")
	}
	c.others = joined.String()
	return c
}

// Text is the value as the cell holds it: "" where an axis does not apply, or is left out.
func (c Cell) Text(name string) string {
	if size := c.size(name); size != nil {
		return strconv.Itoa(*size)
	}
	if name == SNR && c.SNR != 0 {
		return setting.FormatNumber(float64(c.SNR))
	}
	for s := range c.eachOther {
		if s.Axis == name {
			return s.Value
		}
	}
	return ""
}

// Value is Text, with the default of an axis that was left out.
func (c Cell) Value(name string) string {
	text := c.Text(name)
	if text != "" {
		return text
	}
	if axis := Find(name); axis != nil && !axis.Main && axis.AppliesTo(c) {
		return axis.Default
	}
	return ""
}

// Number is the value of a numeric axis, or 0 where the cell does not use it.
func (c Cell) Number(name string) float64 {
	if name == SNR {
		return float64(c.SNR)
	}
	v, _ := strconv.ParseFloat(c.Value(name), 64)
	return v
}

// Count is Number for a whole one.
func (c Cell) Count(name string) int { return int(c.Number(name)) }

// File is the name of the user's file that takes the place of X, B and the noise, or "".
func (c Cell) File() string { return c.Text(FileAxis) }

// Unknown lists the cell's axes that are neither in the table nor a generator's.
func (c Cell) Unknown() (names []string) {
	for s := range c.eachOther {
		if Find(s.Axis) == nil && !IsParameter(s.Axis) {
			names = append(names, s.Axis)
		}
	}
	return names
}

// Settings returns the paper's parameters, then any that depart from its model.
func (c Cell) Settings() (settings []Setting) {
	for _, axis := range Axes {
		if text := c.Text(axis.Name); text != "" {
			settings = append(settings, Setting{axis.Name, text})
		}
	}
	for s := range c.eachOther {
		if Find(s.Axis) == nil {
			settings = append(settings, s)
		}
	}
	return settings
}

// String gives the Settings for people to read.
func (c Cell) String() string { return Describe(c.Settings()) }

// Describe lists settings for people to read.
func Describe(settings []Setting) string {
	var parts []string
	for _, s := range settings {
		parts = append(parts, Title(s.Axis)+" "+s.Value)
	}
	return strings.Join(parts, ", ")
}

// Drawn is equal for cells that share their draws.
func (c Cell) Drawn() Cell {
	for _, axis := range Axes {
		if axis.Shapes == 0 {
			c = c.With(axis.Name, "")
		}
	}
	return c
}

// NoiseLevel is σ, for a B with this Frobenius norm.
func (c Cell) NoiseLevel(normOfB float64) float64 {
	if c.SNR == 0 {
		return c.Number(Sigma)
	}
	return normOfB / math.Sqrt(float64(c.M)*float64(c.SNR))
}

// Bytes is the size of X, Y and B together.
func (c Cell) Bytes() float64 {
	n := float64(c.N)
	p := float64(c.P)
	m := float64(c.M)
	return 8 * (n*p + n*m + p*m)
}

// Ratio is a number that JSON spells "inf" when it is infinite, and null when it is unset.
type Ratio float64

// MarshalJSON implements json.Marshaler.
func (r Ratio) MarshalJSON() ([]byte, error) {
	if r == 0 {
		return []byte("null"), nil
	}
	if math.IsInf(float64(r), 1) {
		return []byte(`"inf"`), nil
	}
	return []byte(setting.FormatNumber(float64(r))), nil
}

// UnmarshalJSON implements json.Unmarshaler.
func (r *Ratio) UnmarshalJSON(text []byte) error {
	if string(text) == "null" {
		return nil
	}
	v, err := strconv.ParseFloat(strings.Trim(string(text), `"`), 64)
	*r = Ratio(v)
	return err
}
