package leaderboard_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"unique"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/analysis/leaderboard"
	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/record"
)

const trials = 12

// board takes, for each label, a text for each point with a letter for each trial: 1 or 0, f for a
// failure, and n for not applicable. Later trials are missing.
func board(results ...[]string) leaderboard.Board {
	var series []record.Series
	for point := range len(results[0]) - 1 {
		for _, own := range results {
			s := record.Series{Missing: trials - len(own[1+point])}
			s.Cell, s.Label = data.PaperCell(10, 1, 1, 2, float64(1+point)), own[0]
			if s.Label == "oracle" {
				s.Told = plugin.NewTold(plugin.B.Name)
			}
			for trial, letter := range own[1+point] {
				o := record.Outcome{Trial: trial, Values: metric.NoValues(), Machine: unique.Make(record.Machine{})}
				o.Status = map[rune]record.Status{'f': record.Failed, 'n': record.NotApplicable}[letter]
				if o.Status == record.OK {
					o.Values.Set(metric.Recovery, float64(letter-'0'))
					o.Values.Set(metric.Seconds, float64(1+point))
				} else {
					o.Detail = &plugin.Detail{Message: "why"}
				}
				s.Outcomes = append(s.Outcomes, o)
			}
			series = append(series, s)
		}
	}
	setUp := leaderboard.SetUp{Score: metric.Recovery, Trials: trials}
	return leaderboard.New(setUp, series, summary.Summarize(series, summary.Options{}))
}

func standings(b leaderboard.Board) (texts []string) {
	for _, e := range b.Entries {
		texts = append(texts, e.Label+" "+string(e.Standing))
	}
	return texts
}

const all, none, declined = "111111111111", "000000000000", "nnnnnnnnnnnn"

func TestOnlyAClearLeadWins(t *testing.T) {
	b := board([]string{"oracle", all, all}, []string{"weak", none, none}, []string{"strong", all, none}, []string{"other", declined, declined})
	require.Equal(t, []string{"strong wins", "weak loses", "oracle oracle", "other not_applicable"}, standings(b))
	require.Equal(t, []float64{0.5, 1.5, 2.0 / 4096}, []float64{b.Entries[0].Score.Estimate, b.Entries[0].Seconds, b.Entries[1].HolmP})
	require.Equal(t, []data.Cell{data.PaperCell(10, 1, 1, 2, 2)}, b.Unsolved, "the oracle's success does not count")

	b = board([]string{"close", "111111111000"}, []string{"strong", all}, []string{"weak", none})
	require.Equal(t, []string{"strong ties", "close ties", "weak loses"}, standings(b))
	require.Equal(t, "close", b.BestBut("strong").Label)
	require.Equal(t, []string{"a unsolved", "b unsolved"}, standings(board([]string{"a", none}, []string{"b", none})))
}

func TestATrialWithoutAnAnswerIsAMiss(t *testing.T) {
	b := board([]string{"picky", all, declined}, []string{"slow", all, "fff"}, []string{"steady", all, all})
	require.Equal(t, []string{"steady wins", "picky loses", "slow loses"}, standings(b))
	picky, slow := b.Entry("picky"), b.Entry("slow")
	require.Equal(t, []any{0.5, 12, 0.5, 3, 9}, []any{picky.Score.Estimate, picky.Declined, slow.Score.Estimate, slow.Failed, slow.Missing})
}

// equals are twelve estimators that succeed by chance, each with an error of the same distribution.
func equals(rng *rand.Rand, trials int, rate float64) (series []record.Series) {
	for i := range 12 {
		s := record.Series{Source: record.Source{Cell: data.PaperCell(10, 1, 1, 2, 1)}}
		s.Label = strconv.Itoa(i)
		for trial := range trials {
			o := record.Outcome{Trial: trial, Values: metric.NoValues(), Machine: unique.Make(record.Machine{})}
			o.Values.Set(metric.Recovery, math.Floor(rng.Float64()+rate))
			o.Values.Set(metric.BError, rng.ExpFloat64())
			o.Values.Set(metric.Seconds, rng.ExpFloat64())
			s.Outcomes = append(s.Outcomes, o)
		}
		series = append(series, s)
	}
	return series
}

func TestAmongEqualsALoserIsCalledInAtMostOneRunInTwenty(t *testing.T) {
	const runs, trials = 500, 100
	rng := rand.New(rand.NewPCG(1, 2))
	called := map[string]int{}
	for range runs {
		series := equals(rng, trials, 0.5)
		report := summary.Summarize(series, summary.Options{})
		board := leaderboard.New(leaderboard.SetUp{Score: metric.Recovery, Trials: trials}, series, report)
		if slices.ContainsFunc(board.Entries, func(e leaderboard.Entry) bool { return e.Standing == leaderboard.Loses }) {
			called["standing"]++
		}
		for _, m := range []*metric.Metric{metric.Recovery, metric.BError, metric.Seconds} {
			if slices.ContainsFunc(report.Blocks[0].Rows, func(row summary.Row) bool { return !row.Best[m.Name] }) {
				called["bold "+m.Name]++
			}
		}
	}
	t.Log(called, "of", runs)
	require.Len(t, called, 4, "a test that never calls a loser has no power")
	for name, count := range called {
		require.LessOrEqual(t, count, runs/20, name)
	}
}

// A clean sweep of 12 trials has p = 2⁻¹¹, which is below 5% for the 91 pairs of 14 and not for the 105 of 15.
func TestTooFewTrialsForSoManyPairsDecideNothing(t *testing.T) {
	for rivals, want := range map[int]leaderboard.Standing{13: leaderboard.Wins, 14: leaderboard.Undecided} {
		results := [][]string{{"strong", all}}
		for i := range rivals {
			results = append(results, []string{strconv.Itoa(i), none})
		}
		require.Equal(t, want, board(results...).Entries[0].Standing)
	}
}
