package benchmarks

import (
	"cmp"
	"fmt"
	"math"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"

	"github.com/unshuffle/unshuffle/internal/analysis/stats"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/testkit"
)

const peer = "./peers/peer.py"

func needPeers(t testing.TB) {
	testkit.Need(t, "python3 with SciPy, lap and POT", "python3", "-c", "import scipy, lap, ot")
}

// race holds a process for onestep and for each peer, by label.
type race map[string]func(*host.Task) (host.Answer, error)

func newRace(t testing.TB, timeout time.Duration) (r race, peers []string) {
	needPeers(t)
	r = race{"onestep": trier(t, testkit.Build(t, testkit.OneStep), timeout)}
	for _, solver := range []string{"scipy", "lapjv", "pot"} {
		for _, costs := range []string{"raw", "distance"} {
			label := solver + "-" + costs
			r[label], peers = trier(t, peer+":solver="+solver+":costs="+costs, timeout), append(peers, label)
		}
	}
	return r, peers
}

// run gives each trial to onestep and to some peers, in rotating order, and requires
// the same answers. It returns the median times.
func (r race) run(t testing.TB, cell data.Cell, peers []string, trials int) map[string]float64 {
	labels, seconds := append([]string{"onestep"}, peers...), map[string][]float64{}
	for trial := range trials {
		task, answers := host.NewTask(&synth.Draw(cell, 1, trial).Problem), map[string]host.Answer{}
		for i := range labels {
			label := labels[(i+trial)%len(labels)]
			answer, err := r[label](task)
			require.NoError(t, err, label)
			answers[label], seconds[label] = answer, append(seconds[label], answer.Seconds)
		}
		for _, label := range peers {
			require.Equal(t, answers[label].Permutation, answers["onestep"].Permutation, "%s in trial %d of %v", label, trial, cell)
			require.InDeltaSlice(t, answers[label].Coefficients.RawMatrix().Data, answers["onestep"].Coefficients.RawMatrix().Data, 1e-9)
		}
	}
	medians := map[string]float64{}
	for label, times := range seconds {
		medians[label] = median(times)
	}
	return medians
}

// heat keeps the peers within three times the best, which it also returns.
func (r race) heat(t testing.TB, cell data.Cell, peers []string) (finalists []string, best float64) {
	task, seconds, best := host.NewTask(&synth.Draw(cell, 1, 0).Problem), map[string]float64{}, math.Inf(1)
	for range 2 { // the first fit of a size also allocates
		for _, label := range peers {
			answer, err := r[label](task)
			if seconds[label] = answer.Seconds; err != nil {
				require.ErrorContains(t, err, "no answer within")
				seconds[label] = math.Inf(1)
			}
			best = min(best, seconds[label])
		}
		peers = slices.DeleteFunc(slices.Clone(peers), func(label string) bool { return seconds[label] > 3*best+0.02 })
	}
	return slices.DeleteFunc(peers, func(label string) bool { return seconds[label] > 3*best }), best
}

func TestLongEveryPeerGivesOneStepsAnswers(t *testing.T) {
	testkit.Long(t)
	r, peers := newRace(t, time.Minute)
	for _, cell := range []data.Cell{data.PaperCell(500, 50, 20, 125, 2), data.PaperCell(400, 10, 2, 100, 100), data.PaperCell(400, 20, 5, 100, 10)} {
		r.run(t, cell, peers, 2)
	}
}

func median(values []float64) float64 { return stats.Median(values, 0.05).Estimate }

// BenchmarkPeers times whole one-step fits.
func BenchmarkPeers(b *testing.B) {
	timeFits(b, []data.Cell{
		data.PaperCell(500, 50, 20, 125, 5), data.PaperCell(1000, 100, 30, 250, 5), data.PaperCell(5000, 50, 30, 1250, 5),
		data.PaperCell(1000, 200, 20, 250, 1),
		data.PaperCell(2000, 20, 5, 500, 10), data.PaperCell(5000, 50, 10, 1250, 3),
		data.PaperCell(2000, 10, 2, 500, 100),
	})
}

// BenchmarkAVX2 is the small easy fits of BenchmarkPeers without our AVX-512 kernels. The peers keep theirs.
func BenchmarkAVX2(b *testing.B) {
	b.Setenv("GODEBUG", "cpu.avx512f=off")
	timeFits(b, []data.Cell{data.PaperCell(500, 50, 20, 125, 5), data.PaperCell(1000, 100, 30, 250, 5)})
}

