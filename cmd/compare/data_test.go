package main

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/testkit"
)

type fitted struct {
	Permutation    []int
	Coefficients   [][]float64
	Low, High      [][]*float64
	Errors         [][]float64 `json:"standard_errors"`
	Covariance     [][]float64
	Intercept      []float64
	InterceptLow   []*float64 `json:"intercept_low"`
	InterceptHigh  []*float64 `json:"intercept_high"`
	Sigma          []float64
	MovedShare     float64  `json:"moved_share"`
	MovedShareLow  *float64 `json:"moved_share_low"`
	MovedShareHigh *float64 `json:"moved_share_high"`
	Ceiling        *float64
	InPlace        []float64 `json:"in_place"`
	Trust, Method  string
	Intervals      string
	Notes          []string
	Sensitivity    []struct{ Coefficients [][]float64 }
}

func fitJSON(t *testing.T, line string) (fits []fitted, notes []string) {
	t.Helper()
	result := compare(t, "fit --format json "+line)
	require.Zero(t, result.Status, result.Stderr)
	var out struct {
		Fits  []fitted
		Notes []string
	}
	require.NoError(t, json.Unmarshal([]byte(result.Stdout), &out))
	return out.Fits, out.Notes
}

// simulate has y = 50 + 3a − 0.2b and z = −4 + a + 0.1b, plus noise. Its first rows take
// the next one's responses, in a ring.
func simulate(t *testing.T, seed uint64, n, moved int, noise float64) string {
	rng, text := rand.New(rand.NewPCG(seed, 1)), "id,a,b,y,z\n"
	a, b := make([]float64, n), make([]float64, n)
	for i := range a {
		a[i], b[i] = 2+rng.NormFloat64(), 100+10*rng.NormFloat64()
	}
	for i := range a {
		j := i
		if i < moved {
			j = (i + 1) % moved
		}
		text += fmt.Sprintf("=r%d,%v,%v,%v,%v\n", i, a[i], b[i], 50+3*a[j]-0.2*b[j]+noise*rng.NormFloat64(), -4+a[j]+0.1*b[j]+noise*rng.NormFloat64())
	}
	return testkit.Write(t, t.TempDir(), "data.csv", text)
}

func TestFitRelinksAStrongFileAndNotAWeakOne(t *testing.T) {
	links := filepath.Join(t.TempDir(), "links.csv")
	partners := func(noise float64) (right, wrong int, notes string) {
		file := simulate(t, 1, 300, 60, noise)
		fits, _ := fitJSON(t, file+" --x 2-3 --y 4-5 --id id --bootstrap 0 --links "+links)
		require.InDelta(t, 0.2, fits[1].MovedShare, 0.06)
		require.InDelta(t, 3, fits[1].Coefficients[0][0], 0.2)
		text, err := os.ReadFile(links)
		require.NoError(t, err)
		for i, row := range testkit.ParseCSV(t, string(text)) {
			require.Equal(t, fmt.Sprint("'=r", i), row["id"])
			if row["partner_id"] == fmt.Sprint("'=r", (i+1)%60) && i < 60 {
				right++
			} else if row["partner_id"] != "" {
				wrong++
			}
		}
		requireRefusal(t, compare(t, "fit "+file+" --x a --y y --links "+file), "overwrite an input")
		return right, wrong, strings.Join(fits[1].Notes, " ")
	}
	right, wrong, notes := partners(1e-3)
	require.Equal(t, []any{60, 0, ""}, []any{right, wrong, notes})
	right, wrong, notes = partners(1)
	require.Less(t, right+wrong, 6, "only a rare extreme row has a sure partner")
	require.Contains(t, notes, "too weak to re-link")
}

func TestRawFitOfAnExportedTrialGivesItsPermutation(t *testing.T) {
	t.Chdir(t.TempDir())
	require.Zero(t, compare(t, "replay --n 60 --p 3 --m 12 --b gaussian --h 6 --snr inf --trial 0 --export d").Status)
	for _, kind := range []string{"csv", "npy"} {
		fits, _ := fitJSON(t, "d/X."+kind+" --y-file d/Y."+kind+" --raw --estimators altmin")
		require.Equal(t, fmt.Sprint(testkit.Words("d/permutation.csv")), fmt.Sprint(fits[0].Permutation))
		require.InDelta(t, testkit.Number(t, strings.Split(testkit.Words("d/B.csv")[1], ",")[2]), fits[0].Coefficients[1][2], 1e-9)
		require.Nil(t, fits[0].Intercept)
		require.Nil(t, fits[0].Low)
	}
	requireRefusal(t, compare(t, "fit d/X.csv --y-file d/Y.csv --estimators oracle-b"), "must be told B")
}

func TestADataFileIsStoredReplayedAndClaimed(t *testing.T) {
	file := simulate(t, 1, 200, 0, 0.5)
	t.Chdir(filepath.Dir(file))
	testkit.Write(t, ".", "study.yaml", `
trials: 50
data: {file: data.csv, x: [a, b], y: 4-5, h: [0, 0.3n]}
estimators: [naive, mixture]
claims: [{where: {file: data.csv, h: 0.3n}, estimator: mixture, versus: naive, metric: fit_error, at_most: -0.15}]`)
	require.Zero(t, compare(t, "check study.yaml --out r").Status)
	require.Equal(t, accuracy(t, compare(t, "--data data.csv --x A,B --y y,z --h 0,60 --trials 50 --format csv")), accuracy(t, compare(t, "run study.yaml --out r --format csv")))
	require.Contains(t, compare(t, "replay r --estimator mixture --h 60 --trial 3").Stdout, "agrees with the stored record")

	require.NoError(t, os.Rename(simulate(t, 2, 200, 0, 0.5), file))
	requireRefusal(t, compare(t, "replay r --estimator mixture --h 60 --trial 3"), "data have changed")
	require.Contains(t, compare(t, "run study.yaml --out r --trials 1").Stderr, "4 new records")
	requireRefusal(t, compare(t, "run study.yaml --snr 2"), "a data file settles this")
	requireRefusal(t, compare(t, "--x a"), "applies to a data file")
}

