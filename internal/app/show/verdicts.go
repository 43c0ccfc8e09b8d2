package show

import (
	"errors"
	"fmt"
	"slices"

	"github.com/unshuffle/unshuffle/internal/analysis"
	"github.com/unshuffle/unshuffle/internal/analysis/claims"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/output/report"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/store"
	"github.com/unshuffle/unshuffle/internal/study"
)

// PlanOf is the one place where a plan is made. It goes by what a run stores, so that a check and
// any later page agree.
func PlanOf(run store.Run, spec study.Spec) (*claims.Plan, error) {
	s := &study.Study{Claims: spec.Claims, Seed: run.Seed, Trials: run.Trials, Alpha: run.Alpha}
	s.SetCells(run.Cells, run.Sizes)
	var estimators []plugin.Estimator
	for _, e := range run.Estimators {
		estimators = append(estimators, e.Row())
	}
	return claims.NewPlan(s, estimators)
}

// storedClaims judges a run's claims on all the records at hand, and fits nothing.
func storedClaims(spec study.Spec, run store.Run, results *store.Results) (d doc.Document) {
	if len(spec.Claims) == 0 {
		return nil
	}
	remark := func(text string) {
		d = append(d, doc.Remarks(run.Study+": "+text))
	}
	var plan *claims.Plan
	run, note, err := run.WithClaimSettings(spec)
	if err == nil {
		plan, err = PlanOf(run, spec)
	}
	if err == nil && plan.LeaveOutBaseline() {
		remark("claims on a baseline are left to compare check")
	}
	if err == nil {
		err = plan.Run(storedSource(run, results))
	}
	if err != nil {
		remark("its claims cannot be judged on these records: " + err.Error())
		return d
	}
	if len(plan.Claims) == 0 {
		return d
	}
	if note != "" {
		remark(note)
	}
	plan.GridNames = results.GridNames()
	return append(d, report.Claims(plan)...)
}

// storedSource has the records of the run's own estimators, whatever other runs called them.
func storedSource(run store.Run, results *store.Results) analysis.Source {
	byLabel := map[string]plugin.Estimator{}
	outdated := map[string]bool{}
	for _, e := range run.Estimators {
		row := e.Row()
		byLabel[row.Label] = row
		outdated[row.Label] = outdated[row.Label] || results.Outdated(results.Version(row.Identity))
	}
	scorers := run.Scorers()
	return func(needs []analysis.Need) (found []record.Series, _ error) {
		if i := slices.IndexFunc(scorers, results.IsOutdatedScorer); i >= 0 {
			return nil, fmt.Errorf("the metric %s has changed since the study last ran; run it again", scorers[i].Label)
		}
		for _, need := range needs {
			if outdated[need.Label] {
				return nil, fmt.Errorf("%s has changed since the study last ran; run it again", need.Label)
			}
			if results.HasOutdatedGenerator(need.Cell) {
				return nil, errors.New("its generator has changed since the study last ran; run it again")
			}
			source := record.Source{Generator: run.Generator, Seed: run.Seed, Cell: need.Cell}
			s := record.Series{Source: source, Estimator: byLabel[need.Label].In(need.Cell), Scorers: scorers}
			s.Outcomes = results.Records.Outcomes(s.Key())
			if tuning := run.Tuning(need.Label); tuning != nil {
				s = tuning.Series(&results.Records, source)
				s.Scorers = scorers
			}
			found = append(found, s)
		}
		return found, nil
	}
}
