package linkage

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// These constants were set by trial.
const (
	// A response is discrete if one row in tiedShare, and at least leastTied rows, share a value.
	tiedShare = 5
	leastTied = 5
	// evidenceMargin is the log-likelihood that a richer model must gain beyond its BIC penalty.
	evidenceMargin = 2
	// Above the share nearlyAllMoved, the coefficients count towards that penalty too.
	nearlyAllMoved = 0.9
	// mostVariance is the most that the fitted values may have, as a multiple of Y's.
	mostVariance = 2
)

// FewRows reports whether least squares leaves no residual to judge a row by.
func (d *Data) FewRows() bool { return len(d.partOf) <= d.Plain.Rank()+1 }

// Discrete reports whether a fifth of the rows share one value in every response. Noise
// in such a response cannot be told from wrong links.
func (d *Data) Discrete() bool {
	n, m := d.y.Dims()
	for c := range m {
		_, count := stat.Mode(mat.Col(nil, c, d.y), nil)
		if count < max(leastTied, float64(n)/tiedShare) {
			return false
		}
	}
	return true
}

// starved reports whether the rows in place are too few to leave any residual.
func (m *Model) starved() bool { return floats.Sum(m.inPlace) < float64(m.x.RawMatrix().Cols)+0.5 }

// Collapsed reports whether the data show no linear relation between the rows as linked.
func (m *Model) Collapsed() bool {
	if m.starved() {
		return true
	}
	n, p := m.x.Dims()
	needed := evidenceMargin + math.Log(float64(n))
	if m.prior.share() > nearlyAllMoved { // Among so many, a few rows fit anything.
		needed += float64(p*m.noise.m) / 2 * math.Log(float64(n))
	}
	if !(m.gain() > needed) { // A gain of NaN is no evidence either.
		return true
	}
	// Moving rows keeps Y's variance, so the fitted values cannot truly have more.
	return m.MostlyMoved() && variance(m.fitted) > mostVariance*variance(m.y)
}

// variance is the sum of the columns' variances.
func variance(m *mat.Dense) (total float64) {
	for c := range m.RawMatrix().Cols {
		total += stat.Variance(mat.Col(nil, c, m), nil)
	}
	return total
}
