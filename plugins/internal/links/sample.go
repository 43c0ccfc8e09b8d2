package links

import (
	"slices"

	"gonum.org/v1/gonum/mat"
)

const (
	// A long file's models first converge on a sample: one row in thinning, but at least fewestSampled, and
	// rowsPerTerm for each coefficient. A sample may have its own.
	thinning, fewestSampled, rowsPerTerm = 8, 2000, 30
	// The sample has use for richer models if they add clearGain to its log-likelihood, and for each that has
	// the weight leastUse.
	clearGain, leastUse = 5, 0.05
)

// sample is some rows of a long file.
type sample struct {
	*File
	// rows has the place of each in the whole file.
	rows []int
}

// newSample is nil unless it would be far smaller than the file.
func (f *File) newSample() *sample {
	size := max(f.Rows()/thinning, fewestSampled, rowsPerTerm*f.Full.Rank())
	if f.Rows() < 2*size {
		return nil
	}
	data, picked := f.Sample(size)
	return &sample{New(data), picked}
}

// gainOver compares two fits to the same rows.
func (f *Fit) gainOver(other *Fit) float64 {
	return f.Prior.Gain(f.Ratios) - other.Prior.Gain(other.Ratios)
}

// resume takes a step with weight only on the pilot's rows, which fits its model and judges every row by that.
func (m *model) resume(pilot *model) {
	spread := func(own []float64, elsewhere float64) []float64 {
		width := len(own) / len(m.sample.rows)
		all := slices.Repeat([]float64{elsewhere}, m.Rows()*width)
		for t, i := range m.sample.rows {
			copy(all[i*width:], own[t*width:][:width])
		}
		return all
	}
	m.ratios, m.prior, m.right = nil, m.prior.At(pilot.prior.Share()), spread(pilot.right, 0)
	r, from := &m.response, pilot.response
	r.penalty, r.unevenPenalty = from.penalty, from.unevenPenalty
	r.noise, r.components = from.noise, slices.Clone(from.components)
	r.spread, r.squares = spread(from.spread, 1), spread(from.squares, 0)
	r.expected.precisions = spread(from.expected.precisions, 1)
	if shifts := from.expected.shifts; shifts != nil {
		r.expected.shifts = mat.NewDense(m.Rows(), r.noise.m, spread(shifts.RawMatrix().Data, 0))
	}
	m.step(true)
}
