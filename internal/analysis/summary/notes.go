package summary

import (
	"fmt"
	"slices"

	"github.com/unshuffle/unshuffle/internal/record"
)

// maxWarnings limits a row's distinct warnings, which may differ in every trial.
const maxWarnings = 3

// Failure is all of a row's failures of one cause, with the first as an example.
type Failure struct {
	record.Detail
	Count  int    `json:"count"`
	Trial  int    `json:"trial"`
	Replay string `json:"replay,omitempty"`
}

// annotate says everything about a row that its numbers do not.
func (row *Row) annotate(s record.Series, options Options) {
	note := func(format string, args ...any) { row.Notes = append(row.Notes, fmt.Sprintf(format, args...)) }
	var warnings []string
	warned, reason := map[string]int{}, ""
	for _, o := range s.Outcomes {
		if o.Capped {
			row.Capped++
		}
		switch {
		case o.Detail == nil:
		case o.Status == record.Failed:
			row.countFailure(s, o, options)
		case o.Status == record.NotApplicable:
			reason = o.Detail.Message
		default:
			for _, warning := range o.Detail.Warnings {
				warned[warning]++
				if warned[warning] == 1 {
					warnings = append(warnings, warning)
				}
			}
		}
	}

	switch row.Declined {
	case 0:
	case row.Trials:
		note("not applicable: %s", reason)
	default:
		note("not applicable in %d of %d trials, which count as not recovered: %s", row.Declined, row.Trials, reason)
	}
	for _, m := range []record.Metric{record.WrongRows, record.BError} {
		if covered := row.Metrics[m].Covered; covered > 0 && covered < row.Trials {
			note("%v covers %d of %d trials", m, covered, row.Trials)
		}
	}
	if row.Capped > 0 {
		note("%d of %d fits hit the iteration cap", row.Capped, row.Trials)
	}
	for _, warning := range warnings[:min(len(warnings), maxWarnings)] {
		note("warned in %d of %d trials: %s", warned[warning], row.Trials, warning)
	}
	if len(warnings) > maxWarnings {
		note("%d other warnings", len(warnings)-maxWarnings)
	}
	if s.Skipped {
		note("skipped %d trials after three time-outs in a row; a longer --timeout may help", s.Missing)
	} else if s.Missing > 0 {
		note("%d of %d trials are missing", s.Missing, s.Missing+row.Trials)
	}
	if recovery := row.Metrics[record.Recovery]; options.Precision > 0 && recovery.Kind == Measured {
		if recovery.HalfWidth() <= options.Precision {
			note("reached precision ±%g after %d trials", options.Precision, row.Trials)
		} else {
			note("stopped at %d trials with ±%.3g, short of precision ±%g", row.Trials, recovery.HalfWidth(), options.Precision)
		}
	}
}

func (row *Row) countFailure(s record.Series, o record.Outcome, options Options) {
	if i := slices.IndexFunc(row.Failures, func(f Failure) bool { return f.Cause == o.Detail.Cause }); i >= 0 {
		row.Failures[i].Count++
		return
	}
	failure := Failure{Detail: *o.Detail, Count: 1, Trial: o.Trial}
	if options.Replay != nil {
		failure.Replay = options.Replay(s, o.Trial)
	}
	row.Failures = append(row.Failures, failure)
}
