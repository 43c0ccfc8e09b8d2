// Package inspect is the commands that only look at plugins: compare list, plugin new and plugin test.
//
// Start at [List].
package inspect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/unshuffle/unshuffle/internal/app"
	"github.com/unshuffle/unshuffle/internal/app/results"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/output/pluginreport"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/plugin/conformance"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/plugin/scaffold"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/shell"
	"github.com/unshuffle/unshuffle/internal/study"
	"github.com/unshuffle/unshuffle/internal/system"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// Default time-outs of the commands that start plugins.
const (
	ListTimeout = 2 * time.Minute
	TestTimeout = 30 * time.Second
)

// Request is that of compare list and compare plugin test.
type Request struct {
	// Names are those to list, and Plugin is the one to test.
	Names  []string
	Plugin string
	study.Settings
}

// Options lists its settings. The default time-out is only for the help.
func (r *Request) Options(timeout time.Duration) []setting.Option {
	options := append(r.Settings.Options("timeout"), r.InterpreterOptions()...)
	options[0].Default = strings.Replace(timeout.String(), "m0s", "m", 1)
	return setting.Under(setting.RunningGroup, options...)
}

// List describes the named estimators, or else the built-in and the installed ones.
func List(ctx context.Context, a app.App, r Request) error {
	names := r.Names
	r.Timeout = cmp.Or(r.Timeout, setting.Default(ListTimeout))
	installed := doc.Section{Title: "On " + catalog.PathVariable + " (compare list NAME describes one)"}
	builtin := len(names) == 0
	if builtin {
		names = a.Catalog.Names()
		for _, p := range catalog.OnPath() {
			installed.Note(p.Name + "  " + p.File)
		}
	}
	var document doc.Document
	for _, name := range names {
		spec := catalog.Parse(name)
		spec.Origin = "list"
		spec.Builtin = builtin
		estimators, err := resolveAnyKind(ctx, a, spec, r.Settings)
		if err != nil {
			return err
		}
		for _, e := range estimators {
			document = append(document, pluginreport.Describe(e, name))
		}
	}
	if installed.Notes != nil {
		document = append(document, installed)
	}
	return a.ShowDocument(document)
}

// NewRequest is that of compare plugin new.
type NewRequest struct{ Kind, Language, Dir, Checkout string }

// Options lists its settings.
func (r *NewRequest) Options() []setting.Option {
	kind := setting.Text(&r.Kind, "kind", "`kind` of plugin: "+strings.Join(scaffold.Kinds, ", "))
	kind.Default = scaffold.Kinds[0]
	return []setting.Option{
		setting.Text(&r.Language, "lang", "`language`: "+strings.Join(scaffold.Languages, ", ")), kind,
		setting.Text(&r.Checkout, "checkout",
			"`folder` of Unshuffle's source, for Go (default: where compare was built)"),
	}
}

// New writes a working plugin to edit, and says how to try it.
func New(_ context.Context, a app.App, r NewRequest) error {
	kind := strings.ToLower(cmp.Or(r.Kind, scaffold.Kinds[0]))
	steps, err := scaffold.New(kind, strings.ToLower(r.Language), r.Dir, r.Checkout)
	if err != nil {
		return err
	}
	steps = append([]string{"cd " + shell.Join(r.Dir)}, steps...)
	commands := strings.Join(steps, "\n  ")
	written := "an estimator, a test"
	if kind != scaffold.Kinds[0] {
		written = "a " + kind
	}
	_, err = fmt.Fprintf(a.Stdout, "Wrote %s and a study. Try them:\n\n  %s\n", written, commands)
	return err
}

// Test checks the one named plugin against the contract.
func Test(ctx context.Context, a app.App, r Request) error {
	flags := results.ReplayedFlags(r.Settings)
	r.Timeout = cmp.Or(r.Timeout, setting.Default(TestTimeout))
	spec := catalog.Parse(r.Plugin)
	spec.Origin = "plugin test"
	// A file's bare name stands for its path, since naming it here is asking to run it.
	if stat, err := os.Stat(spec.Plugin); err == nil && !stat.IsDir() && !system.IsPath(spec.Plugin) {
		spec.Plugin = "./" + spec.Plugin
	}
	estimators, err := resolveAnyKind(ctx, a, spec, r.Settings)
	if errors.As(err, new(*host.Failure)) {
		return errors.Join(app.Shortfall{Message: err.Error()}, err)
	}
	if err != nil {
		return err
	}
	var document doc.Document
	var failing []string
	for _, e := range estimators {
		findings, err := check(ctx, e, estimators, r.Host())
		if err != nil {
			return err
		}
		replay := func(f conformance.Finding) string {
			source := record.Source{Seed: conformance.Seed, Cell: f.Cell}
			return results.ReplayCommand(nil, e.Spec, source, 0, flags...)
		}
		document = append(document, pluginreport.Findings(pluginreport.Title(e), findings, replay))
		if slices.ContainsFunc(findings, func(f conformance.Finding) bool { return f.Verdict == conformance.Failed }) {
			failing = append(failing, pluginreport.Title(e))
		}
	}
	if err := a.ShowDocument(document); err != nil || failing == nil {
		return err
	}
	return app.Shortfall{Message: strings.Join(failing, ", ") + " failed the plugin test"}
}

// check runs the checks for one of the parts that a plugin serves.
func check(
	ctx context.Context, e *host.Estimator, parts []*host.Estimator, options host.Options,
) ([]conformance.Finding, error) {
	switch e.Plugin.Kind {
	case wire.KindGenerator:
		return conformance.CheckGenerator(ctx, e, options)
	case wire.KindMetric:
		return conformance.CheckMetric(ctx, e, parts, options)
	default:
		return conformance.Check(ctx, e, options)
	}
}

// resolveAnyKind finds all that a plugin serves. Parameters or a #NAME may suit only some of it.
func resolveAnyKind(
	ctx context.Context, a app.App, spec catalog.Spec, settings study.Settings,
) (all []*host.Estimator, _ error) {
	var errUnserved, errUnsuited error
	for _, kind := range wire.Kinds {
		found, err := a.ResolveKind(ctx, kind, []catalog.Spec{spec}, settings)
		failure, failed := errors.AsType[*host.Failure](err)
		switch {
		case err == nil && found[0].Builtin():
			return found, nil
		case err == nil:
			all = append(all, found...)
		case failed && failure.Unserved:
			errUnserved = cmp.Or(errUnserved, err)
		case failed:
			return nil, err
		default:
			errUnsuited = cmp.Or(errUnsuited, err)
		}
	}
	if all == nil {
		return nil, cmp.Or(errUnsuited, errUnserved)
	}
	return all, nil
}
