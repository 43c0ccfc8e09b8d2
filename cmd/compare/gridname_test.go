package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const namedStudy = `trials: 4
estimators: onestep
data:
  - {name: "=a <i>_1 & 50%", n: 20, h: 4, snr: [5, 50], b: [[7], [7]]}
  - {name: skewed, n: 20, h: 4, snr: [5, 50], b: [[7], [1]]}
claims: [{estimator: onestep, metric: recovery, at_most: 0.99}]
figures: [{file: f.svg}, {file: g.svg, lines: b}]
`

func TestAGridsNameStandsForItsSettings(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write("s.yaml", namedStudy)
	const caption = "n 20, p 2, m 1, h 4, SNR 5, skewed"
	require.Contains(t, p.compare("run s.yaml --out r").Stdout, caption)
	require.Contains(t, p.compare("check s.yaml --out r").Stdout, caption)
	require.Contains(t, p.compare("report r").Stdout, caption)
	require.Contains(t, readFile(t, p.path("f.csv")), "\nskewed,onestep,")
	require.Contains(t, readFile(t, p.path("f.csv")), "\n'=a <i>_1 & 50%,onestep,")
	require.Contains(t, readFile(t, p.path("g.csv")), `"onestep, skewed"`)
	require.NotContains(t, p.compare("report r --format csv").Stdout, "skewed")
	require.Contains(t, p.compare("report r --format latex").Stdout, `\_1 \& 50\%`)
	require.NotContains(t, p.compare("report r --format markdown").Stdout, " <i>_1")
	require.Zero(t, p.compare("report r --html page.html").Status)
	page := readFile(t, p.path("page.html"))
	require.NotContains(t, page, "<i>")
	require.NotContains(t, page, "b 7; 1")

	p.write("s.yaml", strings.Replace(namedStudy, "skewed", "uneven", 1))
	require.Contains(t, p.compare("run s.yaml --out r").Stderr, ": 0 new records")
	require.Contains(t, p.compare("report r").Stdout, "SNR 5, uneven")
}

func TestAGridsNameNeverMeansTwoThings(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	run := func(grids, flags string) string {
		p.write("s.yaml", "data: ["+grids+"]")
		return p.compare("run s.yaml --estimators naive --trials 1 --n 20 --h 4 --snr 5 " + flags).Stdout
	}
	require.Contains(t, run("{name: a, b: 1; 2}, {name: c, b: 1; 2}", ""), "SNR 5, b 1; 2 (")
	require.Contains(t, run("{name: a, b: 1; 2}", "--b '3; 4'"), "SNR 5, b 3; 4 (")
	require.Contains(t, run("{name: a, b: 1; 2}", "--noise t"), "SNR 5, noise t, noise_df 5, a (")
	require.Contains(t, run("{name: a, b: [1; 2, 3; 4]}", ""), "SNR 5, b 3; 4, a (")

	run("{name: a, b: 1; 2}", "--out r")
	run("{name: a, b: 3; 4}", "--out r")
	report := p.compare("report r").Stdout
	require.Contains(t, report, "SNR 5, b 1; 2 (")
	require.Contains(t, report, "SNR 5, a (")

	p.write("s.yaml", "data: [&g {name: a, b: 1; 2}, {<<: *g, b: 3; 4}]")
	requireRefusal(t, p.compare("run s.yaml"), "an earlier grid has this name")
	p.write("s.yaml", `data: {name: "a\nb"}`)
	requireRefusal(t, p.compare("run s.yaml"), "one line")
}

func TestAGridsNameMayHoldJoinedCharacters(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	const line = "run s.yaml --estimators naive --trials 1 --n 20 --p 2 --m 2 --h 4"
	const name = "\U0001F469\u200d\U0001F52C \U0001F3F4\U000E0067\U000E0062\U000E007F"
	p.write("s.yaml", "data: {name: "+name+"}")
	require.Contains(t, p.compare(line).Stdout, name)
	p.write("s.yaml", `data: {name: "a\u202Eb"}`)
	requireRefusal(t, p.compare(line), "U+202E")
}
