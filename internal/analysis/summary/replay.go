package summary

import (
	"math"

	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/record"
)

// replayTolerance allows for another processor's last bits.
const replayTolerance = 1e-9

// Replay is a trial that was fitted again.
type Replay struct {
	plugin.Estimator
	record.Source
	Now record.Outcome
	// Stored is nil if there is no record to set beside it.
	Stored *record.Outcome
	// Change says how the plugin differs from the one that made the record, if it does.
	Change string
}

// Agrees reports whether the fit ended as the stored one did, in all but time.
func (r Replay) Agrees() bool {
	for _, m := range metric.Table {
		before := r.Stored.Values.Get(m)
		now := r.Now.Values.Get(m)
		addedSince := !m.Released() && math.IsNaN(before)
		if m.Timed || addedSince {
			continue
		}
		if math.IsNaN(before) != math.IsNaN(now) || math.Abs(before-now) > replayTolerance*max(1, math.Abs(before)) {
			return false
		}
	}
	return r.Stored.Status == r.Now.Status
}
