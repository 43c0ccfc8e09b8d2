package linkage

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unshuffle/unshuffle/plugins/internal/rows"
)

// These constants were set by trial.
const (
	// sampledRows is the number of fitted values that stand for a whole part, which keeps EM linear in n.
	sampledRows = 128
	// leastSmoothShare is a floor under a sampled density, which is far too low where
	// the noise is small against the gaps between the sampled rows.
	leastSmoothShare = 1e-3
	// shareSteps is the number of EM steps that weigh the smooth density against the implied one.
	shareSteps = 3
)

// movedDensity is the log density of each row of Y, were it to belong to another row of X.
type movedDensity struct {
	logs []float64
	// smoothShare is the weight of the smooth density in small blocks. It covers a response whose own
	// row of X is not in the file.
	smoothShare float64
}

// newMovedDensity starts as the smooth density, which needs no fit.
func newMovedDensity(smooth []float64) movedDensity { return movedDensity{smooth, 0.5} }

// listed reports whether the row is in a block so small that all its partners can be counted.
func (d *Data) listed(row int) bool {
	size := len(d.PartOf(row))
	return d.told() && size > 1 && size <= sampledRows
}

// updateMoved takes the density that the fit implies: that of the noise, averaged over the fitted
// values of the row's possible partners. In a large part under Gaussian noise the smooth one serves.
func (m *Model) updateMoved() {
	logs := slices.Clone(m.smooth)
	samples := make([][]int, len(m.parts))
	for _, i := range m.order {
		part := m.partOf[i]
		if len(samples[part]) < sampledRows && len(m.parts[part]) > 1 && (m.noise.df > 0 || m.listed(i)) {
			samples[part] = append(samples[part], i)
		}
	}
	for part, sample := range samples {
		if sample != nil {
			m.implyDensity(logs, m.parts[part], sample)
		}
	}
	m.moved = movedDensity{logs, m.weighSmooth(logs)}
	weight := m.moved.smoothShare
	for i, smooth := range m.smooth {
		if m.listed(i) {
			logs[i] = logSum(logs[i]+math.Log(1-weight), smooth+math.Log(weight))
		} else {
			logs[i] = max(logs[i], smooth+math.Log(leastSmoothShare))
		}
	}
}

func (m *Model) implyDensity(logs []float64, part, sample []int) {
	logDensity := m.noise.logDensity()
	responses := m.noise.whiten(rows.Pick(m.y, part))
	eachDistance(responses, m.noise.whiten(rows.Pick(m.fitted, sample)), func(t int, squares []float64) {
		others := float64(len(sample))
		own := slices.Index(sample, part[t])
		if own >= 0 { // A moved row does not belong to its own fitted value.
			squares[own] = math.Inf(1)
			others--
		}
		nearest := m.noise.toDensities(squares)
		logs[part[t]] = logDensity(nearest) + math.Log(floats.Sum(squares)/others)
	})
}

// weighSmooth finds the share of the moved rows in small blocks that the smooth density explains.
func (m *Model) weighSmooth(implied []float64) float64 {
	share := m.moved.smoothShare
	for range shareSteps {
		explained, moved := 0.0, trace
		for i, w := range m.inPlace {
			if m.listed(i) {
				explained += (1 - w) * share / (share + (1-share)*math.Exp(implied[i]-m.smooth[i]))
				moved += 1 - w
			}
		}
		share = min(max(explained/moved, leastSmoothShare), 1-leastSmoothShare)
	}
	return share
}

// logSum is log(eᵃ + eᵇ).
func logSum(a, b float64) float64 { return max(a, b) + math.Log1p(math.Exp(-math.Abs(a-b))) }
