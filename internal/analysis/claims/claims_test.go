package claims

import (
	"math"
	"math/rand/v2"
	"testing"
	"unique"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/analysis"
	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/study"
	"github.com/unshuffle/unshuffle/internal/testkit"
)

// world gives the value of every metric in a trial. NaN is a crash, and −1 no record.
type world func(side analysis.Side, trial int) float64

func resolve(t *testing.T, text string) *study.Study {
	t.Helper()
	spec, err := study.Parse("s.yaml", []byte(text))
	require.NoError(t, err)
	s, err := spec.Override(study.Spec{Grids: []study.Grid{{}}}).Resolve()
	require.NoError(t, err)
	return s
}

func (w world) series(side analysis.Side, trials int) record.Series {
	s := record.Series{Source: record.Source{Generator: synth.Version, Seed: 1, Cell: side.Cell}, Estimator: plugin.Estimator{Label: side.Label}}
	for trial := range trials {
		v := w(side, trial)
		o := record.Outcome{Trial: trial, Values: firstValues(v, v, v, v, v, v)}
		if math.IsNaN(v) {
			o.Status, o.Detail = record.Failed, &plugin.Detail{}
		}
		if v != -1 {
			s.Outcomes = append(s.Outcomes, o)
		}
	}
	return s
}

// run also returns the most trials that were asked of each side.
func (w world) run(t *testing.T, s *study.Study, baseline ...record.Series) (*Plan, map[analysis.Side]int) {
	t.Helper()
	plan, err := NewPlan(s, []plugin.Estimator{{Label: "a"}, {Label: "b"}})
	require.NoError(t, err)
	err = plan.UseBaseline(baseline)
	require.NoError(t, err)
	asked := map[analysis.Side]int{}
	require.NoError(t, plan.Run(func(needs []analysis.Need) (series []record.Series, _ error) {
		for _, need := range needs {
			series, asked[need.Side] = append(series, w.series(need.Side, need.Trials)), need.Trials
		}
		return series, nil
	}))
	return plan, asked
}

func (w world) judge(t *testing.T, claim string) *Comparison {
	t.Helper()
	plan, _ := w.run(t, resolve(t, "{trials: 400, data: {snr: 2}, claims: [{estimator: a, "+claim+"}]}"))
	return plan.Claims[0].Comparisons[0]
}

// coins recovers at a rate, independently for every side and trial.
func coins(seed uint64, rate func(analysis.Side) float64) world {
	return func(side analysis.Side, trial int) float64 {
		stream := uint64(trial)<<16 | uint64(side.Label[0])<<8 | uint64(side.Cell.SNR)
		if rand.New(rand.NewPCG(seed*0x9e3779b97f4a7c15, stream*0xd1342543de82ef95)).Float64() < rate(side) {
			return 1
		}
		return 0
	}
}

// At the boundary, a claim that is false by a hair must rarely hold, and one that
// is true by a hair rarely fail. Alpha is large so that an excess would show.
func TestLongWrongVerdictsStayWithinAlpha(t *testing.T) {
	testkit.Long(t)
	const runs, alpha = 800, 0.1
	for claim, rates := range map[string][2]float64{
		"at_least: 0.9, where: {snr: 2}":                  {0.9, 0},
		"at_most: 0.5":                                    {0.5, 0}, // in two cells
		"versus: b, at_least: 0, where: {snr: 2}":         {0.6, 0.6},
		"no_worse_than: b, margin: 0.05, where: {snr: 2}": {0.95, 1},
		"versus: b, at_least: 0.2, where: {snr: 2}":       {0.6, 0.4},
		"rises_with: snr":                                 {0.5, 0},
	} {
		t.Run(claim, func(t *testing.T) {
			t.Parallel()
			s := resolve(t, "{trials: 400, alpha: 0.1, data: {snr: [2, 3]}, claims: [{estimator: a, metric: recovery, "+claim+"}]}")
			verdicts := map[string]int{}
			for seed := range uint64(runs) {
				plan, _ := coins(seed, func(side analysis.Side) float64 { return rates[side.Label[0]-'a'] }).run(t, s)
				verdicts[plan.Claims[0].Verdict()]++
			}
			t.Log(verdicts)
			require.LessOrEqual(t, float64(max(verdicts[Holds], verdicts[Fails])), alpha*runs)
			require.Positive(t, verdicts[Holds]+verdicts[Fails], "the claim is not at its boundary")
		})
	}
}

