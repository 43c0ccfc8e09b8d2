package bench

import (
	"sync"

	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/runner"
	"github.com/unshuffle/unshuffle/internal/store"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// archive is the answers in a bench's results folder.
type archive struct {
	bench *Bench
	lost  sync.Once
}

func (a *archive) Keep(answer *wire.FitResponse) (*record.Kept, error) {
	if !a.bench.KeepEstimates || a.bench.writer == nil {
		return nil, nil
	}
	return a.bench.writer.Keep(answer)
}

func (a *archive) Load(kept *record.Kept) *wire.FitResponse {
	answer, err := store.LoadEstimate(a.bench.Out, kept)
	if err != nil {
		a.lost.Do(func() { a.bench.Sayf("some kept estimates are lost, so their trials are fitted again: %v", err) })
		return nil
	}
	return answer
}

// announceUnscored says how the stored records will get the metrics that they lack.
func (b *Bench) announceUnscored() {
	var kept, unkept int
	scorers := b.Scorers.All()
	if scorers == nil {
		return
	}
	var series []record.Series
	for _, e := range b.Estimators {
		series = append(series, b.storedSeries(e.Identity)...)
	}
	for _, s := range series {
		for _, o := range s.Outcomes {
			switch {
			case runner.Unscored(o, scorers, b.request.RetryFailed) == nil:
			case o.Kept != nil:
				kept++
			default:
				unkept++
			}
		}
	}
	if kept > 0 {
		b.Statusf("scoring %s from kept estimates", doc.Count(kept, "stored record"))
	}
	if unkept > 0 {
		b.Sayf("for a new metric, trials are being fitted again (%s); --keep-estimates would avoid that next time",
			doc.Count(unkept, "stored record"))
	}
}
