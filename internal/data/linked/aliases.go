package linked

import (
	"math"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/lsq"
)

// collinear is the share of a column's length that earlier columns must leave unexplained.
const collinear = 1e-7

// Alias is a column that was left out because, in every row, it is Offset + Σ Weights[j] × column j of X,
// give or take Slack. All are in the file's units. The data say nothing of a new row in which that fails.
type Alias struct {
	// Column is its place among the given arrays.
	Column        int
	Offset, Slack float64
	// Weights has an entry for each of the columns of X that came before it, or none.
	Weights []float64
}

// independent returns the columns that add something to those before them, and says why the others do not.
func (d *Data) independent(x []column, fate string) (kept []column, aliases []Alias) {
	var basis [][]float64
	for _, c := range x {
		rest, _, scale := standardise(c, d.centred)
		length := floats.Norm(rest, 2)
		for _, direction := range basis {
			floats.AddScaled(rest, -floats.Dot(rest, direction), direction)
		}
		left := floats.Norm(rest, 2)
		switch {
		case constant(c) && (d.centred || length == 0):
			d.notef("%s is constant%s", c.name, fate)
			aliases = append(aliases, Alias{Column: c.index, Offset: c.values[0]})
		case left <= collinear*length:
			alias, names := d.explain(kept, c)
			alias.Slack = collinear * length * scale
			d.notef("%s is collinear with %s%s", c.name, strings.Join(names, ", "), fate)
			aliases = append(aliases, alias)
		default:
			floats.Scale(1/left, rest)
			kept = append(kept, c)
			basis = append(basis, rest)
		}
	}
	return kept, aliases
}

// explain regresses a column on those that are kept, and names the ones that take part.
func (d *Data) explain(kept []column, c column) (alias Alias, involved []string) {
	x, names, units := d.matrix(kept, d.centred)
	target, _, own := d.matrix([]column{c}, d.centred)
	alias = Alias{Column: c.index, Offset: own.Centre[0]}
	for j, weight := range lsq.Factorize(x).Solve(target, nil).RawMatrix().Data {
		if math.Abs(weight)*mat.Norm(x.ColView(j), 2) > 1e-4*mat.Norm(target, 2) {
			involved = append(involved, names[j])
		}
		weight *= own.Scale[0] / units.Scale[j]
		alias.Weights = append(alias.Weights, weight)
		alias.Offset -= weight * units.Centre[j]
	}
	return alias, involved
}