func TestEncodingAndKeptLevelsAreFlagsAndStudyKeys(t *testing.T) {
	t.Chdir(t.TempDir())
	testkit.Write(t, ".", "a.csv", "x,g,y\n1,K\xf6ln,2\n2,NA,14\n3,K\xf6ln,6\n4,NA,18\n5,K\xf6ln,10\n6,NA,22\n")
	const columns = "a.csv --x x,g --y y --estimators naive"
	requireRefusal(t, compare(t, "fit "+columns), "give --encoding")
	requireRefusal(t, compare(t, "fit "+columns+" --encoding runes"), "such as windows-1252")
	requireRefusal(t, compare(t, "fit "+columns+" --formulas yes"), "use saved")

	fits, _ := fitJSON(t, columns+" --encoding latin1 --keep NA --formulas saved")
	require.InDelta(t, 2, fits[0].Coefficients[0][0], 1e-9)
	require.InDelta(t, 10, fits[0].Coefficients[1][0], 1e-9)

	testkit.Write(t, ".", "study.yaml", `
trials: 2
data: {file: a.csv, x: [x, g], y: y, h: 2, encoding: windows-1252, keep: [NA]}
estimators: [naive]`)
	for _, line := range []string{"run study.yaml", "--data " + columns + " --h 2 --encoding cp1252 --keep NA"} {
		result := compare(t, line)
		require.Zero(t, result.Status, result.Stderr)
		require.Contains(t, result.Stdout+result.Stderr, "2 levels are measured from Köln")
	}
}

// The files are not ours to copy; docs/mixture.md says where they are from.
func TestLongThePublicFiles(t *testing.T) {
	testkit.Long(t)
	dir := os.Getenv("UNSHUFFLE_PUBLIC_DATA")
	if dir == "" {
		t.Skip("set UNSHUFFLE_PUBLIC_DATA to a folder with scm.csv and air_quality_data.csv")
	}
	for name, columns := range map[string]string{"scm.csv": " --x 2-62 --y 63-78", "air_quality_data.csv": " --x CO,TEMP,PRES,DEWP,RAIN,WSPM --y PM2.5,PM10,SO2,NO2,O3"} {
		file, errs := filepath.Join(dir, name), map[string]float64{}
		for _, row := range compare(t, "--h 0.3n --trials 1 --format csv --data "+file+columns).Rows(t) {
			if row["metric"] == "fit_error" {
				errs[row["estimator"]] = testkit.Number(t, row["estimate"])
			}
		}
		require.Less(t, errs["mixture"], errs["naive"]/2)

		clean, notes := fitJSON(t, file+columns+" --bootstrap 0 --estimators mixture")
		require.Less(t, clean[0].MovedShare, 0.04)
		require.Contains(t, strings.Join(notes, " "), "correlated residuals")
		moved := t.TempDir()
		require.Zero(t, compare(t, "replay --h 0.3n --trial 0 --export "+moved+" --data "+file+columns).Status)
		fits, _ := fitJSON(t, moved+"/X.npy --y-file "+moved+"/Y.npy --bootstrap 0 --estimators mixture")
		require.InDelta(t, 0.3, fits[0].MovedShare, 0.06)
		t.Logf("%s: fit_error %.3v; share %.3f with nothing moved, and %.3f with 0.3", name, errs, clean[0].MovedShare, fits[0].MovedShare)
	}
}

// The middle level of each predictor is its mean, so centring leaves only rounding there.
func TestADataFilesHashIsThatOfItsNumbers(t *testing.T) {
	t.Parallel()
	text := "dose,heat,y\n"
	for i := range 18 {
		text += fmt.Sprintf("0.%d,%.1f,%d.25\n", 1+i%3, 20.5+10.1*float64(i/3%3), i*i%7)
	}
	p := newProject(t, "grid.csv", text)
	const line = "--data grid.csv --x 1-2 --y 3 --h 4 --trials 1 --estimators naive --format csv"

	// This is the hash by its definition, with no arithmetic for a processor to differ in.
	want := sha256.New()
	fmt.Fprintln(want, 2, 1, 18)
	for _, name := range []string{"dose", "heat", "y"} {
		for _, row := range testkit.ParseCSV(t, text) {
			require.NoError(t, binary.Write(want, binary.LittleEndian, testkit.Number(t, row[name])))
		}
	}
	require.Equal(t, fmt.Sprintf("grid.csv#%x", want.Sum(nil)[:6]), p.compare(line).Rows(t)[0]["file"])
}

func TestIntervalsKeepTheirWidthInTinyUnits(t *testing.T) {
	t.Parallel()
	file := simulate(t, 1, 100, 10, 0.3)
	const flags = " --x a,b --y y,z --bootstrap 10 --estimators mixture,naive"
	want, _ := fitJSON(t, file+flags)
	tiny := regexp.MustCompile(`(?m)(\d),([^,]+\d)$`).ReplaceAllString(readFile(t, file), "${1}e-300,${2}e-300")
	got, _ := fitJSON(t, testkit.Write(t, t.TempDir(), "tiny.csv", tiny)+flags)
	for i := range want {
		require.InEpsilon(t, *want[i].High[0][0]-*want[i].Low[0][0], 1e300*(*got[i].High[0][0]-*got[i].Low[0][0]), 1e-3)
	}
}
