package amp

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
)

// These constants were set by trial.
const (
	// Anchors are about the unusualRows longest responses, each with its likeliest partners.
	unusualRows       = 64
	partnersOfEachRow = 32
)

// anchor is one link taken for true. An unusual response has few likely partners, and a single right link
// doubles what the mean tells of B.
type anchor struct {
	response, row int
	logChance     float64
}

// anchors lists the likeliest links under a start, from the likeliest on. It leaves out the rows of
// those that are taken.
func (s *searcher) anchors(from start, taken []anchor) (all []anchor) {
	guess := newPassing(from, tuning{caution: 1}).predict()
	lengths := rows.Dots(lsq.Mul(s.u, guess.Precision), s.u)
	centres := lsq.Mul(guess.Centres, guess.Precision)
	centreLengths := rows.Dots(centres, guess.Centres)
	logVolumes := make([]float64, len(guess.Variances))
	for j, variance := range guess.Variances {
		logVolumes[j] = float64(s.u.RawMatrix().Cols) / 2 * math.Log(variance)
	}
	for _, h := range taken {
		lengths[h.response] = 0
		logVolumes[h.row] = math.Inf(1)
	}

	unusual := largest(lengths, unusualRows)
	products := lsq.Mul(rows.Pick(s.u, unusual), centres.T())
	for t, i := range unusual {
		partners := s.data.Parts[s.data.PartOf(i)]
		if lengths[i] == 0 || len(partners) <= len(taken) {
			continue
		}
		logs := make([]float64, len(partners))
		for k, j := range partners {
			logs[k] = -(lengths[i]+centreLengths[j]-2*products.At(t, j))/2/guess.Variances[j] - logVolumes[j]
		}
		total := floats.LogSumExp(logs)
		wanted := partnersOfEachRow
		if len(taken) > 0 { // Only the best of these is ever used.
			wanted = 1
		}
		for _, k := range largest(logs, wanted) {
			all = append(all, anchor{response: i, row: partners[k], logChance: logs[k] - total})
		}
	}
	slices.SortStableFunc(all, func(a, b anchor) int { return cmp.Compare(b.logChance, a.logChance) })
	return all
}

// largest returns the positions of at most so many of the largest values.
func largest(values []float64, count int) []int {
	if count == 1 {
		return []int{floats.MaxIdx(values)}
	}
	order := assign.Identity(len(values))
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(values[b], values[a]) })
	return order[:min(count, len(order))]
}
