package data

import (
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// ParameterPrefix begins the axis of each of a generator's own parameters.
const ParameterPrefix = GeneratorAxis + "."

// ByGenerator is the shuffle of a cell whose generator moves the rows itself.
const ByGenerator = "generator"

// Unsettled is the shuffle of a cell until a first draw shows who moves the rows.
const Unsettled = "unsettled"

// GeneratorAxes are those that a generator may read.
var GeneratorAxes = []string{N, P, M, H, SNR, Sigma}

// Generated is one draw of a generator.
type Generated struct {
	X, Y, B *mat.Dense
	// Sigma is NaN if the generator gives none, and Permutation is nil if it moved no rows itself.
	Sigma       float64
	Permutation []int
	// ColumnPermutations takes the place of Permutation if Tasks has columnwise.
	ColumnPermutations [][]int
	// Tasks are in the order of [LinkTasks].
	Tasks []string
	Side
	Extras map[string]*wire.Array
}

// Links is nil if the generator moved no rows itself.
func (g Generated) Links() Links { return NewLinks(g.Permutation, g.ColumnPermutations) }

// Poses lists its tasks as the axis of that name does.
func (g Generated) Poses() string { return strings.Join(g.Tasks, " ") }

// Generator names the plugin that draws X, B and the noise, with its fingerprint, or is "".
func (c Cell) Generator() string { return c.Text(GeneratorAxis) }

// IsParameter reports whether an axis is a generator's own.
func IsParameter(name string) bool { return strings.HasPrefix(name, ParameterPrefix) }

// Parameters has the values of the generator's own parameters, by their bare names.
func (c Cell) Parameters() map[string]string {
	values := map[string]string{}
	for s := range c.eachOther {
		if name, ok := strings.CutPrefix(s.Axis, ParameterPrefix); ok {
			values[name] = s.Value
		}
	}
	return values
}

// WithGenerator returns the cell with a generator and its parameters.
func (c Cell) WithGenerator(name string, parameters map[string]string) Cell {
	for parameter, value := range parameters {
		c = c.With(ParameterPrefix+parameter, value)
	}
	return c.With(GeneratorAxis, name)
}

func readShuffle(v setting.Value, c Cell) (string, error) {
	if c.Generator() != "" {
		return v.OneOf(Deranged, Uniform, ByGenerator)
	}
	return v.OneOf(Deranged, Uniform)
}

// DrawKeys lists the keys of a draw that have a meaning of their own. Any other is one of its extras.
func DrawKeys() []string {
	keys := []string{"X", "Y", "B", "sigma", "permutation", "tasks"}
	for _, role := range Roles {
		if role.Offered != nil {
			keys = append(keys, role.Name)
		}
	}
	return keys
}
