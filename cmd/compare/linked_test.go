package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/testkit"
)

// knownFile has y = 1 + x + 2w + noise and z = x − w + noise, where w stays with them. A link is wrong only
// if its score is low and it is not trusted, and goes to a row of its own block. It returns the share that are.
func knownFile(t *testing.T) (file string, share float64) {
	const blocks, size = 20, 50
	rng := rand.New(rand.NewPCG(7, 18))
	text := "block,checked,score,x,w,y,z\n"
	for block := range blocks {
		centre := 3 * rng.NormFloat64()
		x, rests := make([]float64, size), make([]string, size)
		var moved []int
		for i := range x {
			x[i] = centre + rng.NormFloat64()
			w := rng.NormFloat64()
			rests[i] = fmt.Sprintf("%.4f,%.4f,%.4f", w, 1+x[i]+2*w+0.2*rng.NormFloat64(), x[i]-w+0.2*rng.NormFloat64())
			if i >= 5 && rng.Float64() < 0.33 {
				moved = append(moved, i)
			}
		}
		share += float64(len(moved)) / (blocks * size)
		for i := range x {
			score := rng.NormFloat64()
			if k := slices.Index(moved, i); k >= 0 {
				score -= 2
				if k+1 < len(moved) {
					x[i], x[moved[k+1]] = x[moved[k+1]], x[i]
				}
			}
			text += fmt.Sprintf("b%d,%v,%.3f,%.4f,%s\n", block, i < 5, score, x[i], rests[i])
		}
	}
	return testkit.Write(t, t.TempDir(), "known.csv", text), share
}

func TestFitUsesWhatTheAnalystKnows(t *testing.T) {
	t.Parallel()
	file, share := knownFile(t)
	line := file + " --x x,w --estimators mixture --block-by block --with-y w --level 0.999 "
	for _, flags := range []string{"--y y", "--y y,z", "--y y --trusted checked --scores score --max-share 0.5"} {
		fits, notes := fitJSON(t, line+flags)
		f := fits[0]
		require.Equal(t, []string{"ok", "sandwich"}, []string{f.Trust, f.Intervals}, flags)
		require.InDelta(t, share, f.MovedShare, 0.05, flags)
		require.True(t, *f.Low[0][0] < 1 && 1 < *f.High[0][0] && *f.High[0][0] < 1.05, flags)
		require.InDelta(t, 2, f.Coefficients[1][0], 0.05, flags)
		require.InDelta(t, 0.2, f.Sigma[0], 0.03, flags)
		require.InEpsilon(t, f.Errors[0][0], math.Sqrt(f.Covariance[1][1]), 1e-9, flags)
		require.NotContains(t, strings.Join(notes, " "), "go anywhere")
	}

	// Scores make the rows' probabilities surer, and a trusted row's is 1.
	doubt := func(flags string) (total float64) {
		fits, _ := fitJSON(t, line+"--y y "+flags)
		for _, w := range fits[0].InPlace {
			total += w * (1 - w)
		}
		return total
	}
	require.Less(t, doubt("--scores score"), 0.8*doubt(""))
	fits, _ := fitJSON(t, line+"--y y --trusted checked --max-share 0.2")
	require.Equal(t, []float64{1, 1, 1, 1, 1}, fits[0].InPlace[:5])
	require.InDelta(t, 0.2, fits[0].MovedShare, 1e-9)
	require.Contains(t, strings.Join(fits[0].Notes, " "), "at its ceiling")

	fits, _ = fitJSON(t, file+" --x x,w --y y --estimators mixture")
	require.Contains(t, strings.Join(fits[0].Notes, " "), "with --block-by block --with-y w the file shows")
	_, notes := fitJSON(t, "../../examples/data/mislinked.csv --x 2-5 --y strength --estimators mixture")
	require.Contains(t, strings.Join(notes, " "), "assumed to go anywhere")
}

func TestFitRefusesSideInformationThatItCannotRead(t *testing.T) {
	t.Parallel()
	file, _ := knownFile(t)
	for flags, message := range map[string]string{
		"--trusted score":                 "is neither yes nor no, as --trusted needs",
		"--trusted checked,x":             "one column",
		"--scores scor":                   `"score"`,
		"--max-share 5":                   "such as 0.05 for 5%",
		"--share 14":                      "such as 0.14 for 14%",
		"--share 0.3 --max-share 0.2":     "above --max-share",
		"--share 0.95 --trusted checked":  "only 0.9 of the rows are not trusted",
		"--share 0.1 --audit checked":     "keep the one that you trust most",
		"--audit checked --max-share 0.2": "--audit has 0.9 of the links wrong",
		"--probability score":             "give a number from 0 to 1",
		"--probability block":             "is not a number",
		"--audit score":                   "is neither yes nor no, as --audit needs",
		"--weights score":                 "cannot be negative",
		"--cluster y":                     "in both --cluster and --y",
		"--level 95":                      "such as 0.9",
		"--html " + file:                  "overwrite an input",
	} {
		requireRefusal(t, compare(t, "fit "+file+" --x x,w --y y "+flags), message)
	}
}

