package amp

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/plugins/internal/given"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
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

// These were set by trial too. An attempt from the sums alone is patient. One from hunches mostly
// fails, so it is short and bold.
var (
	patient = tuning{rounds: 80, caution: 0.99}
	bold    = tuning{rounds: 25, caution: 0.97}
	// The share of U that is noise is unknown, so attempts take these in turn.
	noises = []float64{0.1, 0.01, 0.2}
	// depths is the number of hunches behind each attempt, in turn.
	depths = []int{1, 1, 2, 3}
)

// searcher decides where each attempt starts.
type searcher struct {
	data *given.Data
	// q and u are the deviations within parts, and sums has all that those leave out.
	q, u *mat.Dense
	sums equations
	// stay is negative if the share of rows in place is not given.
	stay float64

	first []hunch
	// tried counts the first hunches that have been followed to each depth.
	tried map[int]int
}

func newSearcher(data *given.Data, clouds *whiten.Clouds, stay float64) *searcher {
	return &searcher{
		data: data, q: rows.Deviations(clouds.Q, data.Parts), u: rows.Deviations(clouds.U, data.Parts),
		sums: equations{clouds.SumsQ, clouds.SumsU}, stay: stay, tried: map[int]int{},
	}
}

// budget is the number of rounds at the usual effort.
func (s *searcher) budget() float64 {
	n := float64(s.q.RawMatrix().Rows)
	size := math.Sqrt(n * max(s.data.TypicalPart(), leastPartners))
	return min(usualRounds*usualRows/max(size, usualRows), roundsPerRow*n)
}

// attempt starts from the sums alone under each noise, then with a bonus for staying, and then from
// hunches. It returns nil once those have run out.
func (s *searcher) attempt(number int) *passing {
	noise := noises[number%len(noises)]
	t := patient
	if number > len(noises) {
		t = bold
	}
	t.stay = max(s.stay, 0)
	if number == len(noises) && s.stay < 0 {
		t.stay = usualStay
	}
	if number <= len(noises) {
		return newPassing(newStart(s.q, s.sums, noise), t)
	}
	if s.first == nil {
		s.first = s.hunches(newStart(s.q, s.sums, noises[0]), nil)
	}
	depth := depths[number%len(depths)]
	if s.tried[depth] == len(s.first) {
		return nil
	}
	first := s.first[s.tried[depth]]
	s.tried[depth]++
	return newPassing(s.follow(first, depth, noise), t)
}

// follow takes a hunch for true, and then the likeliest one given that, up to so many.
func (s *searcher) follow(next hunch, depth int, noise float64) start {
	known := s.sums
	var taken []hunch
	for {
		taken = append(taken, next)
		known = known.with(s.q.RawRowView(next.row), s.u.RawRowView(next.response))
		from := newStart(s.q, known, noise)
		if len(taken) == depth {
			return from
		}
		further := s.hunches(from, taken)
		if further == nil {
			return from
		}
		next = further[0]
	}
}
