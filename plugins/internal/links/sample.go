package links

import (
	"slices"

	"github.com/unshuffle/unshuffle/plugins/internal/rows"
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

// resume gives weight only to the pilot's rows, so that the next step fits its model and judges every row by that.
func (m *model) resume(pilot *model) {
	n := m.Rows()
	spread := func(own []float64, elsewhere []float64) []float64 {
		for t, i := range m.sample.rows {
			elsewhere[i] = own[t]
		}
		return elsewhere
	}
	m.ratios, m.prior = nil, m.prior.At(pilot.prior.Share())
	m.right = spread(pilot.right, make([]float64, n))
	r, from := &m.response, pilot.response
	r.penalty, r.noise, r.humps = from.penalty, from.noise, slices.Clone(from.humps)
	r.spread, r.squares = spread(from.spread, rows.Ones(n)), spread(from.squares, make([]float64, n))
}