func TestClearClaimsAreDecidedEarlyAndCostNoMore(t *testing.T) {
	s := resolve(t, `{trials: 3200, data: {snr: [2, 3, 5]}, claims: [
		{estimator: a, metric: recovery, where: {snr: 2}, at_least: 0.6},
		{estimator: b, metric: recovery, where: {snr: 3}, at_least: 0.9}]}`)
	for seed := range uint64(200) {
		plan, asked := coins(seed, func(analysis.Side) float64 { return 0.95 }).run(t, s)
		require.Equal(t, Holds, plan.Claims[0].Verdict())
		require.Len(t, asked, 2)
		require.LessOrEqual(t, asked[analysis.Side{Label: "a", Cell: s.Cells[0]}], 100)
		require.Greater(t, asked[analysis.Side{Label: "b", Cell: s.Cells[1]}], 50)
	}
}

func TestAgreeingEstimatorsNeedAMargin(t *testing.T) {
	agree := world(func(_ analysis.Side, trial int) float64 { return float64(trial % 2) })
	k := agree.judge(t, "metric: recovery, no_worse_than: b, margin: 0.05")
	require.Equal(t, Holds, k.Verdict)
	require.InDelta(t, 1-math.Pow(0.01/4/2, 1.0/200), k.High, 1e-9)
	require.Equal(t, -k.High, k.Low)
	require.Equal(t, Undecided, agree.judge(t, "metric: recovery, versus: b, at_least: 0").Verdict)
	require.Contains(t, agree.judge(t, "metric: b_error, no_worse_than: b, margin: 0.05").Notes[0], "claim on recovery")
}

func TestUndecidedSaysHowManyTrialsWouldSettleIt(t *testing.T) {
	perfect := world(func(analysis.Side, int) float64 { return 1 })
	k := perfect.judge(t, "metric: recovery, at_least: 0.99")
	require.Equal(t, Undecided, k.Verdict)
	require.Equal(t, 620, k.Needed) // 0.99^619 < 0.01 over five looks
	plan, _ := perfect.run(t, resolve(t, "{trials: 620, data: {snr: 2}, claims: [{estimator: a, metric: recovery, at_least: 0.99}]}"))
	require.Equal(t, Holds, plan.Claims[0].Verdict())
}

func TestNoCrashOrSkipHelpsAClaim(t *testing.T) {
	for _, c := range []struct {
		claim, victim string
		a, b          float64
	}{
		{"metric: recovery, at_most: 0.1", "a", 0, 0},
		{"metric: recovery, versus: b, at_least: 0.9", "b", 1, 0},
		{"metric: recovery, versus: b, at_most: -0.9", "a", 0, 1},
		{"metric: wrong_rows, at_most: 0.2", "a", 0.1, 0},
		{"metric: wrong_rows, versus: b, at_most: -0.7", "b", 0.1, 0.9},
		{"metric: b_error, at_most: 100", "a", 0.1, 0},
		{"metric: seconds, at_most: 100", "a", 0.1, 0},
		{"metric: time_ratio, versus: b, at_most: 100", "b", 0.1, 0.1},
	} {
		spoiled := func(every int, by float64) world {
			return func(side analysis.Side, trial int) float64 {
				v := map[string]float64{"a": c.a, "b": c.b}[side.Label]
				if side.Label == c.victim && trial%every == every-1 {
					return by
				} else if v != math.Trunc(v) && side.Label == "a" {
					return v + float64(trial%3)/100
				}
				return v
			}
		}
		require.Equal(t, Holds, spoiled(1000, 0).judge(t, c.claim).Verdict, c.claim)
		require.Equal(t, Undecided, spoiled(4, math.NaN()).judge(t, c.claim).Verdict, c.claim)
		require.Equal(t, Undecided, spoiled(50, -1).judge(t, c.claim).Verdict, c.claim)
		require.Equal(t, Fails, spoiled(1, math.NaN()).judge(t, c.claim).Verdict, c.claim)
	}
}

