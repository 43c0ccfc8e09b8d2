package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/unshuffle/unshuffle/internal/analysis/claims"
	"github.com/unshuffle/unshuffle/internal/app"
	"github.com/unshuffle/unshuffle/internal/app/bench"
	"github.com/unshuffle/unshuffle/internal/app/show"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/output/report"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/study"
)

// CheckRequest is that of compare check.
type CheckRequest struct {
	bench.Request
	Baseline setting.Value
	JUnit    string
}

// Options lists its settings.
func (r *CheckRequest) Options(defaults app.Defaults) []setting.Option {
	baseline := setting.Written(&r.Baseline, "baseline", "", "`folder` of stored results, for claims on the baseline")
	junit := setting.Text(&r.JUnit, "junit", "also write the verdicts to this `file` as JUnit XML")
	junit.Group = setting.OutputGroup
	return slices.Concat(r.StudyOptions(defaults), r.RunOptions("alpha"), []setting.Option{baseline, junit})
}

// Check draws trials until a study file's claims are decided, and shows the verdicts.
func Check(ctx context.Context, a app.App, r CheckRequest) error {
	file, err := study.Load(r.File)
	if err != nil {
		return err
	}
	if len(file.Claims) == 0 {
		return fmt.Errorf("%s has no claims; compare check --help shows some", r.File)
	}
	b, err := bench.Open(ctx, a, file, r.Request)
	if err != nil {
		return err
	}
	plan, errPlan := show.PlanOf(b.Provenance(true), b.Spec)
	baseline, errBaseline := readBaseline(b, r.Baseline)
	if err := cmp.Or(app.CheckOutput("--junit", r.JUnit, b.Inputs()...), errPlan, errBaseline); err != nil {
		return err
	}
	plan.GridNames = b.GridNames
	if err := plan.UseBaseline(baseline); err != nil {
		return err
	}
	errRun := b.Record(ctx, true, func() error { return plan.Run(b.TrialSource(ctx)) })
	// After an interrupt, the verdicts so far are still worth having.
	if errRun != nil && ctx.Err() == nil {
		return errRun
	}
	errTable := a.Show(report.ClaimsOutput(plan))
	errJUnit := app.WriteOutput(r.JUnit, func(out io.Writer) error {
		return report.WriteJUnit(out, filepath.Base(r.File), plan)
	})
	return cmp.Or(errors.Join(errRun, errTable, errJUnit), shortfallOf(plan))
}

func shortfallOf(plan *claims.Plan) error {
	if failed := plan.Count(claims.Fails); failed > 0 {
		return app.Shortfall{Message: doc.Count(failed, "claim") + " failed"}
	}
	if undecided := plan.Count(claims.Undecided); undecided > 0 {
		return app.Shortfall{Message: doc.Count(undecided, "claim") + " undecided", Undecided: true}
	}
	return nil
}

// readBaseline returns nil if none is named.
func readBaseline(b *bench.Bench, dir setting.Value) ([]record.Series, error) {
	if !dir.IsSet() {
		return nil, nil
	}
	if app.SameFile(dir.Text, b.Out) {
		return nil, dir.Errorf("--out would add to it, and the next check would compare the estimator with itself; " +
			"use two folders")
	}
	results, err := app.ReadResults(b.Files, dir.Text)
	if err != nil {
		return nil, err
	}
	for _, p := range b.OtherPlugins() {
		if b.Ledger.Differs(p, results) {
			return nil, dir.Errorf("the %s %s has changed since it was stored, so its trials do not pair up with "+
				"these; make the baseline again", p.Plugin.Kind, p.Label)
		}
	}
	baseline, _ := results.Series(false)
	if baseline == nil {
		return nil, dir.Errorf("it holds no records")
	}
	return baseline, nil
}
