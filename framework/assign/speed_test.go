package assign

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// timePeers returns a function that times the fastest peer for the name's first problem, and says which it is.
func timePeers(b *testing.B) func(name string, scores Scores) (float64, string) {
	if exec.Command("python3", "-c", "import scipy, lap, ot").Run() != nil {
		b.Skip("needs python3 with SciPy, lap and POT")
	}
	cmd := exec.Command("python3", "-B", "../../benchmarks/peers/match.py")
	cmd.Env = append(cmd.Environ(), "OPENBLAS_NUM_THREADS=1")
	cmd.Stderr = os.Stderr
	problems, err := cmd.StdinPipe()
	require.NoError(b, err)
	times, err := cmd.StdoutPipe()
	require.NoError(b, err)
	require.NoError(b, cmd.Start())
	b.Cleanup(func() { require.NoError(b, errors.Join(problems.Close(), cmd.Wait())) })
	return func(name string, s Scores) (seconds float64, peer string) {
		left, right := s.Left.RawMatrix(), s.Right.RawMatrix()
		problem := map[string]any{"name": name, "k": left.Cols, "left": left.Data, "right": right.Data, "sparse": s.Sparse}
		require.NoError(b, json.NewEncoder(problems).Encode(problem))
		_, err := fmt.Fscanln(times, &seconds, &peer)
		require.NoError(b, err)
		return seconds, peer
	}
}

func timeSolve(b *testing.B, scores Scores) float64 {
	start := time.Now()
	mustSolve(b, scores)
	return time.Since(start).Seconds()
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// BenchmarkFamilies draws each family several times. The first family and the fastest peer run beside each draw.
func BenchmarkFamilies(b *testing.B) {
	const draws = 7
	timePeer := timePeers(b)
	for _, k := range []int{2, 5, 10} {
		for _, f := range families {
			name := fmt.Sprintf("k=%d/%s", k, f.name)
			b.Run(name, func(b *testing.B) {
				var ours, yardstick, theirs [draws]float64
				var peer string
				for draw := range draws {
					rng := rand.New(rand.NewPCG(1, uint64(draw)))
					scores := f.draw(rng, 2000, k)
					ours[draw] = timeSolve(b, scores)
					yardstick[draw] = timeSolve(b, families[0].draw(rng, 2000, k))
					theirs[draw], peer = timePeer(name, scores)
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(1000*median(ours[:]), "ms")
				b.ReportMetric(median(ours[:])/median(yardstick[:]), "×gaussian")
				b.ReportMetric(slices.Max(ours[:])/median(yardstick[:]), "×gaussian-at-worst")
				b.ReportMetric(median(theirs[:])/median(ours[:]), "×"+peer)
			})
		}
	}
}

// BenchmarkSkew times large problems of low rank that are far from Gaussian. The first family runs beside each draw.
func BenchmarkSkew(b *testing.B) {
	const draws, n, k = 3, 50_000, 4
	for _, name := range []string{"correlated", "skewed", "heavy-tailed", "heavy-tailed-unrelated"} {
		b.Run(name, func(b *testing.B) {
			var ours, yardstick [draws]float64
			for draw := range draws {
				rng := rand.New(rand.NewPCG(1, uint64(draw)))
				ours[draw] = timeSolve(b, familyNamed(name).draw(rng, n, k))
				yardstick[draw] = timeSolve(b, families[0].draw(rng, n, k))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(ours[:]), "s")
			b.ReportMetric(median(yardstick[:]), "s-gaussian")
			b.ReportMetric(median(ours[:])/median(yardstick[:]), "×gaussian")
		})
	}
}
