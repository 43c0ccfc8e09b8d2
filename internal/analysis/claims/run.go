package claims

import (
	"fmt"
	"slices"
	"sync"

	"github.com/unshuffle/unshuffle/internal/analysis"
	"github.com/unshuffle/unshuffle/internal/group"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/record"
)

// firstLook is the number of trials at which looks begin; they then double.
const firstLook = 50

func looks(limit int) (at []int) {
	for trials := firstLook; trials < limit; trials *= 2 {
		at = append(at, trials)
	}
	return append(at, limit)
}

// Run looks at ever more trials until every claim is decided or out of trials.
// After an error the comparisons hold what their last look found.
func (p *Plan) Run(source analysis.Source) error {
	for look := 0; ; look++ {
		due, needs := p.due(look)
		if len(due) == 0 {
			return nil
		}
		series, err := source(needs)
		if err != nil {
			return err
		}
		found := map[analysis.Side]record.Series{}
		for i, need := range needs {
			found[need.Side] = series[i]
		}
		if err := bindLate(due, series, found); err != nil {
			return err
		}
		for _, d := range due {
			if err := d.take(found); err != nil {
				return fmt.Errorf("%s: %w", d.claim.Origin, err)
			}
			d.Result = d.judge(p.Alpha / float64(p.comparisons))
		}
	}
}

// bindLate gives the claims on plugins' metrics what the scores so far say of those.
func bindLate(due []sample, series []record.Series, found map[analysis.Side]record.Series) error {
	metrics := sync.OnceValue(func() []*metric.Metric { return record.Metrics(series) })
	bound := map[*Claim]bool{}
	for _, d := range due {
		own := found[d.Own]
		// An estimator that never answers shows no metric, and is judged on that.
		if !d.claim.Late() || bound[d.claim] || own.Count(record.OK) == 0 {
			continue
		}
		if err := d.claim.Bind(metrics()); err != nil {
			return fmt.Errorf("%w%s", err, scoringProblem(own))
		}
		bound[d.claim] = true
		for i, k := range d.claim.Comparisons {
			k.Bound = d.claim.Bounds[i%len(d.claim.Bounds)]
		}
	}
	return nil
}

// scoringProblem ends an error with the first failure of a metric, if there is one.
func scoringProblem(s record.Series) string {
	if problem := record.ScoringProblem(s); problem != "" {
		return "; the metric " + problem
	}
	return ""
}

func (p *Plan) due(look int) (due []sample, needs []analysis.Need) {
	var all []analysis.Need
	for _, c := range p.Claims {
		if c.Verdict() == Fails {
			continue
		}
		for _, k := range c.Comparisons {
			if at := looks(k.limit); k.Verdict == Undecided && look < len(at) {
				due = append(due, sample{Comparison: k, claim: c, trials: at[look]})
				all = append(all, analysis.Need{Side: k.Own, Trials: at[look]})
				if k.Rival != nil && k.stored == nil {
					all = append(all, analysis.Need{Side: *k.Rival, Trials: at[look]})
				}
			}
		}
	}
	for _, same := range group.By(all, func(n analysis.Need) analysis.Side { return n.Side }) {
		needs = append(needs, slices.MaxFunc(same, func(a, b analysis.Need) int { return a.Trials - b.Trials }))
	}
	return due, needs
}

// take fills the sides with the first trials, however many are stored.
func (s *sample) take(found map[analysis.Side]record.Series) error {
	s.sides = []record.Series{found[s.Own]}
	if s.stored != nil {
		s.sides = append(s.sides, *s.stored)
		s.sides[1].Label = "the baseline"
	} else if s.Rival != nil {
		s.sides = append(s.sides, found[*s.Rival])
	}
	for i := range s.sides {
		side := &s.sides[i]
		side.Outcomes = record.Between(side.Outcomes, 0, s.trials)
		if declined := side.First(record.NotApplicable); declined != nil {
			return fmt.Errorf("%s is not applicable in (%v): %s", side.Label, side.Cell, declined.Detail.Message)
		}
		if !side.Measures(s.claim.Metric) {
			return fmt.Errorf("%s returns nothing that %v measures%s",
				side.Label, s.claim.Metric, scoringProblem(*side))
		}
	}
	return nil
}
