package app

import (
	"cmp"
	"context"
	"slices"

	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/analysis/threshold"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/output/report"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/study"
)

// Table1 measures the paper's Table 1.
func (a App) Table1(ctx context.Context, o SearchOptions) error {
	spec := study.Spec{
		Estimators: ownSpecs(a.Defaults.Table1),
		Grids: []study.Grid{
			table1Column("1", "1", "inf"),
			table1Column("1", "2", "inf"),
			table1Column("20", "50", "10"),
		},
	}
	b, result, err := a.openSearch(ctx, spec, o)
	if err != nil {
		return err
	}
	for _, e := range b.estimators {
		for _, cell := range b.Cells {
			result.Searches = append(result.Searches, table1Searches(e, cell)...)
		}
	}
	if err := b.addYardstick(ctx); err != nil {
		return err
	}
	if err := b.begin(true); err != nil {
		return err
	}
	b.display.Overall(0)
	timed, err := b.runner.Run(ctx, b.requests())
	if err == nil {
		err = result.Find(b.trialSource(ctx), b.display.Overall)
	}
	if err := b.end(ctx, err); err != nil {
		return err
	}
	times := summary.Summarize(timed, summary.Options{Yardstick: a.Defaults.Yardstick})
	err = report.Table1(threshold.Table1{Result: result, Times: times}).Write(a.Stdout, a.Stderr, o.Format)
	return cmp.Or(err, failedEveryTrial(result.AlwaysFailed()))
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

// addYardstick times it even if it has no row of its own.
func (b *bench) addYardstick(ctx context.Context) error {
	if slices.ContainsFunc(b.estimators, func(e *host.Estimator) bool {
		return summary.IsYardstick(e.Estimator, b.Defaults.Yardstick)
	}) {
		return nil
	}
	yardstick, err := b.resolve(ctx, ownSpecs(b.Defaults.Yardstick), b.spec.Settings)
	b.estimators = append(b.estimators, yardstick...)
	return err
}