// The blocks take turns down the file, so neighbouring rows show nothing.
func TestIntervalsAllowForResidualsThatABlockShares(t *testing.T) {
	t.Parallel()
	for _, effect := range []float64{0, 0.5} {
		rng := rand.New(rand.NewPCG(3, 4))
		shared := make([]float64, 30)
		for block := range shared {
			shared[block] = effect * rng.NormFloat64()
		}
		text := "block,x,y\n"
		for i := range 600 {
			block, x := i%len(shared), rng.NormFloat64()
			text += fmt.Sprintf("%d,%v,%v\n", block, x, 3*x+shared[block]+rng.NormFloat64())
		}
		fits, notes := fitJSON(t, testkit.Write(t, t.TempDir(), "wards.csv", text)+" --x x --y y --block-by block")
		width := func(f fitted) float64 { return *f.InterceptHigh[0] - *f.InterceptLow[0] }
		require.Equal(t, effect > 0, width(fits[1]) > 1.5*width(fits[0]))
		require.Equal(t, effect > 0, strings.Contains(strings.Join(notes, " "), "same block have correlated"), notes)
	}
}

func TestAScriptIsToldWhatTheAnalystKnowsAndMayDoubt(t *testing.T) {
	t.Parallel()
	file, _ := knownFile(t)
	p := newProject(t, "asks.py", `
import numpy as np
def fit(X, Y, blocks, trusted, scores, max_share, covariates):
    assert (covariates == X[:, -1:]).all()
    told = [len(set(blocks)), int(trusted.sum()), scores.shape, max_share]
    return {"coefficients": np.zeros((2, 1)), "permutation": np.arange(len(X))[::-1], "doubts": str(told)}`)
	fits, _ := fitJSON(t, file+" --x w,x --y y --block-by block --trusted checked --scores score --max-share 0.4 "+
		"--with-y w --estimators onestep,"+p.path("asks.py"))
	require.Contains(t, strings.Join(fits[0].Notes, " "), "makes no use of --scores, --with-y and --max-share")
	require.Equal(t, []string{"doubtful", "[20, 100, (1000, 1), 0.4]"}, []string{fits[1].Trust, fits[1].Notes[0]})
	require.True(t, slices.IsSorted(fits[1].Permutation))
}

// Links that go wrong only within unlike blocks pass for noise, unless the blocks are tried.
func TestAForgottenFlagIsNamedAndTheIntervalsAllowForIt(t *testing.T) {
	t.Parallel()
	line := filepath.Join(testkit.Root(t), "examples/data/joined.csv") + " --x age,dose --y pressure --estimators mixture "
	for told, flags := range map[string]string{
		"": "--block-by ward --with-y age", "--block-by ward": "--with-y age", "--with-y age": "--block-by ward",
	} {
		fits, _ := fitJSON(t, line+told)
		f := fits[0]
		require.Equal(t, "doubtful", f.Trust)
		require.True(t, strings.HasPrefix(f.Notes[0], "with "+flags+" the file shows about 2"), f.Notes[0])
		dose := slices.IndexFunc(f.Coefficients, func(b []float64) bool { return b[0] < 0 })
		require.InDelta(t, -1.4, f.Coefficients[dose][0], 0.001)
		require.True(t, -1.7 < *f.Low[dose][0] && *f.Low[dose][0] < -1.5, *f.Low[dose][0])
	}
	fits, _ := fitJSON(t, line+"--block-by ward --with-y age")
	require.Equal(t, "ok", fits[0].Trust)
}

func TestADoubtfulFitIsUncorrectedAndItsIntervalsSpanTheShares(t *testing.T) {
	t.Parallel()
	line, _ := recipe{n: 1000, share: 0.3, sigma: 4}.write(t, 1)
	fits, _ := fitJSON(t, line)
	naive, f := fits[0], fits[1]
	require.Equal(t, "doubtful", f.Trust)
	require.InDelta(t, naive.Coefficients[0][0], f.Coefficients[0][0], 1e-12)
	require.True(t, slices.IsSorted(f.Permutation))
	require.Nil(t, f.Errors, "no one standard error goes with such an interval")
	require.Greater(t, *f.Ceiling, 0.3)
	for _, share := range []float64{0, 0.2, *f.Ceiling} {
		assumed, _ := fitJSON(t, fmt.Sprint(line, " --estimators mixture:assume=share --share ", share))
		require.LessOrEqual(t, *f.Low[0][0], *assumed[0].Low[0][0]+1e-9)
		require.GreaterOrEqual(t, *f.High[0][0], *assumed[0].High[0][0]-1e-9)
	}
	bounded, _ := fitJSON(t, line+" --estimators mixture --max-share 0.35")
	require.InDelta(t, 0.35, *bounded[0].Ceiling, 1e-9)
	require.Less(t, *bounded[0].High[0][0], *f.High[0][0])

	table := compare(t, "fit "+line).Stdout
	require.True(t, strings.HasPrefix(table, "DOUBTFUL"), table)
	require.Contains(t, unwrapped(table), "to settle it, give the rate of wrong links: --audit")
	require.Contains(t, compare(t, "fit --format latex "+line).Stdout, "DOUBTFUL")
	require.Contains(t, table, "if this share of the links is wrong")
}

