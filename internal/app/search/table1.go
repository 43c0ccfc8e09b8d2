package search

import (
	"cmp"
	"context"
	"slices"

	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/analysis/threshold"
	"github.com/unshuffle/unshuffle/internal/app"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/output/report"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/study"
)

// Options lists the settings of compare table1.
func (r *Request) Options(defaults app.Defaults) []setting.Option {
	return append([]setting.Option{app.EstimatorsOption(&r.Estimators, defaults.Table1)}, r.options()...)
}

// Table1 measures the paper's Table 1.
func Table1(ctx context.Context, a app.App, r Request) error {
	spec := study.Spec{
		Estimators: app.Builtins(a.Defaults.Table1),
		Grids: []study.Grid{
			table1Column("1", "1", "inf"),
			table1Column("1", "2", "inf"),
			table1Column("20", "50", "10"),
		},
	}
	b, err := r.open(ctx, a, spec)
	if err != nil {
		return err
	}
	result := r.newResult(b)
	for _, e := range b.Estimators {
		for _, cell := range b.Cells {
			result.Searches = append(result.Searches, table1Searches(e, cell)...)
		}
	}
	// The yardstick is timed even if it has no row of its own.
	isYardstick := func(e *host.Estimator) bool { return summary.IsYardstick(e.Estimator, a.Defaults.Yardstick) }
	if !slices.ContainsFunc(b.Estimators, isYardstick) {
		yardstick, err := a.Resolve(ctx, app.Builtins(a.Defaults.Yardstick), b.Spec.Settings)
		if err != nil {
			return err
		}
		b.Estimators = append(b.Estimators, yardstick...)
	}
	var timed []record.Series
	err = b.Record(ctx, true, func() (err error) {
		b.Display.Overall(0)
		timed, err = b.Runner.Run(ctx, b.Requests())
		if err != nil {
			return err
		}
		return result.Find(b.TrialSource(ctx), b.Display.Overall)
	})
	if err != nil {
		return err
	}
	times := summary.Summarize(timed, summary.Options{Yardstick: a.Defaults.Yardstick})
	err = a.Show(report.Table1(threshold.Table1{Result: result, Times: times}))
	return cmp.Or(err, app.FailedEveryTrial(result.AlwaysFailed()))
}

// table1Searches needs no checks, since the table's cells are valid at every SNR and h.
func table1Searches(e *host.Estimator, cell data.Cell) []*threshold.Search {
	alongSNR := study.LineThrough(cell, data.SNR, threshold.SNRLattice())
	alongH := study.LineThrough(cell, data.H, threshold.HLattice(cell.N))
	alongH.Closed = true
	return []*threshold.Search{
		{Estimator: e.In(cell), Line: alongSNR, Metric: metric.Recovery},
		{Estimator: e.In(cell), Line: alongH, Metric: metric.Recovery},
	}
}

func table1Column(m, p, snr string) study.Grid {
	value := func(text string) []setting.Value { return setting.List("table1", text) }
	return study.Grid{
		data.N: value("500"), data.H: value("0.25n"), data.M: value(m), data.P: value(p), data.SNR: value(snr),
	}
}
