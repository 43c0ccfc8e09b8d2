// Package app is what the commands share: the program's plugins, its defaults, and where results go.
//
// Each group of commands has a package below this one, with a typed request that flags and the Python and R
// packages both fill. Start at run.Compare, which opens a bench, as all commands that fit trials do.
package app

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/unshuffle/unshuffle/internal/group"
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
	Version  string

	Stdout, Stderr io.Writer
	// Show takes a command's result, to print it in the format asked for or to hand it to a package.
	Show func(doc.Output) error
	// Quiet is for a program, which need not hear what has been done.
	Quiet bool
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

// FailedEveryTrial returns nil unless there are such estimators.
func FailedEveryTrial(labels []string) error {
	if len(labels) == 0 {
		return nil
	}
	return Shortfall{Message: strings.Join(labels, ", ") + " failed every trial"}
}

// Sayf writes a line for people, apart from the results.
func (a App) Sayf(format string, args ...any) {
	fmt.Fprintln(a.Stderr, doc.Printable(fmt.Sprintf(format, args...)))
}

// Statusf says what has been done.
func (a App) Statusf(format string, args ...any) {
	if !a.Quiet {
		a.Sayf(format, args...)
	}
}

// ShowDocument shows a result that is only for people.
func (a App) ShowDocument(d doc.Document) error {
	return a.Show(doc.Output{Document: func() doc.Document { return d }})
}

// Resolve starts the estimators' plugins to learn what they are.
func (a App) Resolve(ctx context.Context, specs []catalog.Spec, settings study.Settings) ([]*host.Estimator, error) {
	return a.ResolveKind(ctx, wire.KindEstimator, specs, settings)
}

// ResolveKind is Resolve for any kind of plugin.
func (a App) ResolveKind(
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
	c.Timeout = settings.Host().Timeout
	return c.Resolve(ctx, specs)
}

// Builtins reads a list of the program's own, which is valid.
func Builtins(list string) []catalog.Spec {
	specs, _ := catalog.ParseList(setting.Value{Text: list, Origin: "--estimators"})
	for i := range specs {
		specs[i].Builtin = true
	}
	return specs
}

// EstimatorsOption names estimators. The default is only for the help.
func EstimatorsOption(specs *[]catalog.Spec, standard string) setting.Option {
	const help = "names or paths, each with optional :name=value; or all"
	return setting.Parsed(specs, catalog.ParseList, "estimators", standard, help).As(setting.Several)
}

// PluginFiles lists the files behind some plugins.
func PluginFiles(plugins []*host.Estimator) (files []string) {
	for _, p := range plugins {
		files = append(files, p.Plugin.File)
		files = append(files, p.Info.Sources...)
	}
	return files
}

// Labels lists those of some plugins, each once.
func Labels(plugins []*host.Estimator) []string {
	return group.Keys(plugins, func(p *host.Estimator) string { return p.Label })
}
