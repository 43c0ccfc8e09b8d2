// Package search is the commands that look for where a share crosses a target: compare threshold and table1.
//
// Start at [Threshold].
package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/unshuffle/unshuffle/internal/analysis/threshold"
	"github.com/unshuffle/unshuffle/internal/app"
	"github.com/unshuffle/unshuffle/internal/app/bench"
	"github.com/unshuffle/unshuffle/internal/app/show"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/output/figure"
	"github.com/unshuffle/unshuffle/internal/output/report"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/study"
	"github.com/unshuffle/unshuffle/internal/suggest"
)

// Defaults of a search.
const (
	defaultTarget = 0.9
	defaultTrials = 200
)

// Request is that of compare table1.
type Request struct {
	bench.Request
	Target setting.Typed[float64]
}

var parseTarget = setting.Number(func(v float64) bool { return v > 0 && v < 1 },
	"a share strictly between 0 and 1, such as 0.9")

func (r *Request) options() []setting.Option {
	options := r.RunOptions()
	trials := setting.Find(options, "trials")
	trials.Default, trials.Help = fmt.Sprint(defaultTrials), "datasets at each point: a `number`"
	target := setting.Optional(&r.Target, parseTarget, "target", fmt.Sprint(defaultTarget), "the `rate` to reach")
	return append(options, target)
}

// ThresholdRequest is that of compare threshold.
type ThresholdRequest struct {
	Request
	Vary            string
	Between, Metric setting.Value
	Figure          study.Figure
	Captions        study.Captions
}

// Options lists its settings.
func (r *ThresholdRequest) Options(defaults app.Defaults) []setting.Option {
	own := []setting.Option{
		setting.Text(&r.Vary, "vary", "the numeric `parameter` to search, such as snr, h, n or p"),
		setting.Written(&r.Between, "between", "", "the ends of the search, as `EASY,HARD`"),
		setting.Written(&r.Metric, "metric", metric.Recovery.Name, "the `share` that must reach the target"),
	}
	drawing := slices.DeleteFunc(r.Figure.Flags(), func(o setting.Option) bool { return o.Name == "plot" })
	drawing = setting.Under(setting.OutputGroup, drawing...)
	return slices.Concat(own, r.StudyOptions(defaults), r.options(), drawing, r.Captions.Options())
}

// Threshold finds where a share crosses a target, for each estimator and cell.
func Threshold(ctx context.Context, a app.App, r ThresholdRequest) error {
	r.Metric = r.Metric.Or("metric", metric.Recovery.Name)
	r.Metric.Text = setting.UsualSpelling(r.Metric.Text, append(metric.Names(metric.Table), metric.Optional...))
	b, err := openThreshold(ctx, a, r)
	if err != nil {
		return err
	}
	share, err := b.KnownShare(r.Metric)
	if err != nil {
		return err
	}
	result := r.newResult(b)
	result.Searches = searches(b, metric.Recovery) // The share has no bearing on a figure's layout.
	figures, err := show.CheckFigures([]study.Figure{r.Figure}, metric.Table, b.Inputs()...)
	style := show.StyleOf(b.Spec)
	figures = show.Styled(figures, style)
	if figures != nil {
		err = figure.CheckThresholds(figures[0], result, a.Catalog.EstimatorNames())
	}
	if err := cmp.Or(err, show.CheckCaptions(r.Captions)); err != nil {
		return err
	}
	err = b.Record(ctx, true, func() (err error) {
		if share == nil {
			share, err = b.PluginShare(ctx, r.Metric)
			if err != nil {
				return err
			}
		}
		result.Searches = searches(b, share)
		return result.Find(b.TrialSource(ctx), b.Display.Overall)
	})
	if err != nil {
		return err
	}
	err = a.Show(show.Captioned(report.Thresholds(result), r.Captions, style.Names))
	return cmp.Or(err, draw(a, figures, result), app.FailedEveryTrial(result.AlwaysFailed()))
}

func draw(a app.App, specs []figure.Spec, result threshold.Result) error {
	if specs == nil {
		return nil
	}
	f, err := figure.NewThresholds(specs[0], result, a.Catalog.EstimatorNames())
	if err != nil {
		return fmt.Errorf("%s: %w", specs[0].File, err)
	}
	return show.WriteFigure(a, f)
}

