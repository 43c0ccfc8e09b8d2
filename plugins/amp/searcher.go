package amp

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/plugins/internal/given"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
	"github.com/unshuffle/unshuffle/plugins/internal/trace"
	"github.com/unshuffle/unshuffle/plugins/internal/whiten"
)

// These constants were set by trial.
const (
	// The budget is usualRounds up to usualRows, and falls in proportion to the rows beyond.
	usualRounds = 5000
	usualRows   = 500
	// A few rows need no more than roundsPerRow each, and a row costs at least as much as leastPartners.
	roundsPerRow  = 25
	leastPartners = 64
	// usualStay is the prior share of rows in place, in the one attempt that has one unasked.
	usualStay = 0.03
)

// These were set by trial too. An attempt from the sums alone is patient. One from anchors mostly
// fails, so it is short and bold.
var (
	patient = tuning{rounds: 80, caution: 0.99}
	bold    = tuning{rounds: 25, caution: 0.97}
	// The share of U that is noise is unknown, so attempts take these in turn.
	noises = []float64{0.1, 0.01, 0.2}
	// depths is the number of anchors behind each attempt, in turn.
	depths = []int{1, 1, 2, 3}
)

// searcher decides where each attempt starts.
type searcher struct {
	data   *given.Data
	clouds *whiten.Clouds
	// q and u are the deviations within parts, and sums has all that those leave out.
	q, u *mat.Dense
	sums equations
	// stay is negative if the share of rows in place is not given.
	stay float64
	// recorder is nil unless a trace is wanted.
	recorder *trace.Recorder
}

// newSearcher returns nil if X or Y is constant.
func newSearcher(data *given.Data, stay float64) *searcher {
	clouds := whiten.NewClouds(data.X, data.Y, data.Parts, math.MaxInt)
	if clouds == nil {
		return nil
	}
	return &searcher{
		data: data, clouds: clouds, q: rows.Deviations(clouds.Q, data.Parts),
		u:    rows.Deviations(clouds.U, rows.Before(data.Parts, clouds.U.RawMatrix().Rows)),
		sums: equations{clouds.SumsQ, clouds.SumsU}, stay: stay,
	}
}

// budget is the number of rounds at the usual effort.
func (s *searcher) budget() float64 {
	n := float64(s.q.RawMatrix().Rows)
	size := math.Sqrt(n * max(s.data.TypicalPart(), leastPartners))
	return min(usualRounds*usualRows/max(size, usualRows), roundsPerRow*n)
}

// attempts start from the sums alone under each noise, then with a bonus for staying, then from the rows'
// lengths, and then from anchors until those run out.
func (s *searcher) attempts(yield func(*passing) bool) {
	t := patient
	t.stay = max(s.stay, 0)
	for _, noise := range noises {
		if !yield(newPassing(newStart(s.q, s.sumsUnder(noise), noise), t)) {
			return
		}
	}
	first, staying := newStart(s.q, s.sumsUnder(noises[0]), noises[0]), t
	if s.stay < 0 {
		staying.stay = usualStay
	}
	if !yield(newPassing(first, staying)) {
		return
	}
	for radial := range s.radialAttempts {
		if !yield(radial) {
			return
		}
	}
	t.rounds, t.caution = bold.rounds, bold.caution
	anchors := s.anchors(first, nil)
	// tried counts the anchors that have been followed to each depth.
	tried := map[int]int{}
	for number := len(noises) + 1; ; number++ {
		depth := depths[number%len(depths)]
		if tried[depth] == len(anchors) {
			return
		}
		from := s.follow(anchors[tried[depth]], depth, noises[number%len(noises)])
		if !yield(newPassing(from, t)) {
			return
		}
		tried[depth]++
	}
}

// sumsUnder weakens the sums as far as lost responses add to their noise.
func (s *searcher) sumsUnder(noise float64) equations {
	lost := float64(s.data.Lost()) / float64(s.data.Rows())
	weight := math.Sqrt(noise / (noise + lost))
	weakened := equations{&mat.Dense{}, &mat.Dense{}}
	weakened.q.Scale(weight*math.Sqrt(1-lost), s.sums.q)
	weakened.u.Scale(weight, s.sums.u)
	return weakened
}

// follow takes an anchor for true, and then the likeliest one given that, up to so many.
func (s *searcher) follow(next anchor, depth int, noise float64) start {
	known := s.sumsUnder(noise)
	var taken []anchor
	for {
		taken = append(taken, next)
		known = known.with(s.q.RawRowView(next.row), s.u.RawRowView(next.response))
		from := newStart(s.q, known, noise)
		if len(taken) == depth {
			return from
		}
		further := s.anchors(from, taken)
		if further == nil {
			return from
		}
		next = further[0]
	}
}
