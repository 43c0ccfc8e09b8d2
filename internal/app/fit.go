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
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/study"
)

// DefaultBootstrap is the number of resamples behind a bootstrap's intervals.
const DefaultBootstrap = "100"

const fewestReplicates, mostReplicates = 10, 100_000

var errNoProbabilities = errors.New("not written, since no estimator gave probabilities; " +
	"mixture does, unless it finds no rows in place")

// FitOptions are those of compare fit.
type FitOptions struct {
	Reading study.Reading
	// YFile, if given, has the responses. ID is the column that names the rows in Links.
	YFile, ID string

	Estimators setting.Value
	Bootstrap  setting.Value
	study.Settings

	Format string
	Links  setting.Value
}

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
	columns, err := linked.Load(source)
	if err != nil {
		return err
	}
	options.Progress = progress.New(a.Stderr)
	result, err := fit.Run(ctx, source.File, columns, methods, options)
	if err != nil {
		return err
	}
	return a.writeFits(o, result)
}

func (o FitOptions) check() (source linked.Source, options fit.Options, err error) {
	if extension := strings.ToLower(filepath.Ext(o.Links.Text)); extension == ".xlsx" || extension == ".npy" {
		return source, options, o.Links.Errorf("this is written as CSV; end the name in .csv")
	}
	source, errSource := o.Reading.Source()
	source.YFile = o.YFile
	source.ID = o.ID
	replicates, errReplicates := o.replicates()
	settings, errSettings := o.Resolve()
	if err := cmp.Or(doc.CheckFormat(o.Format, doc.Formats), errSource, errReplicates, errSettings); err != nil {
		return source, options, err
	}
	return source, fit.Options{
		Seed: settings.Seed, Replicates: replicates, Workers: settings.Workers,
		Host: host.Options{Threads: settings.Threads, Timeout: settings.Timeout},
	}, nil
}

func (o FitOptions) replicates() (int, error) {
	count, err := o.Bootstrap.Or("bootstrap", DefaultBootstrap).Int(0, mostReplicates)
	if err == nil && count > 0 && count < fewestReplicates {
		return 0, o.Bootstrap.Errorf("use 0, or at least %d", fewestReplicates)
	}
	return count, err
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
	inputs := append(pluginFiles(estimators), o.Reading.File.Text, o.YFile)
	return methods, checkOutput("--links", o.Links.Text, inputs...)
}

func (a App) fitMethod(ctx context.Context, e *host.Estimator, settings study.Settings) (fit.Method, error) {
	if e.Told.AnyTruth() {
		return fit.Method{}, fmt.Errorf("%s must be told %s, which your file cannot say", e.Label, e.Told.Symbols())
	}
	builtin := a.Catalog.BuiltinOf(e.Identity)
	method := fit.Method{Estimator: e, Classical: builtin.LeastSquares}
	if builtin.Resampled == "" {
		return method, nil
	}
	resampled, err := a.resolve(ctx, ownSpecs(builtin.Resampled), settings)
	if err != nil {
		return method, err
	}
	method.Resampled = resampled[0]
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
	errTable := fitreport.Write(a.Stdout, a.Stderr, o.Format, result)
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
	err := writeOutput(path, func(out io.Writer) error { return fitreport.WriteLinks(out, result.IDs, links) })
	if err == nil {
		a.sayf("wrote %s, from %s", path, from.Label)
	}
	return err
}
