package study

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// aliased is a list that holds an item so many times.
func aliased(name, item string, count int) string {
	return "[&" + name + " " + item + strings.Repeat(",*"+name, count-1) + "]"
}

func numbered(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func TestSmallFilesCannotStandForHugeStudies(t *testing.T) {
	const (
		expanded = "the limit of 4 MiB"
		claim    = "{estimator: a, metric: recovery, at_least: 0.5"
		wide     = "{from: 1, to: 2, points: 100000}"
	)
	long := strings.Repeat("1", 100_000)
	for name, c := range map[string]struct{ text, message string }{
		"parameters in a name": {"estimators: naive" + numbered(":a%d=1", 40_000), "40000 parameters"},
		"params": {
			"estimators: {name: naive, params: {" + numbered("a%d: 1, ", 40_000) + "}}", "40000 parameters",
		},
		"labels": {
			"estimators: {name: a, label: " + long + ", params: {c: {from: 1, to: 2, points: 999}}}", expanded,
		},
		"strings": {"estimators: " + aliased("a", long, 999), expanded},
		"ranges":  {"data: {n: " + aliased("a", wide, 999) + "}", expanded},
		"entries": {"data: {b: " + aliased("a", aliased("b", "1", 5000), 5000) + "}", expanded},
		"wheres":  {"claims: " + aliased("a", claim+", where: {snr: "+wide+"}}", 999), expanded},
		"merges":  {"data: [&a {n: 9}" + strings.Repeat(",{<<: *a}", 100_001) + "]", "100000 cells"},
		"claims":  {"claims: " + aliased("a", claim+"}", 10_001), "10001 claims, and the limit is 10000"},
		"figures": {"figures: " + aliased("a", "{file: a.svg}", 101), "101 figures, and the limit is 100"},
		"cells":   {"data: {snr: " + wide + ", b: [" + aliased("a", "1", 5000) + "]}", "the limit is 64 MiB"},
		"key":     {"? " + long + "\n: 1", "unknown key"},
	} {
		_, _, err := load(t, c.text, Grid{})
		require.ErrorContains(t, err, c.message, name)
		require.Less(t, len(err.Error()), 1000, name)
	}
}

func TestNestedMergesAreReadOnce(t *testing.T) {
	text := "data:\n- &m0 {n: 100}\n"
	for i := range 200 {
		text += fmt.Sprintf("- &m%d {<<: [*m%d, *m%[2]d]}\n", i+1, i)
	}
	requireSameCells(t, "data: {n: 100}", text)
}
