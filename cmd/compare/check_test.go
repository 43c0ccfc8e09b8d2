package main

import (
	"encoding/json"
	"encoding/xml"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/testkit"
)

func claimsFile(t *testing.T, estimators, claims string) string {
	t.Helper()
	return testkit.Write(t, t.TempDir(), "s.yaml",
		"trials: 200\ndata: {n: 60, p: 6, m: 6, h: 10, snr: [1, 1000]}\nestimators: ["+estimators+"]\nclaims: ["+claims+"]")
}

func TestVerdictsReachTheExitStatusAndEveryFormat(t *testing.T) {
	const holds = "{name: 'a <b> & c', estimator: altmin, metric: recovery, rises_with: snr}, {estimator: altmin, metric: b_error, falls_with: snr}"
	const undecided = ", {estimator: oracle-b, metric: recovery, where: {snr: 1000}, at_least: 0.99}"
	const fails = ", {estimator: altmin, metric: recovery, at_least: 0.5}"
	out := t.TempDir()
	for claims, status := range map[string]int{holds: 0, holds + undecided: exitUndecided, holds + undecided + fails: exitFailed} {
		file, junit := claimsFile(t, "altmin, oracle-b", claims), filepath.Join(t.TempDir(), "claims.xml")
		table := compare(t, "check", file, "--out", out, "--junit", junit)
		require.Equal(t, status, table.Status, table.Stderr)
		require.Contains(t, table.Stdout, "HOLDS (approximate): change in b_error of altmin")
		require.Regexp(t, `SNR 1→1000 .* ≥ 0% +50 +holds`, table.Stdout)
		require.Contains(t, compare(t, "check --format markdown", file, "--out", out).Stdout, `**HOLDS: a \<b\> \& c**`)

		var parsed struct{ Claims []struct{ Verdict string } }
		require.NoError(t, json.Unmarshal([]byte(compare(t, "check --format json", file, "--out", out).Stdout), &parsed))
		var suites struct {
			Cases []struct {
				Name    string `xml:"name,attr"`
				Failure string `xml:"failure"`
				Error   string `xml:"error"`
			} `xml:"testsuite>testcase"`
		}
		text, err := os.ReadFile(junit)
		require.NoError(t, err)
		require.NoError(t, xml.Unmarshal(text, &suites))
		require.Equal(t, "a <b> & c", suites.Cases[0].Name)
		for i, claim := range parsed.Claims {
			require.Equal(t, claim.Verdict == "fails", suites.Cases[i].Failure != "")
			require.Equal(t, claim.Verdict == "undecided", suites.Cases[i].Error != "")
		}
	}
}

func TestNothingPassesByAccident(t *testing.T) {
	faulty := testkit.Build(t, testkit.Faulty)
	estimators := "onestep, oracle, {label: shy, name: '" + faulty + ":fault=decline'}, {label: dead, name: '" + faulty + ":fault=exit'}"
	for claim, message := range map[string]string{
		"estimator: onestep, metric: recovery, at_least: 0.5, where: {snr: [1, 7]}": "s.yaml:4: snr 7: where selects no cell",
		"estimator: oracle-pi, metric: recovery, at_least: 0.5":                     "is given",
		"estimator: onestep, versus: oracle-b, metric: b_error, at_most: 1":         "is given",
		"estimator: altmin, metric: recovery, at_least: 0.5":                        "among the study's estimators",
		"estimator: onestep, metric: recovery":                                      "exactly one of",
		"estimator: onestep, metric: recovery, at_least: 0":                         "strictly between 0 and 1",
		"estimator: onestep, metric: recovery, at_most: 95":                         "strictly between 0 and 1",
		"estimator: onestep, metric: recovery, rises_with: m":                       "list more values",
		"estimator: onestep, metric: recovery, no_worse_than: oracle-b":             "go together",
		"estimator: onestep, metric: recovery, no_worse_than: onestep, margin: .1":  "with itself",
		"estimator: onestep, metric: recovery, no_worse_than: baseline, margin: .1": "--baseline RESULTS",
		"estimator: shy, metric: recovery, at_most: 0.5":                            "shy is not applicable",
	} {
		requireRefusal(t, compare(t, "check", claimsFile(t, estimators, "{"+claim+"}")), message)
	}
	requireRefusal(t, compare(t, "check", testkit.Write(t, t.TempDir(), "s.yaml", "trials: 5")), "has no claims")
	file := claimsFile(t, estimators, "{estimator: dead, metric: recovery, at_most: 0.9}")
	requireRefusal(t, compare(t, "check", file, "--junit", file), "would overwrite an input")
	require.Equal(t, exitFailed, compare(t, "check --trials 5", file).Status)
}

