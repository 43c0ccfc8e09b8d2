package benchmarks

import (
	"slices"
	"strings"
	"testing"

	"github.com/unshuffle/unshuffle/internal/testkit"
)

// BenchmarkPythonPackage times estimate and match from Python, with every process on one core.
func BenchmarkPythonPackage(b *testing.B) {
	needPeers(b)
	b.Setenv("UNSHUFFLE_BINARY", testkit.Build(b, testkit.Compare))
	b.Setenv("PYTHONPATH", "../clients/python/src")
	output, _ := pinned(b, "0", "python3", "-B peers/client.py")
	b.ReportMetric(0, "ns/op")
	for figure := range slices.Chunk(strings.Fields(output), 2) {
		b.ReportMetric(testkit.Number(b, figure[0]), figure[1])
	}
}
