package main

import (
	"context"
	"os"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/internal/plugin/bridge"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/study"
	"github.com/unshuffle/unshuffle/plugins/admm"
	"github.com/unshuffle/unshuffle/plugins/altmin"
	"github.com/unshuffle/unshuffle/plugins/mixture"
	"github.com/unshuffle/unshuffle/plugins/ml"
	"github.com/unshuffle/unshuffle/plugins/naive"
	"github.com/unshuffle/unshuffle/plugins/onestep"
	"github.com/unshuffle/unshuffle/plugins/oracle"
	"github.com/unshuffle/unshuffle/plugins/oraclemap"
	"github.com/unshuffle/unshuffle/plugins/twostage"
)

// The hidden subcommands by which compare becomes a plugin.
const (
	serveCommand  = "__plugin"
	bridgeCommand = "__script"
)

const (
	defaultEstimators = "onestep,altmin,twostage,oracle"
	// dataEstimators are the default for a user's file.
	dataEstimators = "naive,mixture"
)

var builtins = []struct {
	name       string
	estimators []framework.Estimator
}{
	{"onestep", []framework.Estimator{onestep.New()}},
	{"altmin", []framework.Estimator{altmin.New()}},
	{"twostage", []framework.Estimator{twostage.New()}},
	{"mixture", []framework.Estimator{mixture.New()}},
	{"admm", []framework.Estimator{admm.New()}},
	{"ml", []framework.Estimator{ml.New()}},
	{"naive", []framework.Estimator{naive.New()}},
	{"oracle", oracle.New()},
	{"oracle-map", []framework.Estimator{oraclemap.New()}},
}

// serveHidden serves a plugin if args ask for one, and reports whether they did.
func serveHidden(args []string) bool {
	if len(args) == 3 && args[0] == bridgeCommand {
		bridge.Serve(args[1], args[2])
		return true
	}
	for _, b := range builtins {
		if len(args) == 2 && args[0] == serveCommand && args[1] == b.name {
			framework.Serve(b.estimators...)
			return true
		}
	}
	return false
}

// builtinEstimators lists what a built-in plugin of this name serves, if there is one.
func builtinEstimators(plugin string) (names []string) {
	for _, b := range builtins {
		if b.name != plugin {
			continue
		}
		for _, estimator := range b.estimators {
			info, _ := estimator.Describe(nil) // defaults are valid
			names = append(names, info.Name)
		}
	}
	return names
}

func newCatalog(spec study.Spec) (c catalog.Catalog, err error) {
	c.Timeout, err = spec.Timeout()
	if err != nil {
		return c, err
	}
	self, err := os.Executable()
	c.Bridge = []string{self, bridgeCommand}
	c.Interpreters = map[string]string{}
	for _, language := range bridge.Languages {
		c.Interpreters[language.Setting] = spec.Options[language.Setting].Text
	}
	for _, b := range builtins {
		c.Builtins = append(c.Builtins, catalog.Builtin{Name: b.name, Estimators: builtinEstimators(b.name), Command: []string{self, serveCommand, b.name}})
	}
	return c, err
}

func resolveEstimators(ctx context.Context, spec study.Spec) ([]*host.Estimator, error) {
	c, err := newCatalog(spec)
	if err == nil && spec.Estimators == nil {
		spec.Estimators, err = parseEstimators(defaultEstimators)
	}
	if err != nil {
		return nil, err
	}
	return c.Resolve(ctx, spec.Estimators)
}