func TestABaselineCatchesARegression(t *testing.T) {
	const claim = "{estimator: mine, metric: recovery, no_worse_than: baseline, margin: 0.1}"
	before, after := claimsFile(t, "{label: mine, name: altmin}", claim), claimsFile(t, "{label: mine, name: "+testkit.Build(t, testkit.Faulty)+"}", claim)
	baseline := t.TempDir()
	require.Zero(t, compare(t, "run", before, "--out", baseline).Status)
	require.Zero(t, compare(t, "check", before, "--baseline", baseline).Status)
	require.Equal(t, exitFailed, compare(t, "check", after, "--baseline", baseline).Status)
	requireRefusal(t, compare(t, "check --seed 2", before, "--baseline", baseline), "only under one seed")
	requireRefusal(t, compare(t, "check --snr 5", before, "--baseline", baseline), "has no records of mine")
	requireRefusal(t, compare(t, "check", before, "--baseline", baseline, "--out", baseline), "use two folders")
}

var pageVerdict = regexp.MustCompile(`(HOLDS|FAILS|UNDECIDED)[ (a-z)]*: \w+`)

func TestACheckAndEveryPageGiveOneVerdict(t *testing.T) {
	t.Parallel()
	p := newProject(t, "s.yaml", `
data: {n: [20, 200], p: 4, m: [4, 5], h: 0.2n, snr: 1000}
estimators: [naive, {name: naive, label: twin}, oracle-b]
claims:
  - {name: trend, estimator: naive, metric: b_error, falls_with: n}
  - {name: close, estimator: oracle-b, metric: recovery, where: {n: 20, m: 3}, at_least: 0.88}`)
	verdicts := func(text string) []string { return pageVerdict.FindAllString(text, -1) }
	seen := map[string]bool{}
	for _, alpha := range []string{"0.001", "0.4"} {
		flags := " --m 2,3 --trials 50 --alpha " + alpha
		want := verdicts(p.compare("check s.yaml --out r" + flags).Stdout)
		require.Len(t, want, 2)
		seen[want[1]] = true
		for _, line := range []string{"report r", "report r --m 2", "run s.yaml --out r" + flags, "run s.yaml" + flags} {
			require.Zero(t, p.compare(line+" --html p.html").Status)
			require.Equal(t, want, verdicts(readFile(t, p.path("p.html"))), line)
		}
	}
	require.Len(t, seen, 2, "alpha decides the second claim")

	require.Zero(t, p.compare("--estimators naive --trials 1 --rerun naive --out r --html p.html").Status)
	require.Contains(t, readFile(t, p.path("p.html")), "naive has changed since the study last ran")
}

func TestClaimsOnABaselineKeepTheirShareOfAlphaOnAPage(t *testing.T) {
	t.Parallel()
	p := newProject(t, "s.yaml", `
trials: 50
data: {n: 20, p: 2, m: 2, h: 0, snr: [1, 2, 3]}
estimators: [naive]
claims:
  - {estimator: naive, metric: recovery, where: {snr: 1}, at_least: 0.5}
  - {estimator: naive, metric: recovery, no_worse_than: baseline, margin: 0.3}`)
	require.Zero(t, p.compare("run s.yaml --out r --html p.html").Status)
	interval := regexp.MustCompile(`[\d.]+–100%`).FindString(p.compare("check s.yaml --baseline r").Stdout)
	require.NotEmpty(t, interval)
	require.Contains(t, readFile(t, p.path("p.html")), interval)
}
