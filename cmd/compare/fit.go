package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/unshuffle/unshuffle/internal/data/linked"
	repair "github.com/unshuffle/unshuffle/internal/fit"
	"github.com/unshuffle/unshuffle/internal/output/progress"
	"github.com/unshuffle/unshuffle/internal/output/report"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/study"
)

const fewestReplicates, mostReplicates = 10, 100_000

func newFitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fit FILE --x COLUMNS --y COLUMNS",
		Short: "Fit a regression to your own file, some of whose links may be wrong",
		Long: `Fit a regression to your own file (.csv, .xlsx or .npy), some of whose links may be wrong.
It prints each estimator's coefficients, and the estimated share of wrong links.`,
		Example: `  compare fit joined.csv --x age,dose,clinic --y 5-9 --id patient --links links.csv
  compare fit X.npy --y-file Y.npy --raw --estimators onestep --format json`,
		Args: oneArgument("a data file"),
		RunE: fit,
	}
	flags := cmd.Flags()
	addEstimatorsFlag(flags, dataEstimators)
	addReadingFlags(flags)
	flags.String("y-file", "", "take the responses from this `file`, row by row; --x and --y then default to all columns")
	flags.String("id", "", "the `column` that names the rows in --links")
	flags.String("links", "", "write each row's probability of being right, and any partner, to this CSV `file`")
	flags.String("bootstrap", "100", "`number` of resamples behind mixture's intervals; 0 for none")
	flags.Bool("raw", false, "pass the numbers untouched: no centring, scaling or intercept")
	flags.String("seed", study.DefaultOptions["seed"], "the `number` that decides the resamples")
	addOptionFlags(flags, "workers", "threads", "timeout")
	addInterpreterFlags(flags)
	addFormatFlag(flags, report.Formats)
	return cmd
}

// fitting is the checked settings of one compare fit.
type fitting struct {
	*study.Study
	source     linked.Source
	estimators []*host.Estimator
	replicates int
	links      string
}

func newFitting(cmd *cobra.Command, path string) (f fitting, err error) {
	spec, err := specFromFlags(cmd.Flags())
	if err != nil {
		return f, err
	}
	reading := study.Reading(spec.Options)
	reading["file"], spec.Grids, f.links = study.Value{Text: path}, nil, reading["links"].Text
	if extension := strings.ToLower(filepath.Ext(f.links)); extension == ".xlsx" || extension == ".npy" {
		return f, reading["links"].Errorf("this is written as CSV; end the name in .csv")
	}
	f.source, err = reading.Source()
	if err != nil {
		return f, err
	}
	f.source.YFile = reading["y-file"].Text
	f.source.ID = reading["id"].Text
	f.source.Raw = reading["raw"].Text == "true"
	bootstrap := study.Value{Text: cmd.Flag("bootstrap").Value.String(), Origin: "--bootstrap"}
	f.replicates, err = bootstrap.Int(0, mostReplicates)
	if err != nil || f.replicates > 0 && f.replicates < fewestReplicates {
		return f, cmp.Or(err, bootstrap.Errorf("use 0, or at least %d", fewestReplicates))
	}
	f.Study, err = spec.Resolve()
	if err != nil {
		return f, err
	}
	if spec.Estimators == nil {
		spec.Estimators, _ = parseEstimators(dataEstimators)
	}
	f.estimators, err = resolveEstimators(cmd.Context(), spec)
	if err != nil {
		return f, err
	}
	all := slices.ContainsFunc(spec.Estimators, func(s catalog.Spec) bool { return s.Plugin == catalog.All })
	told := func(e *host.Estimator) bool { return len(e.ToldNames()) > 0 }
	if i := slices.IndexFunc(f.estimators, told); i >= 0 && !all {
		return f, fmt.Errorf("%s must be told %s, which your file cannot say", f.estimators[i].Label, report.Told(f.estimators[i].Estimator))
	}
	f.estimators = slices.DeleteFunc(f.estimators, told)
	return f, checkOutput("--links", f.links, append(pluginFiles(f.estimators), path, f.source.YFile)...)
}

func fit(cmd *cobra.Command, args []string) error {
	format := cmd.Flag("format").Value.String()
	if err := report.CheckFormat(format, report.Formats); err != nil {
		return err
	}
	f, err := newFitting(cmd, args[0])
	if err != nil {
		return err
	}
	result := report.Fits{File: args[0]}
	result.Data, err = linked.Load(f.source)
	if err != nil {
		return err
	}
	var failed []string
	for _, e := range f.estimators {
		own, err := f.run(cmd.Context(), e, result.Data, cmd.ErrOrStderr())
		if failure, ok := errors.AsType[*host.Failure](err); ok {
			own.Failure = failure.Message
			failed = append(failed, e.Label)
			for _, line := range report.Excerpt(failure.Stderr) {
				fmt.Fprintln(cmd.ErrOrStderr(), line)
			}
		} else if err != nil {
			return err
		}
		result.Fits = append(result.Fits, own)
	}
	errTable := result.Write(cmd.OutOrStdout(), cmd.ErrOrStderr(), format)
	err = errors.Join(errTable, f.writeLinks(result, cmd.ErrOrStderr()))
	if failed == nil {
		return err
	}
	failure := strings.Join(failed, ", ") + " failed"
	switch {
	case errors.Is(err, errNoProbabilities) && errTable == nil:
		return exitError{exitFailed, failure + "; " + err.Error()}
	case err != nil:
		return fmt.Errorf("%s; %w", failure, err)
	default:
		return exitError{exitFailed, failure}
	}
}

func (f fitting) run(ctx context.Context, e *host.Estimator, data *linked.Data, stderr io.Writer) (*repair.Fit, error) {
	options := host.Options{Threads: f.Threads, Timeout: f.Timeout}
	session := host.NewSession(options)
	own, err := repair.Run(ctx, session, e, data, f.Seed)
	session.Close()
	switch {
	case err != nil || !e.Builtin():
	case e.Name == "naive":
		own.AddClassical(data)
	case e.Name == "mixture" && own.MovedShare != nil && f.replicates > 0:
		// A resample repeats rows, so it has no permutation to find.
		weighting, err := resolveEstimators(ctx, study.Spec{Estimators: []catalog.Spec{catalog.Parse("mixture:relink=never")}})
		if err != nil {
			return own, err
		}
		var mu sync.Mutex
		display := progress.New(stderr)
		display.Planned(f.replicates)
		defer display.Clear()
		return own, own.AddBootstrap(ctx, data, repair.Bootstrap{
			Estimator: weighting[0], Replicates: f.replicates, Seed: f.Seed, Workers: f.Workers, Host: options,
			Done: func() {
				mu.Lock()
				defer mu.Unlock()
				display.Finished(record.Estimator{}, nil)
			},
		})
	}
	return own, err
}

var errNoProbabilities = errors.New("not written, since no estimator gave probabilities; mixture does, unless it finds no rows in place")

func (f fitting) writeLinks(result report.Fits, stderr io.Writer) error {
	if f.links == "" {
		return nil
	}
	i := slices.IndexFunc(result.Fits, func(own *repair.Fit) bool { return own.InPlace != nil })
	if i < 0 {
		return fmt.Errorf("--links %s: %w", f.links, errNoProbabilities)
	}
	err := writeOutput(f.links, func(out io.Writer) error { return report.WriteLinks(out, result.Data, result.Fits[i]) })
	if err == nil {
		fmt.Fprintf(stderr, "wrote %s, from %s\n", f.links, report.Printable(result.Fits[i].Label))
	}
	return err
}
