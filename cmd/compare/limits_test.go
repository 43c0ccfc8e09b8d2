package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/testkit"
)

func TestTooManyComparisonsAreRefusedBeforeTheyAreMade(t *testing.T) {
	t.Chdir(t.TempDir())
	write := func(where string) {
		testkit.Write(t, ".", "study.yaml", `trials: 1
estimators: naive
data: {n: 10, p: 1, m: 1, h: 2, snr: {from: 1, to: 10, points: 500}}
claims: [&c {estimator: naive, metric: recovery, at_least: 0.5`+where+"}"+strings.Repeat(",*c", 9000)+"]")
	}
	write("")
	requireRefusal(t, compare(t, "check study.yaml"), "study.yaml:4: the claims pass the limit of 100000 comparisons")
	require.Zero(t, compare(t, "run study.yaml --html page.html").Status)
	page, err := os.ReadFile("page.html")
	require.NoError(t, err)
	require.Contains(t, string(page), "the limit of 100000 comparisons")

	write(", where: {snr: [1, 10]}")
	requireRefusal(t, compare(t, "check study.yaml"), "the bytes of every where pass the limit")
}

func TestParametersTakeYAMLNumbers(t *testing.T) {
	study := func(value string) string {
		text := "estimators: {name: altmin, label: a, params: {iterations: " + value + "}}"
		return testkit.Write(t, t.TempDir(), "study.yaml", text)
	}
	const line = "run --trials 3 --format csv" + small
	require.Equal(t, accuracy(t, compare(t, line, study("16"))), accuracy(t, compare(t, line, study("0x10"))))
}
