package record_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/record"
)

func scoredOutcome(trial int, recovery float64, scores ...metric.Scored) record.Outcome {
	o := record.Outcome{Trial: trial, Values: firstValues(recovery)}
	for _, scored := range scores {
		o.Values.AddScores(scored)
	}
	return o
}

func hit(scorer string, value float64) metric.Scored {
	return metric.Scored{Scorer: scorer, Shares: []metric.Named{{Name: "hit", Value: value}}}
}

func TestLinesOfATrialShareScoresOnlyIfTheyAgree(t *testing.T) {
	var set record.Set
	set.Add(record.Key{}, scoredOutcome(0, 1, hit("a", 1), metric.Scored{Scorer: "b", Problem: "it failed"}))
	set.Add(record.Key{}, scoredOutcome(0, 1, hit("a", 0), hit("b", 1)))
	set.Add(record.Key{}, scoredOutcome(0, 0, hit("c", 1)))
	outcomes := set.Outcomes(record.Key{})
	require.Len(t, outcomes, 1)
	require.Equal(t, []metric.Scored{hit("a", 1), hit("b", 1)}, outcomes[0].Values.Scores())
}

func TestFailuresBeyondTheScoredTrialsDoNotCountAgainstAShare(t *testing.T) {
	failed := func(trial int) record.Outcome {
		return record.Outcome{Trial: trial, Status: record.Failed, Values: metric.NoValues()}
	}
	s := record.Series{
		Scorers:  []*metric.Scorer{{ID: "a"}},
		Outcomes: []record.Outcome{scoredOutcome(0, 1, hit("a", 1)), failed(1), scoredOutcome(2, 1), failed(3)},
	}
	share := metric.Find(record.Metrics([]record.Series{s}), "hit")
	require.Equal(t, metric.Share, share.Summary)
	require.Equal(t, s.Outcomes[:2], s.For(share))
	require.Equal(t, s.Outcomes, s.For(metric.Recovery))
}

func TestBooleansAmongNumbersNeverTurnTheDirectionRound(t *testing.T) {
	beside := func(value float64) *metric.Metric {
		number := metric.Scored{Scorer: "a", Means: []metric.Named{{Name: "hit", Value: value}}}
		s := record.Series{
			Scorers:  []*metric.Scorer{{ID: "a"}},
			Outcomes: []record.Outcome{scoredOutcome(0, 1, number), scoredOutcome(1, 1, hit("a", 0))},
		}
		m := metric.Find(record.Metrics([]record.Series{s}), "hit")
		require.Equal(t, []float64{value, 0}, []float64{s.Outcomes[0].Value(m), s.Outcomes[1].Value(m)})
		return m
	}
	require.Equal(t, metric.Share, beside(1).Summary)
	require.True(t, beside(1).HigherIsBetter)
	require.Equal(t, metric.Mean, beside(0.5).Summary)
	require.True(t, beside(0.5).Unranked)
}
