package benchmarks

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/testkit"
)

// mislinked writes y = 1 + 2a − b + c/2 + noise, and gives every fifth row the response of the fifth before it.
func mislinked(b *testing.B, n int) string {
	rng := rand.New(rand.NewPCG(1, uint64(n)))
	var text strings.Builder
	text.WriteString("a,b,c,y\n")
	held := 0.0
	for i := range n {
		u, v, w := rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64()
		y := 1 + 2*u - v + w/2 + rng.NormFloat64()
		if i%5 == 0 {
			y, held = held, y
		}
		fmt.Fprintf(&text, "%.5f,%.5f,%.5f,%.5f\n", u, v, w, y)
	}
	return testkit.Write(b, b.TempDir(), "linked.csv", text.String())
}

// BenchmarkFit times the whole command, with and without intervals. Times are medians of five interleaved runs,
// or of three at the largest size.
func BenchmarkFit(b *testing.B) {
	program := testkit.Build(b, testkit.Compare)
	earlier := 0.0
	for _, n := range []int{1000, 10_000, 100_000, 1_000_000} {
		line := "fit " + mislinked(b, n) + " --x a,b,c --y y"
		var seconds [2][]float64
		runs := 5
		if n == 1_000_000 {
			runs = 3
		}
		for range runs {
			for k, flags := range []string{" --bootstrap 0", ""} {
				start := time.Now()
				result := testkit.Start(b, program, strings.Fields(line+flags)...).Result()
				seconds[k] = append(seconds[k], time.Since(start).Seconds())
				require.Equal(b, k == 1, strings.Contains(result.Stdout, "sandwich"), result.Stdout)
			}
		}
		without, with := slices.Sorted(slices.Values(seconds[0]))[runs/2], slices.Sorted(slices.Values(seconds[1]))[runs/2]
		b.ReportMetric(with, fmt.Sprintf("s-%d", n))
		b.ReportMetric(with/without, fmt.Sprintf("×bare-%d", n))
		if earlier > 0 {
			b.ReportMetric(with/earlier, fmt.Sprintf("×tenth-%d", n))
		}
		earlier = with
	}
	b.ReportMetric(0, "ns/op")
}

var released = flag.String("released", "", "the compare program of an earlier release, for BenchmarkFitAgainstRelease")

// wide writes 5,000 rows with 1,000 predictors and an R² of 0.83, a fifth of them mislinked.
func wide(b *testing.B) string {
	rng := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	for j := range 1000 {
		fmt.Fprintf(&text, "x%d,", j)
	}
	text.WriteString("y\n")
	held := 0.0
	for i := range 5000 {
		y := rng.NormFloat64()
		for range 1000 {
			x := rng.NormFloat64()
			y += 0.07 * x
			fmt.Fprintf(&text, "%.4f,", x)
		}
		if i%5 == 0 {
			y, held = held, y
		}
		fmt.Fprintf(&text, "%.4f\n", y)
	}
	return testkit.Write(b, b.TempDir(), "wide.csv", text.String())
}

// BenchmarkFitAgainstRelease gives the whole command's time, and its largest process's memory, over the release's.
func BenchmarkFitAgainstRelease(b *testing.B) {
	public := os.Getenv("UNSHUFFLE_PUBLIC_DATA")
	if *released == "" || public == "" {
		b.Skip("give -released, and set UNSHUFFLE_PUBLIC_DATA")
	}
	program := testkit.Build(b, testkit.Compare)
	run := func(b *testing.B, program, line string) (seconds, memory float64) {
		command := exec.Command(program, strings.Fields(line)...)
		start := time.Now()
		output, err := command.CombinedOutput()
		require.NoError(b, err, "%s", output)
		return time.Since(start).Seconds(), float64(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	}
	moved := func(columns string) string {
		folder := b.TempDir()
		run(b, program, "replay --h 0.3n --trial 0 --export "+folder+" --data "+columns)
		return folder + "/X.npy --y-file " + folder + "/Y.npy"
	}
	scm := filepath.Join(public, "scm.csv") + " --x 2-31 --y 63-70"
	air := filepath.Join(public, "air_quality_data.csv") + " --x CO,TEMP,PRES,DEWP,RAIN,WSPM --y PM2.5,PM10,SO2,NO2,O3"
	for _, file := range [][2]string{
		{"scm", scm}, {"scm-moved", moved(scm)}, {"air", air}, {"air-moved", moved(air)},
		{"wide", wide(b) + " --x 1-1000 --y y"}, {"million", mislinked(b, 1_000_000) + " --x a,b,c --y y"},
	} {
		b.Run(file[0], func(b *testing.B) {
			seconds, memory := run(b, program, "fit --timeout 20m "+file[1])
			secondsThen, memoryThen := run(b, *released, "fit --timeout 20m "+file[1])
			b.ReportMetric(seconds, "s")
			b.ReportMetric(seconds/secondsThen, "×time")
			// A child starts with its parent's peak, which hides any lower one of its own.
			var own syscall.Rusage
			require.NoError(b, syscall.Getrusage(syscall.RUSAGE_SELF, &own))
			if min(memory, memoryThen) > float64(own.Maxrss) {
				b.ReportMetric(memory/memoryThen, "×memory")
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}
