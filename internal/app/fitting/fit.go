// Package fitting is the commands that work on the user's own data: compare fit, and the packages' estimate.
//
// Start at [Fit].
package fitting

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/unshuffle/unshuffle/internal/app"
	"github.com/unshuffle/unshuffle/internal/app/show"

	"github.com/unshuffle/unshuffle/internal/data/linked"
	"github.com/unshuffle/unshuffle/internal/fit"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/output/fitreport"
	"github.com/unshuffle/unshuffle/internal/output/progress"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/study"
)

var errNoProbabilities = errors.New("not written, since no estimator gave probabilities; " +
	"mixture does, unless it finds no rows in place, or the responses are times or take few values")

// Fit corrects a regression on a user's file, some of whose links may be wrong.
func Fit(ctx context.Context, a app.App, r Request) (fit.Result, error) {
	methods, err := fitMethods(ctx, a, r)
	if err != nil {
		return fit.Result{}, err
	}
	columns, err := linked.Load(r.Source)
	if err != nil {
		return fit.Result{}, err
	}
	options := r.fitOptions()
	options.Progress = progress.New(a.Stderr)
	return fit.Run(ctx, r.Source.File, columns, methods, options)
}

// fitMethods gives each estimator the way to its intervals. Of all, it leaves out the oracles.
func fitMethods(ctx context.Context, a app.App, r Request) (methods []fit.Method, err error) {
	specs := r.Estimators
	if specs == nil {
		specs = app.Builtins(a.Defaults.File)
	}
	estimators, err := a.Resolve(ctx, specs, r.Settings)
	if err != nil {
		return nil, err
	}
	all := slices.ContainsFunc(specs, func(s catalog.Spec) bool { return s.Plugin == catalog.All })
	for _, e := range estimators {
		if e.Told.AnyTruth() && all {
			continue
		}
		method, err := fitMethod(ctx, a, e, r.Settings)
		if err != nil {
			return nil, err
		}
		methods = append(methods, method)
	}
	inputs := append(app.PluginFiles(estimators), r.Source.File, r.Source.YFile)
	if r.Page != "" && filepath.Clean(r.Page) == filepath.Clean(r.Links) {
		return nil, fmt.Errorf("--html %s: --links names that file too", r.Page)
	}
	return methods, cmp.Or(app.CheckOutput("--links", r.Links, inputs...), app.CheckOutput("--html", r.Page, inputs...))
}

func fitMethod(ctx context.Context, a app.App, e *host.Estimator, settings study.Settings) (fit.Method, error) {
	if e.Told.AnyTruth() {
		return fit.Method{}, fmt.Errorf("%s must be told %s, which your file cannot say", e.Label, e.Told.Symbols())
	}
	builtin := a.Catalog.BuiltinOf(e.Identity)
	method := fit.Method{Estimator: e, Classical: builtin.LeastSquares}
	forms := builtin.StandIns
	if forms == nil {
		return method, nil
	}
	refitted := forms.Refitted
	if value, ok := e.Values[forms.Inherited]; ok {
		refitted += ":" + forms.Inherited + "=" + value
	}
	standIns, err := a.Resolve(ctx, app.Builtins(refitted+","+forms.Screening+","+forms.Assuming), settings)
	if err != nil {
		return method, err
	}
	method.Refitted, method.Screening, method.Assuming = standIns[0], standIns[1], standIns[2]
	return method, nil
}

// Run shows the fits, and writes the files asked for. It reports a failed write even if an estimator failed too.
func Run(ctx context.Context, a app.App, r Request) error {
	if err := show.CheckCaptions(r.Captions); err != nil {
		return err
	}
	result, err := Fit(ctx, a, r)
	if err != nil {
		return err
	}
	for _, f := range result.Fits {
		if f.Failure != nil {
			for _, line := range doc.Excerpt(f.Failure.Stderr) {
				a.Sayf("%s", line)
			}
		}
	}
	errTable := a.Show(show.Captioned(fitreport.Output(result), r.Captions, nil))
	errPage := app.WriteOutput(r.Page, func(out io.Writer) error {
		return fitreport.WritePage(out, result, r.PageRows)
	})
	if r.Page != "" && errPage == nil {
		a.Sayf("wrote %s", r.Page)
	}
	errTable = errors.Join(errTable, errPage)
	err = errors.Join(errTable, writeLinks(a, r.Links, result))
	if result.Failed() == nil {
		return err
	}
	failure := strings.Join(result.Failed(), ", ") + " failed"
	switch {
	case errors.Is(err, errNoProbabilities) && errTable == nil:
		return app.Shortfall{Message: failure + "; " + err.Error()}
	case err != nil:
		return fmt.Errorf("%s; %w", failure, err)
	default:
		return app.Shortfall{Message: failure}
	}
}

func writeLinks(a app.App, path string, result fit.Result) error {
	if path == "" {
		return nil
	}
	links, from := result.Links()
	if from == nil {
		return fmt.Errorf("--links %s: %w", path, errNoProbabilities)
	}
	err := app.WriteOutput(path, fitreport.Links(result, links).WriteCSV)
	if err == nil {
		a.Sayf("wrote %s, from %s", path, from.Label)
	}
	return err
}