func TestATrendComparesEachAdjacentPair(t *testing.T) {
	s := resolve(t, "{data: {n: [400, 100, 200], p: 0.1n, snr: [2, 3]}, claims: [{estimator: a, metric: recovery, rises_with: n}]}")
	rates := map[int]float64{100: 0, 200: 0.5, 400: 1}
	plan, _ := coins(1, func(side analysis.Side) float64 { return rates[side.Cell.N] }).run(t, s)
	require.Len(t, plan.Claims[0].Comparisons, 4)
	require.Equal(t, Holds, plan.Claims[0].Verdict())
	rates = map[int]float64{100: 0, 200: 1, 400: 0.6} // a fitted slope would rise
	plan, _ = coins(1, func(side analysis.Side) float64 { return rates[side.Cell.N] }).run(t, s)
	require.Equal(t, Fails, plan.Claims[0].Verdict())
}

func TestTimesFromAnotherMachineDecideNothing(t *testing.T) {
	s := resolve(t, "{data: {snr: 2}, claims: [{estimator: a, metric: time_ratio, versus: baseline, at_most: 2}]}")
	steady := world(func(analysis.Side, int) float64 { return 0.5 })
	baseline := steady.series(analysis.Side{Label: "a", Cell: s.Cells[0]}, 100)
	plan, _ := steady.run(t, s, baseline)
	require.Equal(t, Holds, plan.Claims[0].Verdict())
	for i := range baseline.Outcomes {
		baseline.Outcomes[i].Machine = unique.Make(record.Machine{CPU: "another"})
	}
	plan, _ = steady.run(t, s, baseline)
	require.Equal(t, Undecided, plan.Claims[0].Verdict())
}

// One look at alpha 0.01 needs seven wins in seven, since 2⁻⁷ < 0.01 < 2⁻⁶.
func TestTheSignTestDecidesAtItsLevelAndNoSooner(t *testing.T) {
	s := resolve(t, "{trials: 50, data: {snr: 2}, claims: [{estimator: a, metric: recovery, versus: b, at_least: 0}]}")
	for _, c := range []struct {
		winner  string
		wins    int
		verdict string
	}{{"a", 6, Undecided}, {"a", 7, Holds}, {"b", 6, Undecided}, {"b", 7, Fails}} {
		plan, _ := world(func(side analysis.Side, trial int) float64 {
			return map[bool]float64{true: 1}[side.Label == c.winner && trial < c.wins]
		}).run(t, s)
		require.Equal(t, c.verdict, plan.Claims[0].Verdict(), c)
	}
}

// The mean is 0.5 and its standard error 0.1/7. The 99% point of t with 49 degrees of freedom is 2.405.
func TestAClaimOnAMeanDecidesAtItsLevelAndNoSooner(t *testing.T) {
	alternating := world(func(_ analysis.Side, trial int) float64 { return 0.4 + 0.2*float64(trial%2) })
	for bound, verdict := range map[string]string{"0.5345": Holds, "0.5342": Undecided, "0.4658": Undecided, "0.4655": Fails} {
		plan, _ := alternating.run(t, resolve(t, "{trials: 50, data: {snr: 2}, claims: [{estimator: a, metric: b_error, at_most: "+bound+"}]}"))
		require.Equal(t, verdict, plan.Claims[0].Verdict(), bound)
	}
}
