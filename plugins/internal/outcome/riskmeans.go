package outcome

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// riskMeans has the mean regressors of a Cox model's risk sets, and the baseline hazard.
type riskMeans struct {
	line  timeline
	shift float64
	// atEvents has the mean for each event, with its weight, and atTimes their average at each time.
	atEvents     *mat.Dense
	eventWeights []float64
	atTimes      *mat.Dense
	// These have, for each time, the cumulative hazard times the means, and then the hazard itself. Under Efron's
	// method a row with an event meets only part of its own time's.
	ofCensored, ofEvents *mat.Dense
}

func newRiskMeans(line *timeline, shift float64) *riskMeans {
	times, q := len(line.times), line.layers[0].RawMatrix().Cols
	events := sum(line.ties[:line.end])
	return &riskMeans{
		line: *line, shift: shift,
		atEvents: mat.NewDense(events+1, q, nil), eventWeights: make([]float64, 0, events+1),
		atTimes:    mat.NewDense(times, q, nil),
		ofCensored: mat.NewDense(times, q+1, nil), ofEvents: mat.NewDense(times, q+1, nil),
	}
}

// addEvents takes the sums over a time's risk set and over its events, which have this weight in all. It returns
// the weighted log of the events' denominators.
func (m *riskMeans) addEvents(g int, weight float64, atRisk, tied []float64) (logs float64) {
	q, ties := len(atRisk)-1, float64(m.line.ties[g])
	for k := range m.line.ties[g] {
		gone := float64(k) / ties
		total := atRisk[q] - gone*tied[q]
		mean := m.atEvents.RawRowView(len(m.eventWeights))
		floats.AddScaledTo(mean, atRisk[:q], -gone, tied[:q])
		floats.Scale(1/total, mean)
		m.eventWeights = append(m.eventWeights, weight/ties)
		floats.AddScaled(m.atTimes.RawRowView(g), 1/ties, mean)
		hazard := weight / ties / total
		addWithTotal(m.ofCensored.RawRowView(g), hazard, mean)
		addWithTotal(m.ofEvents.RawRowView(g), (1-gone)*hazard, mean)
		logs += weight / ties * math.Log(total)
	}
	return logs
}

// addWithTotal adds weight·x to the sums, and the weight itself to their last place.
func addWithTotal(sums []float64, weight float64, x []float64) {
	for j, v := range x {
		sums[j] += weight * v
	}
	sums[len(x)] += weight
}

// accumulate turns each time's hazard into the cumulative one.
func (m *riskMeans) accumulate() {
	m.eventWeights = append(m.eventWeights, 0) // A matrix cannot be empty, so atEvents has a row to spare.
	for g := 1; g < len(m.line.times); g++ {
		floats.Add(m.ofEvents.RawRowView(g), m.ofCensored.RawRowView(g-1))
		floats.Add(m.ofCensored.RawRowView(g), m.ofCensored.RawRowView(g-1))
	}
}

func (m *riskMeans) hazardOf(row int) []float64 {
	if m.line.isEvent(row) {
		return m.ofEvents.RawRowView(m.line.timeOf[row])
	}
	return m.ofCensored.RawRowView(m.line.timeOf[row])
}

// takeFrom turns a pair's residual times its regressors into its score residual (Lin and Wei 1989).
func (m *riskMeans) takeFrom(score []float64, partner int, linear float64) {
	floats.AddScaled(score, math.Exp(linear-m.shift), m.hazardOf(partner)[:len(score)])
	if m.line.isEvent(partner) {
		floats.Sub(score, m.atTimes.RawRowView(m.line.timeOf[partner]))
	}
}