func searches(b *bench.Bench, share *metric.Metric) (searches []*threshold.Search) {
	// Only recovery along the usual ranges of SNR and h is known to be monotone.
	monotone := share == metric.Recovery && b.Spec.Sweep != nil && b.Spec.Sweep.Anchor != ""
	for _, line := range b.Lines {
		for _, e := range b.Estimators {
			search := &threshold.Search{Estimator: e.In(line.Ends()...), Line: line, Metric: share, Scan: !monotone}
			searches = append(searches, search)
		}
	}
	return searches
}

// openThreshold returns a bench whose Lines are those to search.
func openThreshold(ctx context.Context, a app.App, r ThresholdRequest) (*bench.Bench, error) {
	spec, err := r.Load()
	if err != nil {
		return nil, err
	}
	// These belong to compare run and compare check, and precision would change the default trials.
	spec.Claims, spec.Figures, spec.Tables, spec.Precision = nil, nil, nil, setting.Typed[float64]{}
	spec = spec.Wanting(r.Metric)
	if data.IsParameter(r.Vary) {
		return openGeneratorSearch(ctx, a, spec, r)
	}
	axis, err := searchedAxis(r)
	if err != nil {
		return nil, err
	}
	spec.Sweep, err = threshold.NewSweep(axis, r.Between)
	if err != nil {
		return nil, err
	}
	// As a flag would, this replaces the file's values and implies a refinement's kind.
	flags := study.Grid{axis.Name: setting.List("--vary", r.Vary)}
	maps.Copy(flags, r.Data)
	r.Data = flags
	return r.open(ctx, a, spec)
}

func searchedAxis(r ThresholdRequest) (*data.Axis, error) {
	if r.Vary == "" {
		return nil, errors.New("name the parameter to search, as in --vary snr or --vary h")
	}
	vary := setting.Value{Text: r.Vary, Origin: "--vary"}
	name := strings.ReplaceAll(strings.ToLower(r.Vary), "-", "_")
	numeric := data.Names((*data.Axis).Numeric)
	axis := data.Find(name)
	switch {
	case axis == nil:
		return nil, vary.Errorf("%w", suggest.Unknown("parameter", name, numeric))
	case !axis.Numeric():
		return nil, vary.Errorf("its values have no order; use one of %s", strings.Join(numeric, ", "))
	case r.Data[name] != nil:
		return nil, fmt.Errorf("--%s is what --vary searches; leave it out", data.FlagName(name))
	case r.Data[axis.Rival()] != nil:
		rival := data.FlagName(axis.Rival())
		return nil, fmt.Errorf("--%s stands in place of %s, which --vary searches; leave it out", rival, name)
	}
	return axis, nil
}

// openGeneratorSearch searches an axis that is not in the table, and whose rules only its plugin knows.
func openGeneratorSearch(ctx context.Context, a app.App, spec study.Spec, r ThresholdRequest) (*bench.Bench, error) {
	values, err := threshold.FreeLattice(r.Vary, r.Between)
	if err != nil {
		return nil, err
	}
	b, err := r.open(ctx, a, spec)
	if err != nil {
		return nil, err
	}
	for _, cell := range b.Cells {
		if cell.Text(r.Vary) == "" {
			return nil, fmt.Errorf("--vary %s: the cell (%.200s) has no generator with this parameter",
				r.Vary, b.GridNames.Caption(cell))
		}
		same := func(l study.Line) bool { return l.Cell.With(r.Vary, "") == cell.With(r.Vary, "") }
		if !slices.ContainsFunc(b.Lines, same) {
			b.Lines = append(b.Lines, study.LineThrough(cell, r.Vary, values))
		}
	}
	return b, nil
}

func (r Request) open(ctx context.Context, a app.App, spec study.Spec) (*bench.Bench, error) {
	spec.Trials = cmp.Or(spec.Trials, setting.Default(defaultTrials))
	r.Searching = true
	return bench.Open(ctx, a, spec, r.Request)
}

func (r Request) newResult(b *bench.Bench) threshold.Result {
	return threshold.Result{Target: r.Target.Or(defaultTarget), Trials: b.Trials, Seed: b.Seed, GridNames: b.GridNames}
}
