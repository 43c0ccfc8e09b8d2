package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/testkit"
)

func TestTheManualGoesFromALinkersOutputToHazardRatios(t *testing.T) {
	follow(t, "families.md")
	truth := map[string]float64{"age_l": 1.05, "smoker_l": 2, "region_l=north": 1, "region_l=west": 1}
	var missed []string
	for _, row := range testkit.ParseCSV(t, readFile(t, "ratios.csv")) {
		ratio := truth[row["term"]]
		if ratio < testkit.Number(t, row["ratio_low"]) || ratio > testkit.Number(t, row["ratio_high"]) {
			missed = append(missed, row["estimator"]+" "+row["term"])
		}
	}
	require.Equal(t, []string{"naive age_l", "naive smoker_l"}, missed)

	require.Contains(t, readFile(t, "fit.html"), "Hazard ratios")
	require.Contains(t, readFile(t, "fit.html"), "intervals as bands")
}

// twoGroups has closed forms: with one 0/1 predictor, a ratio is that of the groups' odds, rates or means.
func twoGroups(t *testing.T) string {
	text := "x,died,visits,cost,log_years,few,never,below\n"
	for i := range 40 {
		x := i / 20
		died := count(i%20 < 5+10*x)
		visits := (1 + 2*x) * (i % 4)
		cost := float64(1+4*x) * float64(1+i%5)
		text += fmt.Sprintf("%d,%d,%d,%g,%v,%d,0,%d\n", x, died, visits, cost, math.Log(float64(1+x)), x*(i%2), i-1)
	}
	return testkit.Write(t, t.TempDir(), "groups.csv", text)
}

func TestRatiosOfTwoGroupsHaveTheirClosedForms(t *testing.T) {
	t.Parallel()
	file := twoGroups(t)
	for flags, want := range map[string]float64{
		"binomial --y died": 9, "poisson --y visits": 3, "poisson --y visits --offset log_years": 1.5, "gamma --y cost": 5,
	} {
		rows := compare(t, "fit "+file+" --x x --estimators naive --format csv --family "+flags).Rows(t)
		require.InEpsilon(t, want, testkit.Number(t, rows[1]["ratio"]), 1e-9, flags)
		if strings.HasPrefix(flags, "binomial") { // This is Woolf's standard error.
			require.InEpsilon(t, math.Sqrt(2.0/5+2.0/15), testkit.Number(t, rows[1]["standard_error"]), 1e-6)
		}
	}
}

func TestWhatAFamilyCannotFitIsRefused(t *testing.T) {
	t.Parallel()
	line := "fit " + twoGroups(t) + " --x x "
	for flags, message := range map[string]string{
		"--family binomial --y visits":          "row 3 has 2 in visits, where --family binomial needs 0 or 1",
		"--family binomial --y few":             "x separates the rows with an event in few",
		"--family poisson --y few":              "x separates the rows with an event in few",
		"--family poisson --y never":            "no events",
		"--family poisson --y below":            "row 1 has -1 in below",
		"--family gamma --y visits":             "a number above 0",
		"--family cox --y cost":                 "needs --event",
		"--family cox --y below --event died":   "a time of 0 or more",
		"--family cox --y cost --event never":   "no event in any row",
		"--family cox --y cost --event few":     "x separates",
		"--y cost --event died":                 "give --family cox too",
		"--family weibull --y cost":             "binomial",
		"--family cox --y 3,4 --event died":     "one column of times",
		"--family cox --y cost --event visits ": "visits",
	} {
		requireRefusal(t, compare(t, line+flags), message)
	}
}

func TestALinearFitOfEventsOrCountsPointsToTheirFamily(t *testing.T) {
	t.Parallel()
	line := twoGroups(t) + " --x x --estimators naive --y "
	for response, family := range map[string]string{"died": "binomial", "visits": "poisson"} {
		_, notes := fitJSON(t, line+response)
		require.Contains(t, strings.Join(notes, "\n"), "give --family "+family)
	}
	_, notes := fitJSON(t, line+"cost")
	require.NotContains(t, strings.Join(notes, "\n"), "--family")
}

// The effect of x is curved and the weights follow x, so the link model fits worst where the weights are large.
func TestWeightsThatFollowAPredictorDoNotDrawTheWrongLinks(t *testing.T) {
	t.Parallel()
	const n = 10_000
	rng := rand.New(rand.NewPCG(32, 1))
	predictors, responses := make([]string, n), make([]string, n)
	for i := range n {
		x := rng.NormFloat64()
		time, event := censored(rng, rng.ExpFloat64()*math.Exp(0.15*x*x-0.6*x), 0.5)
		predictors[i], responses[i] = fmt.Sprint(x, ",", math.Exp(0.4*x)), fmt.Sprint(time, ",", event)
	}
	slope := func(moved int, flags string) float64 {
		lines := []string{"x,w,time,event"}
		for i := range n {
			lines = append(lines, predictors[i]+","+responses[(i+5*count(i%5 < moved))%n])
		}
		file := testkit.Write(t, t.TempDir(), "weighted.csv", strings.Join(lines, "\n"))
		fits, _ := fitJSON(t, file+" --family cox --x x --y time --event event --weights w "+flags)
		require.Equal(t, "ok", fits[0].Trust)
		return fits[0].Coefficients[0][0]
	}
	require.InDelta(t, slope(0, "--estimators naive"), slope(1, "--estimators mixture --share 0.2"), 0.05)
}

func TestOnlyAPluginThatDeclaresAFamilyGetsIt(t *testing.T) {
	t.Parallel()
	script := testkit.Write(t, t.TempDir(), "counts.py", `import numpy as np
INFO = {"uses": ["poisson"]}
def fit(X, Y, family):
    assert family == "poisson" and (Y == np.round(Y)).all()
    return {"coefficients": np.linalg.lstsq(X, np.log(Y + 0.5), rcond=None)[0]}
`)
	testkit.NeedInterpreter(t, script)
	line := "--family poisson,gamma --n 400 --p 2 --m 1 --h 0 --sigma 0.2 --trials 3 --format csv --estimators naive,onestep,"
	statuses := map[string]string{}
	for _, row := range compare(t, line+script).Rows(t) {
		if row["metric"] == "b_error" {
			statuses[row["family"]+" "+filepath.Base(row["estimator"])] = row["status"]
			if row["estimator"] == "naive" {
				require.Less(t, testkit.Number(t, row["estimate"]), 0.1)
			}
		}
	}
	require.Equal(t, map[string]string{
		"poisson naive": "measured", "poisson onestep": "not_applicable", "poisson counts.py": "measured",
		"gamma naive": "measured", "gamma onestep": "not_applicable", "gamma counts.py": "not_applicable",
	}, statuses)
}
