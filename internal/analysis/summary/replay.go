package summary

import (
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/record"
)

// Replay is a trial that was fitted again.
type Replay struct {
	plugin.Estimator
	record.Source
	Now record.Outcome
	// Stored is nil if there is no record to set beside it.
	Stored *record.Outcome
	// Scorers are those that were asked for.
	Scorers []*metric.Scorer
	// Change says how the plugin differs from the one that made the record, if it does.
	Change string
}

// Agrees reports whether the fit ended as the stored one did, in all but time.
func (r Replay) Agrees() bool {
	return r.Stored.Status == r.Now.Status && r.Stored.Values.Agrees(&r.Now.Values)
}

// Series has the new fit alone.
func (r Replay) Series() record.Series {
	return record.Series{Outcomes: []record.Outcome{r.Now}, Scorers: r.Scorers}
}