func TestRatesClustersAndWeightsReachAScript(t *testing.T) {
	t.Parallel()
	text := "x,y,p,check,site,w\n"
	for i := range 12 {
		text += fmt.Sprintf("%d,%d,0.%d,%s,s%d,%d\n", i, i*i%7, i%10, []string{"yes", "no", ""}[i%3], i%4, 1+2*(i%2))
	}
	p := newProject(t, "f.csv", text+"12,1,0.5,,s1,\n", "asks.py", `
import numpy as np
def fit(X, Y, share, probability, audit, cluster, weights, intercept):
    rate = share if share is not None else probability[:3].tolist() if probability is not None else audit[:3].tolist()
    return {"coefficients": [0.0], "doubts": str([len(X), rate, cluster[:5].tolist(), weights[:2].tolist(), intercept])}`)
	for flags, rate := range map[string]string{"--share 0.25": "0.25", "--probability p": "[0.0, 0.1, 0.2]", "--audit check": "[1.0, 0.0, nan]"} {
		fits, _ := fitJSON(t, p.path("f.csv")+" --x x --y y --cluster site --weights w --estimators "+p.path("asks.py")+" "+flags)
		require.Equal(t, "[12, "+rate+", [0, 1, 2, 3, 0], [0.5, 1.5], 1.0]", fits[0].Notes[0])
	}
}

// A weight of 2 must count as the row's being there twice.
func TestNaiveTakesWeightsAndClusters(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(1, 2))
	once, twice := "id,w,x,y\n", "id,w,x,y\n"
	for i := range 200 {
		row := fmt.Sprintf("%d,%d,%v,%v\n", i, 1+i%2, rng.NormFloat64(), rng.ExpFloat64())
		once, twice = once+row, twice+strings.Repeat(row, 1+i%2)
	}
	p := newProject(t, "once.csv", once, "twice.csv", twice)
	weighted, _ := fitJSON(t, p.path("once.csv")+" --x x --y y --estimators naive --weights w")
	clustered, _ := fitJSON(t, p.path("twice.csv")+" --x x --y y --estimators naive --cluster id")
	require.InDelta(t, clustered[0].Coefficients[0][0], weighted[0].Coefficients[0][0], 1e-12)
	require.InEpsilon(t, clustered[0].Errors[0][0], weighted[0].Errors[0][0], 1e-9)
	require.Equal(t, "sandwich, assuming correct links", weighted[0].Intervals)
}

func TestARefusalNamesItsCause(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(1, 2))
	text := "yes,y," + strings.Join(strings.Split("ABCDEFGHIJKLMNOPQRST", ""), ",") + "\n"
	for i := range 24 {
		text += fmt.Sprint(i%2, ",", rng.NormFloat64())
		for range 20 {
			text += fmt.Sprint(",", rng.NormFloat64())
		}
		text += "\n"
	}
	file := testkit.Write(t, t.TempDir(), "a.csv", text)
	for columns, cause := range map[string]string{"--x 3 --y 1": "0/1 response", "--x 3-22 --y 2": "too many predictors"} {
		fits, _ := fitJSON(t, file+" --estimators mixture "+columns)
		require.Equal(t, "doubtful", fits[0].Trust)
		require.Contains(t, fits[0].Notes[0], cause)
	}
}

func TestOneWildValueIsNamedAndDoesNoHarm(t *testing.T) {
	t.Parallel()
	file := simulate(t, 3, 200, 40, 0.5)
	wild := testkit.Write(t, t.TempDir(), "wild.csv", readFile(t, file)+"last,2,100,9999,8\n")
	want, _ := fitJSON(t, file+" --x a,b --y y,z --estimators mixture")
	got, notes := fitJSON(t, wild+" --x a,b --y y,z --estimators mixture")
	require.InDelta(t, want[0].Coefficients[0][0], got[0].Coefficients[0][0], want[0].Errors[0][0])
	require.Contains(t, strings.Join(notes, " "), "row 201 has a wild value, 9999, in y")
}

