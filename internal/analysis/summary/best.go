package summary

import (
	"cmp"
	"math"
	"slices"

	"github.com/unshuffle/unshuffle/internal/analysis/stats"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/record"
)

// markBest marks the best in a metric, and those that a paired test, with Holm's correction for
// all pairs, cannot tell from it. Oracles stand aside. So does a mean that leaves out
// trials, which would reward failing on the hard ones.
func (b *Block) markBest(series []record.Series, m *metric.Metric) {
	var rivals []int
	for i, row := range b.Rows {
		v := row.Value(m)
		oracle := row.Told.Has(plugin.B) || row.Told.Has(plugin.Permutation)
		alike := !m.Timed || !row.OtherMachine
		if !oracle && alike && v.Kind == Measured && v.Covered == row.Trials {
			rivals = append(rivals, i)
		}
	}
	if len(rivals) == 0 || m.Unranked {
		return
	}
	loss := func(i int) float64 { return m.Loss(b.Rows[i].Value(m).Estimate) }
	slices.SortStableFunc(rivals, func(i, j int) int { return cmp.Compare(loss(i), loss(j)) })
	best := rivals[0]
	if m.Summary == metric.Share && b.Rows[best].Value(m).Estimate == m.Worst() {
		return // None ever succeeded.
	}
	b.Rows[best].Best[m.Name] = true
	var pValues []float64
	for _, i := range rivals[1:] {
		pValues = append(pValues, tieTest(series[i], series[best], m))
	}
	for k, p := range stats.AgainstBest(pValues) {
		b.Rows[rivals[k+1]].Best[m.Name] = p >= Alpha
	}
}

func tieTest(a, b record.Series, m *metric.Metric) float64 {
	gaps := pairedGaps(m, a.Outcomes, b.Outcomes)
	for i, gap := range gaps {
		if math.Abs(gap) < rounding {
			gaps[i] = 0
		}
	}
	// The sign test also serves times, which are skewed, and gaps that never vary.
	if p := stats.TTest(gaps); m.Summary == metric.Mean && !math.IsNaN(p) {
		return p
	}
	return stats.SignTest(countSigns(gaps))
}

// A smaller gap than rounding is no difference.
const rounding = 1e-12

func countSigns(gaps []float64) (above, below int) {
	for _, gap := range gaps {
		if gap >= rounding {
			above++
		} else if gap <= -rounding {
			below++
		}
	}
	return above, below
}
