package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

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
	"mixture does, unless it finds no rows in place")

// Fit corrects a regression on a user's file, some of whose links may be wrong.
func (a App) Fit(ctx context.Context, o FitOptions) error {
	source, options, err := o.check()
	if err != nil {
		return err
	}
	methods, err := a.fitMethods(ctx, o)
	if err != nil {
		return err
	}
	source.Given = a.Given
	columns, err := linked.Load(source)
	if err != nil {
		return err
	}
	options.Progress = progress.New(a.Stderr)
	result, err := fit.Run(ctx, source.File, columns, methods, options)
	if err != nil {
		return err
	}
	if a.Client != nil {
		return a.Client.Fitted(result)
	}
	return a.writeFits(o, result)
}

// fitMethods gives each estimator the way to its intervals. Of all, it leaves out the oracles.
func (a App) fitMethods(ctx context.Context, o FitOptions) (methods []fit.Method, err error) {
	specs, err := catalog.ParseList(o.Estimators)
	if err != nil {
		return nil, err
	}
	if specs == nil {
		specs = ownSpecs(a.Defaults.File)
	}
	estimators, err := a.resolve(ctx, specs, o.Settings)
	if err != nil {
		return nil, err
	}
	all := slices.ContainsFunc(specs, func(s catalog.Spec) bool { return s.Plugin == catalog.All })
	for _, e := range estimators {
		if e.Told.AnyTruth() && all {
			continue
		}
		method, err := a.fitMethod(ctx, e, o.Settings)
		if err != nil {
			return nil, err
		}
		methods = append(methods, method)
	}
	inputs := append(pluginFiles(estimators), o.Reading.File.Text, o.YFile.Text)
	if o.Page.Text != "" && filepath.Clean(o.Page.Text) == filepath.Clean(o.Links.Text) {
		return nil, o.Page.Errorf("--links names that file too")
	}
	errLinks := checkOutput("--links", o.Links.Text, inputs...)
	return methods, cmp.Or(errLinks, checkOutput("--html", o.Page.Text, inputs...))
}

func (a App) fitMethod(ctx context.Context, e *host.Estimator, settings study.Settings) (fit.Method, error) {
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
	standIns, err := a.resolve(ctx, ownSpecs(refitted+","+forms.Screening+","+forms.Assuming), settings)
	if err != nil {
		return method, err
	}
	method.Refitted, method.Screening, method.Assuming = standIns[0], standIns[1], standIns[2]
	return method, nil
}

// writeFits reports a failed write even if an estimator failed too.
func (a App) writeFits(o FitOptions, result fit.Result) error {
	for _, f := range result.Fits {
		if f.Failure != nil {
			for _, line := range doc.Excerpt(f.Failure.Stderr) {
				a.sayf("%s", line)
			}
		}
	}
	errTable := fitreport.Output(result).Write(a.Stdout, a.Stderr, o.Format)
	errPage := writeOutput(o.Page.Text, func(out io.Writer) error { return fitreport.WritePage(out, result) })
	if o.Page.Text != "" && errPage == nil {
		a.sayf("wrote %s", o.Page.Text)
	}
	errTable = errors.Join(errTable, errPage)
	err := errors.Join(errTable, a.writeLinks(o.Links.Text, result))
	if result.Failed() == nil {
		return err
	}
	failure := strings.Join(result.Failed(), ", ") + " failed"
	switch {
	case errors.Is(err, errNoProbabilities) && errTable == nil:
		return Shortfall{Message: failure + "; " + err.Error()}
	case err != nil:
		return fmt.Errorf("%s; %w", failure, err)
	default:
		return Shortfall{Message: failure}
	}
}

func (a App) writeLinks(path string, result fit.Result) error {
	if path == "" {
		return nil
	}
	links, from := result.Links()
	if from == nil {
		return fmt.Errorf("--links %s: %w", path, errNoProbabilities)
	}
	err := writeOutput(path, fitreport.Links(result.IDs, links).WriteCSV)
	if err == nil {
		a.sayf("wrote %s, from %s", path, from.Label)
	}
	return err
}