func TestABootstrapSuitsAnyEstimatorAndCountsWhatItLost(t *testing.T) {
	t.Parallel()
	line, _ := recipe{n: 60, sigma: 0.3, level: true}.write(t, 1)
	fits, _ := fitJSON(t, line+" --bootstrap 100 --estimators mixture,twostage")
	for _, f := range fits {
		var kept, lost, gaveUp int
		_, err := fmt.Sscanf(f.Intervals+" "+f.Notes[slices.IndexFunc(f.Notes, func(note string) bool { return strings.HasPrefix(note, "of 100") })],
			"bootstrap of %d of 100 resamples, %d lost a level or a predictor and it gave up on %d", &kept, &lost, &gaveUp)
		require.NoError(t, err)
		require.Positive(t, lost)
		require.Equal(t, 100, kept+lost+gaveUp)
		require.Less(t, *f.High[2][0]-*f.Low[2][0], 3.0, "resamples without the level would give it 0, not 5")
	}
	fits, _ = fitJSON(t, line+" --bootstrap 0 --estimators mixture")
	require.Nil(t, fits[0].Low)
	require.Nil(t, fits[0].MovedShareLow)
}

func TestFitWritesOnePageOnWhichNamesStayText(t *testing.T) {
	t.Parallel()
	text := strings.Replace(readFile(t, simulate(t, 1, 100, 20, 0.5)), "id,a,", "id,<script>a,", 1)
	page := filepath.Join(t.TempDir(), "fit.html")
	result := compare(t, "fit "+testkit.Write(t, t.TempDir(), "a.csv", text)+" --x 2-3 --y y --html "+page)
	require.Zero(t, result.Status, result.Stderr)
	html := readFile(t, page)
	for _, part := range []string{"naive", "Residuals of y", "probability of being right", "under an assumed share", "&lt;script&gt;a"} {
		require.Contains(t, html, part)
	}
	require.NotContains(t, html, "<script>")
}

// The file is not ours to copy; docs/mixture.md says where it is from.
func TestThePublicLinkedFile(t *testing.T) {
	dir := os.Getenv("UNSHUFFLE_PUBLIC_DATA")
	if dir == "" {
		t.Skip("set UNSHUFFLE_PUBLIC_DATA to a folder with lifem.csv")
	}
	line := filepath.Join(dir, "lifem.csv") + " --x unit_yob,u2,u3 --y age_at_death --estimators mixture"
	fits, _ := fitJSON(t, line)
	require.True(t, fits[0].Trust == "doubtful" || fits[0].MovedShare < 0.15)

	fits, _ = fitJSON(t, line+" --trusted hndlnk --scores commf,comml --max-share 0.05")
	t.Log(fits[0].Intercept, fits[0].Coefficients, fits[0].Errors)
	require.InDelta(t, 57.753, fits[0].Intercept[0], 0.76/2)
	for j, postlink := range [][2]float64{{-43.76, 8.6}, {114.90, 23.0}, {-57.14, 16.1}} {
		require.InDelta(t, postlink[0], fits[0].Coefficients[j][0], postlink[1]/2)
	}
}

// SLID is a survey with weak signal, under a real linker's errors. On the true links, education has 0.05344.
func TestThePublicSurveyIsCorrectedOnlyAtAKnownRate(t *testing.T) {
	dir := os.Getenv("UNSHUFFLE_PUBLIC_DATA")
	if dir == "" {
		t.Skip("set UNSHUFFLE_PUBLIC_DATA to a folder with slid_linked.csv")
	}
	t.Parallel()
	line := filepath.Join(dir, "slid_linked.csv") + " --x education,age,sex --estimators mixture --y "
	for flags, trust := range map[string]string{
		"lwage_true": "doubtful", "lwage --scores score": "doubtful", "lwage --share 0.139": "ok", "lwage --trusted sure": "ok",
	} {
		fits, _ := fitJSON(t, line+flags)
		require.Equal(t, trust, fits[0].Trust, flags)
		require.True(t, *fits[0].Low[0][0] < 0.05344 && 0.05344 < *fits[0].High[0][0] && *fits[0].High[0][0] < 0.07, flags)
	}
}

func TestAFullShuffleIsNotResampled(t *testing.T) {
	t.Parallel()
	fits, _ := fitJSON(t, simulate(t, 1, 100, 100, 1e-3)+" --x a,b --y y,z --estimators auto --bootstrap 20")
	require.Equal(t, "sandwich", fits[0].Intervals)
	require.Contains(t, strings.Join(fits[0].Notes, " "), "no bootstrap")
	require.Less(t, fits[0].Errors[0][0], 1e-3)
}
