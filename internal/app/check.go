package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/unshuffle/unshuffle/internal/analysis/claims"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/output/report"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/store"
	"github.com/unshuffle/unshuffle/internal/study"
)

// CheckOptions are those of compare check.
type CheckOptions struct {
	StudyOptions
	File          string
	Baseline      setting.Value
	Format, JUnit string
}

// Check draws trials until a study file's claims are decided, and writes the verdicts.
func (a App) Check(ctx context.Context, o CheckOptions) error {
	b, err := a.openCheck(ctx, o)
	if err != nil {
		return err
	}
	plan, err := b.planClaims(o.Baseline)
	if err != nil {
		return err
	}
	if err := b.begin(true); err != nil {
		return err
	}
	errRun := b.end(ctx, plan.Run(b.trialSource(ctx)))
	// After an interrupt, the verdicts so far are still worth having.
	if errRun != nil && ctx.Err() == nil {
		return errRun
	}
	errTable := report.WriteClaims(a.Stdout, o.Format, plan)
	errJUnit := writeOutput(o.JUnit, func(out io.Writer) error {
		return report.WriteJUnit(out, filepath.Base(o.File), plan)
	})
	return cmp.Or(errors.Join(errRun, errTable, errJUnit), shortfallOf(plan))
}

func (a App) openCheck(ctx context.Context, o CheckOptions) (*bench, error) {
	if err := doc.CheckFormat(o.Format, report.ClaimFormats); err != nil {
		return nil, err
	}
	file, err := study.Load(o.File)
	if err != nil {
		return nil, err
	}
	if len(file.Claims) == 0 {
		return nil, fmt.Errorf("%s has no claims; compare check --help shows some", o.File)
	}
	b, err := a.newBench(ctx, file, o.StudyOptions)
	if err != nil {
		return nil, err
	}
	return b, checkOutput("--junit", o.JUnit, b.inputs()...)
}

func shortfallOf(plan *claims.Plan) error {
	if failed := plan.Count(claims.Fails); failed > 0 {
		return Shortfall{Message: doc.Count(failed, "claim") + " failed"}
	}
	if undecided := plan.Count(claims.Undecided); undecided > 0 {
		return Shortfall{Message: doc.Count(undecided, "claim") + " undecided", Undecided: true}
	}
	return nil
}

func (b *bench) planClaims(baselineDir setting.Value) (*claims.Plan, error) {
	plan, err := planOf(b.provenance(true), b.spec)
	if err != nil {
		return nil, err
	}
	plan.GridNames = b.GridNames
	baseline, err := b.readBaseline(baselineDir)
	if err != nil {
		return nil, err
	}
	return plan, plan.UseBaseline(baseline)
}

// readBaseline returns nil if none is named.
func (b *bench) readBaseline(dir setting.Value) ([]record.Series, error) {
	if !dir.IsSet() {
		return nil, nil
	}
	if sameFile(dir.Text, b.out) {
		return nil, dir.Errorf("--out would add to it, and the next check would compare the estimator with itself; " +
			"use two folders")
	}
	if err := store.CheckFolder(dir.Text); err != nil {
		return nil, err
	}
	results, err := store.ReadFor(b.Files, dir.Text)
	if err != nil {
		return nil, err
	}
	for _, p := range b.otherPlugins() {
		if b.ledger.Differs(p, results) {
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
