package given

import (
	"cmp"
	"maps"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
)

// These are inputs of our own, so that a sample of the rows has them too.
const observedInput, coarseInput = "observed", "coarse"

// WithWorking is the problem with other responses in Y, by which its links are judged. Coarse means that they
// are partly drawn at random, since the observed ones say too little.
func (d *Data) WithWorking(working *mat.Dense, coarse bool) *Data {
	own := d.With(observedInput, d.Y)
	own.Y = working
	if coarse {
		return own.With(coarseInput, rows.Identity(1))
	}
	return own
}

// With is the problem with a value for one input that its preparation does not read, or without it for nil.
func (d *Data) With(name string, value *mat.Dense) *Data {
	own := *d
	own.Inputs = map[string]*mat.Dense{}
	maps.Copy(own.Inputs, d.Inputs)
	own.Inputs[name] = value
	if value == nil {
		delete(own.Inputs, name)
	}
	return &own
}

// Observed is the responses as they were given.
func (d *Data) Observed() *mat.Dense { return cmp.Or(d.Inputs[observedInput], d.Y) }

// IsCoarse reports whether Y is partly drawn at random.
func (d *Data) IsCoarse() bool { return d.Inputs[coarseInput] != nil }

// AsLinear is the linear regression of Y, whatever the family.
func (d *Data) AsLinear() *Data { return d.With(framework.Family, nil) }
