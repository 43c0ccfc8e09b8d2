package summary

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/unshuffle/unshuffle/internal/group"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/record"
)

// These limit a row's distinct warnings and methods, which may differ in every trial.
const maxWarnings, maxMethods = 3, 6

// Failure is all of a row's failures of one cause, with the first as an example.
type Failure struct {
	plugin.Detail
	Count  int    `json:"count"`
	Trial  int    `json:"trial"`
	Replay string `json:"replay,omitempty"`
}

func (row *Row) notef(format string, args ...any) {
	row.Notes = append(row.Notes, fmt.Sprintf(format, args...))
}

// annotate says everything about a row that its numbers do not.
func (row *Row) annotate(s record.Series, metrics []*metric.Metric, options Options) {
	var reason string
	var warnings []string
	row.noteChoice()
	row.Methods = map[string]int{}
	for _, o := range s.Outcomes {
		if o.Capped {
			row.Capped++
		}
		if o.Detail == nil {
			continue
		}
		if o.Detail.Method != "" {
			row.Methods[o.Detail.Method]++
		}
		switch o.Status {
		case record.OK:
			warnings = append(warnings, o.Detail.Warnings...)
		case record.Failed:
			row.countFailure(s, o, options)
		case record.NotApplicable:
			reason = o.Detail.Message
		}
	}
	switch row.Declined {
	case 0:
	case row.Trials:
		row.notef("not applicable: %s", reason)
	default:
		row.notef("not applicable in %d of %d trials, which count as not recovered: %s",
			row.Declined, row.Trials, reason)
	}
	for _, m := range metrics {
		if covered := row.Value(m).Covered; m.Column == metric.Always && covered > 0 && covered < row.Trials {
			row.notef("%v covers %d of %d trials", m, covered, row.Trials)
		}
	}
	if row.Capped > 0 {
		row.notef("%d of %d fits hit the iteration cap", row.Capped, row.Trials)
	}
	row.noteMethods()
	row.noteWarnings(warnings)
	for _, scorer := range s.Scorers {
		row.noteScorer(s, scorer)
	}
	if s.Skipped {
		row.notef("skipped %d trials after three time-outs in a row; a longer --timeout may help", s.Missing)
	} else if s.Missing > 0 {
		row.notef("%d of %d trials are missing", s.Missing, s.Missing+row.Trials)
	}
	row.notePrecision(options.Precision)
}

func (row *Row) noteChoice() {
	c := row.Choice
	if c == nil {
		return
	}
	fits := c.Trials * len(c.Candidates)
	switch {
	case c.Missing > 0:
		row.notef("not tuned yet: %d of %d tuning fits are missing", c.Missing, fits)
	case c.Problem != nil:
		row.notef("not tuned: %v", c.Problem)
	case c.Unmeasured:
		row.notef("not tuned, since no setting answered in %d other trials; this is the first, %s",
			c.Trials, c.Setting())
	case c.Tied > 0:
		row.notef("tuned to %s, the first of %d settings that tie for the best %s on %d other trials",
			c.Setting(), c.Tied+1, c.Metric, c.Trials)
	default:
		row.notef("tuned to %s, the best of %d settings by %s on %d other trials",
			c.Setting(), len(c.Candidates), c.Metric, c.Trials)
	}
	if c.Failed > 0 {
		row.notef("%d of %d tuning fits failed, which counts against their settings", c.Failed, fits)
	}
}

func (row *Row) noteScorer(s record.Series, scorer *metric.Scorer) {
	sawAnswer := func(o record.Outcome) bool {
		_, seen := o.Values.ScoredBy(scorer.ID)
		return seen
	}
	count, first := s.Unscored(scorer.ID)
	switch {
	case count > 0:
		row.notef("the metric %s failed in %d of %d trials, first in %s", scorer.Label, count, row.Trials, first)
	case !scorer.Stored() || s.Count(record.OK) == 0:
	case !slices.ContainsFunc(s.Outcomes, sawAnswer):
		row.notef("not scored by %s; run it again with that metric", scorer.Label)
	case scorer.Needs != "" && row.Value(scorer.Builtin).Kind == Absent:
		row.notef("no %s, since it returns no %s", scorer.Label, scorer.Needs)
	}
}

func (row *Row) noteMethods() {
	methods := slices.Sorted(maps.Keys(row.Methods))
	slices.SortStableFunc(methods, func(a, b string) int { return row.Methods[b] - row.Methods[a] })
	var counts []string
	for _, method := range methods[:min(len(methods), maxMethods)] {
		counts = append(counts, fmt.Sprintf("%s in %d", method, row.Methods[method]))
	}
	if len(methods) > maxMethods {
		counts = append(counts, "others in the rest")
	}
	if counts != nil {
		row.notef("method in %d trials: %s", row.Trials, strings.Join(counts, ", "))
	}
}

func (row *Row) noteWarnings(all []string) {
	warnings := group.By(all, func(text string) string { return text })
	for _, same := range warnings[:min(len(warnings), maxWarnings)] {
		row.notef("warned in %d of %d trials: %s", len(same), row.Trials, same[0])
	}
	if len(warnings) > maxWarnings {
		row.notef("%d other warnings", len(warnings)-maxWarnings)
	}
}

func (row *Row) notePrecision(wanted float64) {
	recovery := row.Value(metric.Recovery)
	switch {
	case wanted == 0 || recovery.Kind != Measured:
	case recovery.HalfWidth() <= wanted:
		row.notef("reached precision ±%g after %d trials", wanted, row.Trials)
	default:
		row.notef("stopped at %d trials with ±%.3g, short of precision ±%g", row.Trials, recovery.HalfWidth(), wanted)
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
