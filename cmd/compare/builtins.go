package main

import (
	"os"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/internal/app"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/plugins/admm"
	"github.com/unshuffle/unshuffle/plugins/altmin"
	"github.com/unshuffle/unshuffle/plugins/amp"
	"github.com/unshuffle/unshuffle/plugins/auto"
	"github.com/unshuffle/unshuffle/plugins/blocksum"
	"github.com/unshuffle/unshuffle/plugins/ccvmin"
	"github.com/unshuffle/unshuffle/plugins/distmatch"
	"github.com/unshuffle/unshuffle/plugins/lahirilarsen"
	"github.com/unshuffle/unshuffle/plugins/levsort"
	"github.com/unshuffle/unshuffle/plugins/mixture"
	"github.com/unshuffle/unshuffle/plugins/ml"
	"github.com/unshuffle/unshuffle/plugins/naive"
	"github.com/unshuffle/unshuffle/plugins/onestep"
	"github.com/unshuffle/unshuffle/plugins/oracle"
	"github.com/unshuffle/unshuffle/plugins/oraclemap"
	"github.com/unshuffle/unshuffle/plugins/robustlasso"
	"github.com/unshuffle/unshuffle/plugins/stochasticem"
	"github.com/unshuffle/unshuffle/plugins/twostage"
)

var defaults = app.Defaults{
	Synthetic:   "onestep,altmin,twostage,oracle",
	File:        "naive,mixture",
	Table1:      "ml,admm,twostage,onestep,altmin,mixture,oracle,oracle-map",
	Yardstick:   "oracle-b",
	Recommended: "auto",
}

func serving(entry catalog.Builtin, estimators ...framework.Estimator) catalog.Builtin {
	entry.Estimators = estimators
	return entry
}

// formsOfMixture seek no partners, since a sample of the rows lacks them.
var formsOfMixture = &catalog.StandIns{
	Refitted: "mixture:relink=never", Inherited: "assume",
	Screening: "mixture:assume=gaussian:relink=never", Assuming: "mixture:assume=share",
}

// builtins gains entries at its end, since their order gives them their colours in figures.
var builtins = []catalog.Builtin{
	serving(catalog.Builtin{Name: "onestep"}, onestep.New()),
	serving(catalog.Builtin{Name: "altmin", Added: []string{"trace"}}, altmin.New()),
	serving(catalog.Builtin{Name: "twostage", Added: []string{"refit"}}, twostage.New()),
	serving(catalog.Builtin{Name: "mixture", StandIns: formsOfMixture}, mixture.New()),
	serving(catalog.Builtin{Name: "admm", Added: []string{"trace"}}, admm.New()),
	serving(catalog.Builtin{Name: "ml"}, ml.New()),
	serving(catalog.Builtin{Name: "naive", LeastSquares: true}, naive.New()),
	serving(catalog.Builtin{Name: "oracle"}, oracle.New()...),
	serving(catalog.Builtin{Name: "oracle-map"}, oraclemap.New()),
	serving(catalog.Builtin{Name: "blocksum"}, blocksum.New()),
	serving(catalog.Builtin{Name: "lahiri-larsen"}, lahirilarsen.New()),
	serving(catalog.Builtin{Name: "amp", Added: []string{"trace"}}, amp.New()),
	serving(catalog.Builtin{Name: "distmatch"}, distmatch.New()),
	serving(catalog.Builtin{Name: "auto", StandIns: formsOfMixture}, auto.New()),
	serving(catalog.Builtin{Name: "levsort"}, levsort.New()),
	serving(catalog.Builtin{Name: "stochastic-em"}, stochasticem.New()),
	serving(catalog.Builtin{Name: "ccvmin"}, ccvmin.New()),
	serving(catalog.Builtin{Name: "robust-lasso"}, robustlasso.New()),
}

// newCatalog starts every built-in plugin, and the bridge, as a copy of this program.
func newCatalog() (catalog.Catalog, error) {
	self, err := os.Executable()
	c := catalog.Catalog{Bridge: []string{self, bridgeCommand}}
	for _, b := range builtins {
		b.Command = []string{self, serveCommand, b.Name}
		c.Builtins = append(c.Builtins, b)
	}
	return c, err
}