func timeFits(b *testing.B, cells []data.Cell) {
	r, peers := newRace(b, 20*time.Second)
	for _, cell := range cells {
		b.Run(fmt.Sprint(cell.N, ",", cell.P, ",", cell.M, ",", cell.H, ",", cell.SNR), func(b *testing.B) {
			finalists, best := r.heat(b, cell, peers)
			seconds := r.run(b, cell, finalists, min(max(int(2/best), 5), 200))
			fastest := slices.MinFunc(finalists, func(a, b string) int { return cmp.Compare(seconds[a], seconds[b]) })
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(1000*seconds["onestep"], "ms")
			b.ReportMetric(seconds[fastest]/seconds["onestep"], "×"+fastest)
		})
	}
}

// pinned times a command on these CPUs, with one BLAS thread.
func pinned(b *testing.B, cpus, program, line string) (output string, seconds float64) {
	testkit.Need(b, "taskset", "taskset", "--version")
	cmd := exec.Command("taskset", append([]string{"-c", cpus, program}, strings.Fields(line)...)...)
	cmd.Env = append(cmd.Environ(), "OPENBLAS_NUM_THREADS=1")
	start := time.Now()
	text, err := cmd.Output()
	require.NoError(b, err)
	return strings.TrimSpace(string(text)), time.Since(start).Seconds()
}

// BenchmarkCurve times compare from start to exit, against the NumPy loop alone. Shared cores differ in speed,
// so a round runs it on each, and two workers are set against the harmonic mean, which they could at best halve.
// Two separate runs of half the trials, one on each core, show what the machine allows.
func BenchmarkCurve(b *testing.B) {
	const rounds = 7
	needPeers(b)
	loop := func(cpu, variant string, trials int) float64 {
		output, _ := pinned(b, cpu, "python3", fmt.Sprint(peer, " ", variant, " ", trials))
		return testkit.Number(b, output)
	}
	compare := testkit.Build(b, testkit.Compare)
	curve := func(cpus string, trials int) float64 {
		const line = "--estimators onestep --n 1000 --p 100 --m 20 --h 250 --snr 1,1.5,2,3,5 --trials "
		_, seconds := pinned(b, cpus, compare, fmt.Sprint(line, trials))
		return seconds
	}
	variants, heat := []string{"scipy raw", "scipy distance", "lapjv raw", "lapjv distance", "pot raw", "pot distance"}, map[string]float64{}
	for _, variant := range variants {
		heat[variant] = loop("0", variant, 5)
	}
	fastest := slices.MinFunc(variants, func(a, b string) int { return cmp.Compare(heat[a], heat[b]) })
	var seconds, overPeer, overOne, limit []float64
	for round := range rounds {
		cpu, otherCPU := fmt.Sprint(round%2), fmt.Sprint(1-round%2)
		theirs := loop(cpu, fastest, 200)
		one := curve(cpu, 200)
		two := curve("0,1", 200)
		var halves [2]float64
		var running sync.WaitGroup
		for core := range halves {
			running.Go(func() { halves[core] = curve(fmt.Sprint(core), 100) })
		}
		running.Wait()
		alone := stat.HarmonicMean([]float64{one, curve(otherCPU, 200)}, nil)
		seconds = append(seconds, one)
		overPeer = append(overPeer, theirs/one)
		overOne = append(overOne, alone/two)
		limit = append(limit, alone/stat.HarmonicMean(halves[:], nil))
	}
	b.Logf("over the peer %.2f; two workers %.2f; two runs %.2f", overPeer, overOne, limit)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(seconds), "s")
	b.ReportMetric(median(overPeer), "×"+strings.ReplaceAll(fastest, " ", "-"))
	b.ReportMetric(median(overOne), "×two-workers")
	b.ReportMetric(median(limit), "×two-runs")
}

// BenchmarkScale sets one large fit against OpenBLAS's float64 product, counting 2n²m
// operations, and against itself on two threads. Memory is the largest process's peak.
func BenchmarkScale(b *testing.B) {
	needPeers(b)
	fit := func(flags string) (seconds, mebibytes float64) {
		process := testkit.Start(b, testkit.Build(b, testkit.Compare), strings.Fields("--estimators onestep --trials 1 --p 50 --h 0.25n --format csv "+flags)...)
		rows := process.Result().Rows(b)
		return testkit.Number(b, rows[len(rows)-1]["estimate"]), float64(process.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	}
	const easy = "--n 100000 --m 30 --snr 10"
	one, memory := fit(easy)
	blas, _ := pinned(b, "0", "python3", peer)
	two, _ := fit(easy + " --threads 2")
	hard, _ := fit("--n 50000 --m 10 --snr 3")
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(one, "s")
	b.ReportMetric(memory, "MiB")
	b.ReportMetric(2*1e10*30/one/testkit.Number(b, blas), "×openblas")
	b.ReportMetric(one/two, "×two-threads")
	b.ReportMetric(hard, "s-hard")
}
