// Package app is what the commands do, callable without a command line.
//
// Each command is a method of [App] that takes typed options and writes to the app's two writers.
// Start at [App.Compare]: it opens a bench, which the other commands that fit trials share.
package app

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/unshuffle/unshuffle/internal/data/linked"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/study"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// App is a build of the program: its plugins, its defaults and where it prints.
type App struct {
	// Catalog has the built-in plugins and the bridge. Each command adds its own interpreters.
	Catalog  catalog.Catalog
	Defaults Defaults
	SetUps   SetUps
	Version  string

	Stdout, Stderr io.Writer
	// Client is nil for a person at a command line. Given, if set, is the data that are named linked.ArraysName.
	Client Client
	Given  *linked.Arrays
}

// Defaults names the estimators that commands use unless told otherwise, as comma lists.
type Defaults struct {
	Synthetic, File, Table1 string
	// Yardstick is the one estimator of whose time the others' are multiples.
	Yardstick string
	// Recommended is the one whose verdict ends a leaderboard, if the user has none.
	Recommended string
}

// Shortfall is a result that is not success, as opposed to bad usage or input.
type Shortfall struct {
	Message string
	// Undecided means that nothing failed, but something was not shown to hold.
	Undecided bool
}

func (s Shortfall) Error() string { return s.Message }

func failedEveryTrial(labels []string) error {
	if len(labels) == 0 {
		return nil
	}
	return Shortfall{Message: strings.Join(labels, ", ") + " failed every trial"}
}

// sayf writes a line for people, apart from the results.
func (a App) sayf(format string, args ...any) {
	fmt.Fprintln(a.Stderr, doc.Printable(fmt.Sprintf(format, args...)))
}

// resolve starts the estimators' plugins to learn what they are.
func (a App) resolve(ctx context.Context, specs []catalog.Spec, settings study.Settings) ([]*host.Estimator, error) {
	return a.resolveKind(ctx, wire.KindEstimator, specs, settings)
}

func (a App) resolveKind(
	ctx context.Context, kind string, specs []catalog.Spec, settings study.Settings,
) ([]*host.Estimator, error) {
	c := a.Catalog
	c.Kind = kind
	if kind != wire.KindEstimator {
		c.Builtins = nil
	}
	if kind == wire.KindMetric {
		c.Elsewhere = metric.Optional
	}
	c.Interpreters = settings.Interpreters
	var err error
	c.Timeout, err = settings.FitTimeout()
	if err != nil {
		return nil, err
	}
	return c.Resolve(ctx, specs)
}

// ownSpecs reads a list of the app's own, which is valid.
func ownSpecs(list string) []catalog.Spec {
	specs, _ := catalog.ParseList(setting.Value{Text: list, Origin: "--estimators"})
	for i := range specs {
		specs[i].Builtin = true
	}
	return specs
}
