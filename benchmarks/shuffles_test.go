package benchmarks

import (
	"testing"

	"github.com/stretchr/testify/require"
)

// BenchmarkShuffles gives each search's median time as a multiple of oracle-b's, and auto's as one of
// mixture's where rows are in place.
func BenchmarkShuffles(b *testing.B) {
	for _, c := range []struct{ name, estimator, yardstick, cell string }{
		{"amp", "amp", "oracle-b", "--n 500 --p 30 --m 20 --h n --snr 5"},
		{"distmatch", "distmatch", "oracle-b", "--n 500 --p 8 --m 1 --h n --snr 1e4 --b gaussian"},
		{"auto, m 20", "auto", "mixture", "--n 500 --p 50 --m 20 --h 125 --snr 5"},
		{"auto, m 1", "auto", "mixture", "--n 500 --p 5 --m 1 --h 125 --snr 100 --b gaussian"},
	} {
		b.Run(c.name, func(b *testing.B) {
			estimates, _ := measured(b, c.cell+" --trials 40 --workers 1 --estimators "+c.estimator+","+c.yardstick)
			require.Less(b, estimates[c.estimator]["b_error"], 0.3)
			seconds := estimates[c.estimator]["seconds"]
			b.ReportMetric(1e9*seconds, "ns/op")
			b.ReportMetric(seconds/estimates[c.yardstick]["seconds"], "×"+c.yardstick)
		})
	}
}
