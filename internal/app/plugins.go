package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/output/pluginreport"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/plugin/conformance"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/plugin/scaffold"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/study"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// Default time-outs of the commands that only look at plugins.
const (
	DefaultListTimeout = "2m"
	DefaultTestTimeout = "30s"
)

// List describes the named estimators, or else the built-in and the installed ones.
func (a App) List(ctx context.Context, names []string, settings study.Settings) error {
	settings.Timeout = settings.Timeout.Or("timeout", DefaultListTimeout)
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
		estimators, err := a.resolveAnyKind(ctx, spec, settings)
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
	return document.Write(a.Stdout, doc.Table)
}

// NewPlugin writes a working plugin to edit, and says how to try it.
func (a App) NewPlugin(kind, language, dir, checkout string) error {
	steps, err := scaffold.New(strings.ToLower(kind), strings.ToLower(language), dir, checkout)
	if err != nil {
		return err
	}
	steps = append([]string{"cd " + shellquote.Join(dir)}, steps...)
	commands := strings.Join(steps, "\n  ")
	written := "an estimator, a test"
	if !strings.EqualFold(kind, scaffold.Kinds[0]) {
		written = "a " + strings.ToLower(kind)
	}
	_, err = fmt.Fprintf(a.Stdout, "Wrote %s and a study. Try them:\n\n  %s\n", written, commands)
	return err
}

// TestPlugin checks a plugin against the contract.
func (a App) TestPlugin(ctx context.Context, name string, given study.Settings) error {
	settings := given
	settings.Timeout = given.Timeout.Or("timeout", DefaultTestTimeout)
	timeout, err := settings.FitTimeout()
	if err != nil {
		return err
	}
	estimators, err := a.resolveAnyKind(ctx, specToTest(name), settings)
	if errors.As(err, new(*host.Failure)) {
		return errors.Join(Shortfall{Message: err.Error()}, err)
	}
	if err != nil {
		return err
	}
	var document doc.Document
	var failing []string
	for _, e := range estimators {
		findings, err := checks[e.Plugin.Kind](ctx, e, host.Options{Timeout: timeout})
		if err != nil {
			return err
		}
		replay := func(f conformance.Finding) string {
			source := record.Source{Seed: conformance.Seed, Cell: f.Cell}
			return replayCommand(nil, e.Spec, source, 0, replayedFlags(given)...)
		}
		document = append(document, pluginreport.Findings(pluginreport.Title(e), findings, replay))
		if slices.ContainsFunc(findings, func(f conformance.Finding) bool { return f.Verdict == conformance.Failed }) {
			failing = append(failing, pluginreport.Title(e))
		}
	}
	if err := document.Write(a.Stdout, doc.Table); err != nil || failing == nil {
		return err
	}
	return Shortfall{Message: strings.Join(failing, ", ") + " failed the plugin test"}
}

var checks = map[string]func(context.Context, *host.Estimator, host.Options) ([]conformance.Finding, error){
	wire.KindEstimator: conformance.Check,
	wire.KindGenerator: conformance.CheckGenerator,
	wire.KindMetric:    conformance.CheckMetric,
}

// resolveAnyKind finds all that a plugin serves. Parameters or a #NAME may suit only some of it.
func (a App) resolveAnyKind(
	ctx context.Context, spec catalog.Spec, settings study.Settings,
) (all []*host.Estimator, _ error) {
	var errUnserved, errUnsuited error
	for _, kind := range wire.Kinds {
		found, err := a.resolveKind(ctx, kind, []catalog.Spec{spec}, settings)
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

// specToTest takes a file's bare name for its path, since naming it here is asking to run it.
func specToTest(name string) catalog.Spec {
	spec := catalog.Parse(name)
	spec.Origin = "plugin test"
	if stat, err := os.Stat(spec.Plugin); err == nil && !stat.IsDir() && !strings.Contains(spec.Plugin, "/") {
		spec.Plugin = "./" + spec.Plugin
	}
	return spec
}

func pluginFiles(estimators []*host.Estimator) (files []string) {
	for _, e := range estimators {
		files = append(files, e.Plugin.File)
		files = append(files, e.Info.Sources...)
	}
	return files
}
