package benchmarks

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/runner"
	"github.com/unshuffle/unshuffle/internal/testkit"
	"github.com/unshuffle/unshuffle/internal/wire"
)

const idleModel = `import numpy as np
DRAW = {"X": np.ones((500, 50)), "Y": np.ones((500, 20)), "B": np.ones((50, 20)), "sigma": 1}
def generate(seed): return DRAW
def score(data, estimate): return {"number": 1.5, "share": True}
`

// BenchmarkOwnModel times all that a generator and a metric in Python cost beyond their own work,
// beside the built-in draw, at the default size.
func BenchmarkOwnModel(b *testing.B) {
	testkit.NeedInterpreter(b, "model.py")
	spec := catalog.Parse(testkit.Write(b, b.TempDir(), "model.py", idleModel))
	resolve := func(kind string) *host.Estimator {
		c := catalog.Catalog{Bridge: []string{testkit.Build(b, testkit.Compare), "__script"}, Kind: kind}
		plugins, err := c.Resolve(b.Context(), []catalog.Spec{spec})
		require.NoError(b, err)
		return plugins[0]
	}
	generator, metric := resolve(wire.KindGenerator), resolve(wire.KindMetric)
	session := host.NewSession(host.Options{Timeout: time.Minute})
	defer session.Close()
	defer wire.Ballast()()
	source := runner.Source{Generators: map[string]*host.Estimator{generator.Tag(): generator}}
	cell := data.PaperCell(500, 50, 20, 125, 5)
	task := host.NewTask(&synth.Draw(cell, 1, 0).Problem)
	answer := task.Truth()
	draw := func(cell data.Cell) error {
		_, err := source.Dataset(b.Context(), session, cell, 0)
		return err
	}
	steps := map[string]func() error{
		"builtin":   func() error { return draw(cell) },
		"generator": func() error { return draw(cell.WithGenerator(generator.Tag(), nil)) },
		"metric": func() error {
			response, err := session.Score(b.Context(), metric, task, answer)
			require.Len(b, response.GetMeans(), 1)
			return err
		},
	}
	for _, step := range steps {
		require.NoError(b, step())
	}
	spent := map[string]time.Duration{}
	for b.Loop() {
		for name, step := range steps {
			start := time.Now()
			require.NoError(b, step())
			spent[name] += time.Since(start)
		}
	}
	for name, total := range spent {
		b.ReportMetric(total.Seconds()*1000/float64(b.N), name+"-ms")
		b.ReportMetric(total.Seconds()/spent["builtin"].Seconds(), name+"/builtin")
	}
}
