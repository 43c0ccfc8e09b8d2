package benchmarks

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/unshuffle/unshuffle/internal/testkit"
)

// outcomes writes a response of each family for one linear predictor, and moves those of every fifth row.
func outcomes(b *testing.B, n int) string {
	rng := rand.New(rand.NewPCG(1, uint64(n)))
	var text strings.Builder
	text.WriteString("a,b,c,gaussian,binomial,poisson,gamma,cox,event\n")
	held := "0,0,0,1,1,0"
	for i := range n {
		u, v, w := rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64()
		linear := 0.6*u - 0.4*v + 0.2*w
		rate := math.Exp(linear)
		death, end := rng.ExpFloat64()/rate, 2*rng.ExpFloat64()
		responses := fmt.Sprintf("%.5f,%g,%g,%.5g,%.5g,%t", linear+rng.NormFloat64(),
			math.Floor(rate/(1+rate)+rng.Float64()), distuv.Poisson{Lambda: 3 * rate, Src: rng}.Rand(),
			distuv.Gamma{Alpha: 3, Beta: 3 / rate, Src: rng}.Rand(), min(death, end), death < end)
		if i%5 == 0 {
			responses, held = held, responses
		}
		fmt.Fprintf(&text, "%.5f,%.5f,%.5f,%s\n", u, v, w, responses)
	}
	return testkit.Write(b, b.TempDir(), "outcomes.csv", text.String())
}

// BenchmarkFamilies times the whole command on 100,000 rows against the Gaussian fit, and Cox against a tenth of the
// rows. Times are medians of three interleaved runs.
func BenchmarkFamilies(b *testing.B) {
	program := testkit.Build(b, testkit.Compare)
	long, short := outcomes(b, 100_000), outcomes(b, 10_000)
	const cox = " --y cox --event event --family cox"
	lines := map[string]string{"cox": long + cox, "tenth": short + cox}
	for _, family := range []string{"gaussian", "binomial", "poisson", "gamma"} {
		lines[family] = fmt.Sprintf("%s --y %s --family %[2]s", long, family)
	}
	for _, told := range [][2]string{{"untold", ""}, {"told", " --share 0.2"}} {
		b.Run(told[0], func(b *testing.B) {
			seconds := map[string][]float64{}
			for range 3 {
				for name, line := range lines {
					start := time.Now()
					result := testkit.Start(b, program, strings.Fields("fit --x a,b,c "+line+told[1])...).Result()
					seconds[name] = append(seconds[name], time.Since(start).Seconds())
					require.Zero(b, result.Status, result.Stderr)
				}
			}
			median := func(name string) float64 { return slices.Sorted(slices.Values(seconds[name]))[1] }
			for _, family := range []string{"binomial", "poisson", "gamma", "cox"} {
				b.ReportMetric(median(family)/median("gaussian"), "×gaussian-"+family)
			}
			b.ReportMetric(median("cox")/median("tenth"), "×tenth-cox")
			b.ReportMetric(0, "ns/op")
		})
	}
}
