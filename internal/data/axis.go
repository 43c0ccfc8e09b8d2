package data

import (
	"cmp"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/internal/setting"
)

// Axis is one parameter of the data.
type Axis struct {
	// Name is its key in study files, records and columns.
	Name string
	// Flag and Title, which captions show, follow from the name unless they are given.
	Flag, Title string
	Help        string

	Type Type
	// Least is the smallest Count or Size, and Words lists the fixed words that it takes.
	Least int
	Words []string
	// Default is as a user would write it. A cell leaves out an axis at its default, so
	// adding one changes no stored record's key.
	Default string
	// Main marks the paper's own parameters, which every cell and caption has, even at their defaults.
	Main bool

	// Read, if set, replaces the type's own reading. It returns the value's one spelling.
	Read func(v setting.Value, before Cell) (string, error)
	// Check, if set, tests a whole cell that has a value on this axis.
	Check func(Cell, Written) error
	// Implies, if set, gives other axes new defaults.
	Implies func(setting.Value) []Setting
	// Refines, if set, is the one kind to which the axis applies. Giving the axis implies the kind.
	Refines Setting
	// Replaces, if set, names an axis that says the same in another way. A cell has one of the two.
	Replaces string
	// WithFile means that it also applies to a user's file, and to what a generator draws.
	WithFile bool

	// Shapes has the draws that depend on it. Cells that differ only on axes that shape nothing
	// share their draws.
	Shapes Draws
	// Apply, if set, changes each of X, B and the unit noise that the axis shapes, once that is
	// drawn. The random stream is its own.
	Apply func(drawn *mat.Dense, c Cell, rng *rand.Rand)
}

// Type says how an axis's values are written.
type Type int

// The types.
const (
	Number Type = iota
	Count
	// Size is a count, or a share of n such as 0.25n.
	Size
	Word
	// Matrix is a word, or entries row by row.
	Matrix
	Path
	// Plugin is a path with parameters, as an estimator is written.
	Plugin
	// Found values are not written but found in a file or a generator's draw. They can still select cells.
	Found
)

// Draws is a set of the random parts of a dataset.
type Draws int

// The draws.
const (
	DrawX Draws = 1 << iota
	DrawB
	DrawNoise
	DrawMoves
)

// Written has the value that the user wrote on each axis of one cell.
type Written map[string]setting.Value

// Find returns nil for a name that is not in the table.
func Find(name string) *Axis {
	for _, axis := range Axes {
		if axis.Name == name {
			return axis
		}
	}
	return nil
}

// Settable lists the axes whose values a user writes.
func Settable() []*Axis {
	return slices.DeleteFunc(slices.Clone(Axes), func(a *Axis) bool { return a.Type == Found })
}

// Names lists the axes that pass the test, or all of them for nil.
func Names(test func(*Axis) bool) (names []string) {
	for _, axis := range Axes {
		if test == nil || test(axis) {
			names = append(names, axis.Name)
		}
	}
	return names
}

// IsMain is [Axis.Main] for an axis that may be unknown.
func IsMain(name string) bool { return Find(name) != nil && Find(name).Main }

// Title is what captions call an axis, known or not.
func Title(name string) string {
	if axis := Find(name); axis != nil {
		return cmp.Or(axis.Title, name)
	}
	return name
}

// FlagName is the flag of an axis, known or not, without its dashes.
func FlagName(name string) string {
	if axis := Find(name); axis != nil && axis.Flag != "" {
		return axis.Flag
	}
	return strings.ReplaceAll(name, "_", "-")
}

// Rival names the axis that replaces this one or that it replaces, or returns "".
func (a *Axis) Rival() string {
	for _, other := range Axes {
		if other.Replaces == a.Name {
			return other.Name
		}
	}
	return a.Replaces
}

// Numeric reports whether the axis's values have an order.
func (a *Axis) Numeric() bool { return a.Type == Number || a.Whole() }

// SetByHost reports whether a study sets the axis even where a file or a generator has the data.
func (a *Axis) SetByHost() bool { return a.WithFile && a.Type != Path && a.Type != Found }

// Whole reports whether they are counts.
func (a *Axis) Whole() bool { return a.Type == Count || a.Type == Size }

// AppliesTo reports whether the axis means anything in the cell.
func (a *Axis) AppliesTo(c Cell) bool {
	if a.Refines.Axis != "" {
		return c.Value(a.Refines.Axis) == a.Refines.Value
	}
	if c.Generator() != "" {
		return a.WithFile || a.Type == Plugin || slices.Contains(GeneratorAxes, a.Name)
	}
	return a.WithFile || a.Main || c.File() == ""
}

// Set returns the cell with a value on this axis. The axes before it must be set.
func (a *Axis) Set(c Cell, v setting.Value) (Cell, error) {
	text, err := a.read(v, c)
	if err != nil {
		return c, err
	}
	return c.With(a.Name, text), nil
}

// read returns the value as a cell holds it.
func (a *Axis) read(v setting.Value, c Cell) (string, error) {
	text, err := a.spell(v, c)
	// A refinement is never left out, since its kind is part of the key anyway.
	if !a.Main && a.Refines.Axis == "" && text == a.Default {
		return "", err
	}
	return text, err
}

func (a *Axis) spell(v setting.Value, c Cell) (string, error) {
	if a.Read != nil {
		return a.Read(v, c)
	}
	switch a.Type {
	case Count:
		count, err := v.Int(a.Least, setting.MaxSize)
		return strconv.Itoa(count), err
	case Size:
		size, err := v.Size(c.N, a.Least)
		return strconv.Itoa(size), err
	case Number:
		if number := v.Float(); !math.IsNaN(number) && !math.IsInf(number, 0) {
			return setting.FormatNumber(number), nil
		}
		return "", v.Errorf("use a finite number")
	default:
		return v.OneOf(a.Words...)
	}
}

// Matches reports whether the value is the cell's on this axis.
func (a *Axis) Matches(v setting.Value, c Cell) bool {
	own := c.Text(a.Name)
	if a.Type == Path {
		name := own[:max(0, strings.LastIndexByte(own, '#'))]
		return own != "" && (v.Text == own || filepath.Base(v.Text) == name)
	}
	if a.Type == Found {
		return own != "" && strings.EqualFold(v.Text, own)
	}
	if a.Type == Number && own != "" {
		return v.Float() == c.Number(a.Name)
	}
	text, err := a.read(v, c)
	return err == nil && text == own && a.AppliesTo(c)
}
