// Package leaderboard ranks estimators over all the points of a set-up. A study's records and
// their summary go in, and a [Board] comes out. Start at [New].
package leaderboard

import (
	"cmp"
	"math"
	"slices"

	"github.com/unshuffle/unshuffle/internal/analysis/stats"
	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/group"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/record"
)

// Leaderboard is the result of a suite.
type Leaderboard struct {
	Boards []Board
	// Yours lists the labels on which it ends with a verdict.
	Yours []string
}

// SetUp describes a study of a suite.
type SetUp struct {
	Name, Version, About, Follows, Differs string
	Score                                  *metric.Metric
	Quick                                  bool
	Trials                                 int
	Seed                                   uint64
}

// Board is one set-up's entries, from the highest score down, with the oracles last.
type Board struct {
	SetUp
	Entries []Entry
	// Report has each point's summary.
	Report summary.Report
	// Unsolved lists the points at which no competitor succeeds in half of the trials.
	Unsolved []data.Cell
}

// Standing is an entry's place on its board.
type Standing string

// The standings.
const (
	// Wins means that it is better than every other by the paired test.
	Wins Standing = "wins"
	// Ties means that it is the best or cannot be told from it, and is not alone in that.
	Ties  Standing = "ties"
	Loses Standing = "loses"
	// Unsolved means that no competitor ever succeeded.
	Unsolved Standing = "unsolved"
	// Undecided means that the trials are too few for any difference, however large, to pass the test.
	Undecided     Standing = "undecided"
	Oracle        Standing = "oracle"
	NotApplicable Standing = "not_applicable"
)

// New takes the series of every estimator at every point, with their summary.
func New(setUp SetUp, series []record.Series, report summary.Report) Board {
	b := Board{SetUp: setUp, Report: report}
	for _, own := range group.By(series, func(s record.Series) string { return s.Label }) {
		b.Entries = append(b.Entries, b.newEntry(own))
	}
	slices.SortStableFunc(b.Entries, func(x, y Entry) int {
		return cmp.Or(x.group()-y.group(), cmp.Compare(y.Score.Estimate, x.Score.Estimate))
	})
	b.rank()
	b.findUnsolved()
	return b
}

// competitors are the entries that were told no answer, and have a score.
func (b *Board) competitors() []Entry {
	end := slices.IndexFunc(b.Entries, func(e Entry) bool { return e.group() > 0 })
	if end < 0 {
		return b.Entries
	}
	return b.Entries[:end]
}

// rank tests each competitor against the best, with Holm's correction for all pairs.
func (b *Board) rank() {
	competitors := b.competitors()
	if len(competitors) == 0 || competitors[0].Score.Estimate == 0 {
		for i := range competitors {
			competitors[i].Standing = Unsolved
		}
		return
	}
	best, rivals := &competitors[0], competitors[1:]
	var pValues []float64
	for _, rival := range rivals {
		gaps := make([]int, b.Trials)
		for trial := range gaps {
			gaps[trial] = best.successes[trial] - rival.successes[trial]
		}
		pValues = append(pValues, stats.SignFlipTest(gaps))
	}
	best.Standing = Wins
	for i, p := range stats.AgainstBest(pValues) {
		rivals[i].HolmP, rivals[i].Standing = p, Loses
		if p >= summary.Alpha {
			best.Standing, rivals[i].Standing = Ties, Ties
		}
	}
	pairs := len(competitors) * len(rivals) / 2
	if leastP := float64(pairs) * math.Ldexp(2, -b.Trials); leastP >= summary.Alpha {
		for i := range competitors {
			competitors[i].Standing = Undecided
		}
	}
}

func (b *Board) findUnsolved() {
	for _, block := range b.Report.Blocks {
		solves := func(e Entry) bool { return block.Row(e.Label).Value(b.Score).Estimate >= 0.5 }
		if !slices.ContainsFunc(b.competitors(), solves) {
			b.Unsolved = append(b.Unsolved, block.Cell)
		}
	}
}

// Entry returns the one with this label, or nil.
func (b Board) Entry(label string) *Entry {
	i := slices.IndexFunc(b.Entries, func(e Entry) bool { return e.Label == label })
	if i < 0 {
		return nil
	}
	return &b.Entries[i]
}

// BestBut returns the best competitor with another label, or nil.
func (b Board) BestBut(label string) *Entry {
	i := slices.IndexFunc(b.competitors(), func(e Entry) bool { return e.Label != label })
	if i < 0 {
		return nil
	}
	return &b.Entries[i]
}

// Verdict lists the set-ups in which an estimator has each standing.
func (l Leaderboard) Verdict(label string) map[Standing][]string {
	setUps := map[Standing][]string{}
	for _, b := range l.Boards {
		if own := b.Entry(label); own != nil {
			setUps[own.Standing] = append(setUps[own.Standing], b.Name)
		}
	}
	return setUps
}

// AlwaysFailed lists the estimators that failed every trial they had, in every set-up.
func (l Leaderboard) AlwaysFailed() []string {
	var whole summary.Report
	for _, b := range l.Boards {
		whole.Blocks = append(whole.Blocks, b.Report.Blocks...)
	}
	return whole.AlwaysFailed()
}
