package main

import (
	"os"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/internal/catalog"
	"github.com/unshuffle/unshuffle/plugins/altmin"
	"github.com/unshuffle/unshuffle/plugins/onestep"
	"github.com/unshuffle/unshuffle/plugins/oracle"
	"github.com/unshuffle/unshuffle/plugins/twostage"
)

// serveCommand is the hidden subcommand by which compare becomes a plugin.
const serveCommand = "__plugin"

const defaultEstimators = "onestep,altmin,twostage,oracle"

var builtins = []struct {
	name       string
	estimators []framework.Estimator
}{
	{"onestep", []framework.Estimator{onestep.New()}},
	{"altmin", []framework.Estimator{altmin.New()}},
	{"twostage", []framework.Estimator{twostage.New()}},
	{"oracle", oracle.New()},
}

// serveHidden serves a plugin if args ask for one, and reports whether they did.
func serveHidden(args []string) bool {
	for _, b := range builtins {
		if len(args) == 2 && args[0] == serveCommand && args[1] == b.name {
			framework.Serve(b.estimators...)
			return true
		}
	}
	return false
}

func newCatalog() (catalog.Catalog, error) {
	self, err := os.Executable()
	if err != nil {
		return catalog.Catalog{}, err
	}
	var c catalog.Catalog
	for _, b := range builtins {
		entry := catalog.Builtin{Name: b.name, Command: []string{self, serveCommand, b.name}}
		for _, estimator := range b.estimators {
			info, err := estimator.Describe(nil)
			if err != nil {
				return c, err
			}
			entry.Estimators = append(entry.Estimators, info.Name)
		}
		c.Builtins = append(c.Builtins, entry)
	}
	return c, nil
}
