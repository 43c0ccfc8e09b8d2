package threshold

import (
	"slices"

	"github.com/unshuffle/unshuffle/internal/analysis"
	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/record"
)

// Result is some searches, with the settings that they share.
type Result struct {
	Searches []*Search
	Target   float64
	Trials   int
	Seed     uint64
	// GridNames are for captions.
	GridNames data.GridNames
}

// Find runs the searches side by side, with the same trials at each point. A point stops once its
// other trials could not change the bisection, which alters no result. Before each batch,
// progress gets the share of the work that is done.
func (r Result) Find(source analysis.Source, progress func(done float64)) error {
	for _, s := range r.Searches {
		s.start(r.Target, r.Trials)
	}
	for {
		needs, receivers := r.nextBatch()
		if needs == nil {
			break
		}
		progress(r.done())
		series, err := source(needs)
		if err != nil {
			return err
		}
		for i, receive := range receivers {
			receive(series[i])
		}
	}
	for _, s := range r.Searches {
		s.conclude()
	}
	return nil
}

func (r Result) nextBatch() (needs []analysis.Need, receivers []func(record.Series)) {
	for _, s := range r.Searches {
		for _, next := range s.advance(r.Trials) {
			side := analysis.Side{Label: s.Label, Cell: s.At(s.Values[next.index])}
			needs = append(needs, analysis.Need{Side: side, Trials: next.trials})
			receivers = append(receivers, func(series record.Series) { s.receive(next, series) })
		}
	}
	return needs, receivers
}

func (r Result) done() (share float64) {
	for _, s := range r.Searches {
		share += s.done() / float64(len(r.Searches))
	}
	return share
}

// Search returns the one of this estimator and cell along the axis.
func (r Result) Search(label string, cell data.Cell, axis string) *Search {
	wanted := func(s *Search) bool { return s.Label == label && s.Cell == cell && s.Axis == axis }
	i := slices.IndexFunc(r.Searches, wanted)
	return r.Searches[i]
}

// AlwaysFailed lists the estimators all of whose fits failed.
func (r Result) AlwaysFailed() (labels []string) {
	for _, s := range r.Searches {
		worked := func(other *Search) bool { return other.Label == s.Label && other.Failed < other.Fits }
		if s.Failed > 0 && !slices.Contains(labels, s.Label) && !slices.ContainsFunc(r.Searches, worked) {
			labels = append(labels, s.Label)
		}
	}
	return labels
}

// Table1 is the paper's table: thresholds along SNR and h in some cells, and the times there.
type Table1 struct {
	Result
	Times summary.Report
}

// FallsShort reports whether an estimator's time is that of fits which miss the target.
func (t Table1) FallsShort(row summary.Row) bool {
	return row.Value(metric.Recovery).Estimate < t.Target
}
