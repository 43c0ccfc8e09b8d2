package store

import (
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unique"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/testkit"
)

var (
	source    = record.Source{Generator: 1, Seed: 3, Cell: data.PaperCell(50, 5, 2, 10, math.Inf(1))}
	estimator = plugin.Estimator{Label: "mine", Identity: plugin.Identity{Name: "mine", Params: `{"a":"1","b":"2"}`, Fingerprint: "sha256:1"}}
	key       = record.Key{Source: source, Identity: estimator.Identity}
	machine   = unique.Make(record.Machine{CPU: "cpu", Threads: 1, Workers: 2})
)

func success(trial int) record.Outcome {
	return record.Outcome{Trial: trial, Values: firstValues(0, 0.04, math.Sqrt2, 1.0/3, 1e-17, 0.001), Machine: machine, Iterations: 3, Capped: true}
}

func failure(trial int, message string) record.Outcome {
	return record.Outcome{Trial: trial, Status: record.Failed, Values: metric.NoValues(), Machine: machine, Detail: &plugin.Detail{Cause: "crash", Message: message, Stderr: "a\nb"}}
}

// write stores outcomes as one run, and returns the text of its records.
func write(t testing.TB, dir string, outcomes ...record.Outcome) string {
	t.Helper()
	w, err := Create(dir, Run{})
	require.NoError(t, err)
	for _, o := range outcomes {
		require.NoError(t, w.Append(source, estimator, o))
	}
	require.NoError(t, w.Close())
	text, err := os.ReadFile(w.file.Name())
	require.NoError(t, err)
	return string(text)
}

func readText(t *testing.T, text string) (*Results, error) {
	t.Helper()
	return Read(nil, filepath.Dir(testkit.Write(t, t.TempDir(), "a.jsonl", text)))
}

func TestDuplicatesCountOnceASuccessFirst(t *testing.T) {
	a, b := t.TempDir(), t.TempDir()
	write(t, a, success(2), failure(0, "old"), failure(1, "old"))
	write(t, b, success(0), failure(2, "new"), failure(1, "new"), success(2))
	results, err := Read(nil, b, a, a)
	require.NoError(t, err)
	got := results.Records.Outcomes(key)
	require.Len(t, got, 3)
	require.Equal(t, success(0), got[0])
	require.Equal(t, failure(1, "new").Detail, got[1].Detail)
	require.Equal(t, success(2), got[2])
}

func TestALastLineCutAnywhereLosesOnlyItself(t *testing.T) {
	text, dir := write(t, t.TempDir(), success(0), success(1)), t.TempDir()
	for end := strings.IndexByte(text, '\n') + 1; end < len(text)-1; end++ {
		testkit.Write(t, dir, "a.jsonl", text[:end]+strings.Repeat("\x00", end%2*9))
		results, err := Read(nil, dir)
		require.NoError(t, err)
		require.Equal(t, []record.Outcome{success(0)}, results.Records.Outcomes(key))
	}
}

func TestHarmlessRewritingChangesNothing(t *testing.T) {
	text := write(t, t.TempDir(), success(0), success(1))
	for _, variant := range []string{
		"\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n\r\n"),
		strings.TrimSuffix(text, "\n"),
		regexp.MustCompile(`,"checksum":"\w+"`).ReplaceAllString(text, ""),
		strings.Replace(text, `{"a":"1","b":"2"}`, `{"b": "2", "a": "1"}`, 1),
		strings.ReplaceAll(text, `"trial"`, `"later_field":[1],"trial"`),
	} {
		results, err := readText(t, variant)
		require.NoError(t, err)
		require.Equal(t, []record.Outcome{success(0), success(1)}, results.Records.Outcomes(key))
	}
}

func TestDamageIsReportedWithFileAndLine(t *testing.T) {
	line := write(t, t.TempDir(), success(0))
	edit := func(from, to string) string { return strings.Replace(line, from, to, 1) }
	for damaged, message := range map[string]string{
		line[:100] + "\n":                    "damaged record",
		line[:100] + line:                    "damaged record",
		"{}\n":                               "no format version",
		edit(`"trial":0,`, ""):               "trial",
		edit(`"recovery":0`, `"recovery":7`): "recovery is 7",
		edit(`"recovery":0`, `"recovery":1`): "but wrong_rows is 0.04",
		edit(`"wrong_rows"`, `"wrong_r0ws"`): "a metric is missing",
		edit(`"n":50`, `"n":51`):             "checksum",
		edit(`0.001`, `0.002`):               "checksum",
		edit(`"a":"1"`, `"a":"3"`):           "checksum",
		edit(`"n":50`, `"n":0`):              "cell",
		edit(`"format":1`, `"format":3`):     "upgrade",
	} {
		_, err := readText(t, line+damaged+line)
		require.ErrorContains(t, err, "a.jsonl:2: ")
		require.ErrorContains(t, err, message)
	}
}

func BenchmarkRead(b *testing.B) {
	outcomes, dir := make([]record.Outcome, 100_000), b.TempDir()
	for trial := range outcomes {
		outcomes[trial] = success(trial)
	}
	b.SetBytes(int64(len(write(b, dir, outcomes...))))
	for b.Loop() {
		_, err := Read(nil, dir)
		require.NoError(b, err)
	}
}
