package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/unshuffle/unshuffle/internal/analysis/threshold"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/output/report"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/study"
	"github.com/unshuffle/unshuffle/internal/suggest"
)

// Defaults of a search.
const (
	DefaultTarget       = "0.9"
	DefaultSearchTrials = "200"
)

// SearchOptions are those of compare threshold and compare table1.
type SearchOptions struct {
	StudyOptions
	// File, Vary, Between and Metric are for compare threshold alone.
	File, Vary      string
	Between, Metric setting.Value
	Target          setting.Value
	Format          string
	// Figure is for compare threshold alone.
	Figure study.Figure
}

// Threshold finds where a share crosses a target, for each estimator and cell.
func (a App) Threshold(ctx context.Context, o SearchOptions) error {
	o.Metric = o.Metric.Or("metric", metric.Recovery.Name)
	o.Metric.Text = setting.UsualSpelling(o.Metric.Text, append(metric.Names(metric.Table), metric.Optional...))
	b, result, err := a.openThreshold(ctx, o)
	if err != nil {
		return err
	}
	share, err := b.share(o.Metric)
	if err != nil {
		return err
	}
	result.GridNames = b.GridNames
	figures, err := b.checkThresholdFigure(o.Figure, result)
	if err != nil {
		return err
	}
	if err := b.begin(true); err != nil {
		return err
	}
	if share == nil {
		share, err = b.pluginShare(ctx, o.Metric)
		if err != nil {
			return b.end(ctx, err)
		}
	}
	result.Searches = b.searches(share)
	if err := b.end(ctx, result.Find(b.trialSource(ctx), b.display.Overall)); err != nil {
		return err
	}
	err = report.Thresholds(result).Write(a.Stdout, a.Stderr, o.Format)
	return cmp.Or(err, a.drawThresholds(figures, result), failedEveryTrial(result.AlwaysFailed()))
}

func (b *bench) searches(share *metric.Metric) (searches []*threshold.Search) {
	// Only recovery along the usual ranges of SNR and h is known to be monotone.
	monotone := share == metric.Recovery && b.spec.Sweep != nil && b.spec.Sweep.Anchor != ""
	for _, line := range b.Lines {
		for _, e := range b.estimators {
			search := &threshold.Search{Estimator: e.In(line.Ends()...), Line: line, Metric: share, Scan: !monotone}
			searches = append(searches, search)
		}
	}
	return searches
}

// openThreshold returns a bench whose Lines are those to search.
func (a App) openThreshold(ctx context.Context, o SearchOptions) (b *bench, result threshold.Result, err error) {
	var spec study.Spec
	if o.File != "" {
		spec, err = study.Load(o.File)
		if err != nil {
			return nil, result, err
		}
	}
	// These belong to compare run and compare check, and precision would change the default trials.
	spec.Claims = nil
	spec.Figures = nil
	spec.Precision = setting.Value{}
	if metric.IsOptional(o.Metric.Text) {
		spec.Metrics = append(spec.Metrics, catalog.Spec{Plugin: o.Metric.Text, Origin: o.Metric.Origin})
	}
	if data.IsParameter(o.Vary) {
		return a.openGeneratorSearch(ctx, spec, o)
	}
	axis, err := searchedAxis(o)
	if err != nil {
		return nil, result, err
	}
	spec.Sweep, err = threshold.NewSweep(axis, o.Between)
	if err != nil {
		return nil, result, err
	}
	// As a flag would, this replaces the file's values and implies a refinement's kind.
	flags := study.Grid{axis.Name: setting.List("--vary", o.Vary)}
	maps.Copy(flags, o.Data)
	o.Data = flags
	return a.openSearch(ctx, spec, o)
}

func searchedAxis(o SearchOptions) (*data.Axis, error) {
	if o.Vary == "" {
		return nil, errors.New("name the parameter to search, as in --vary snr or --vary h")
	}
	vary := setting.Value{Text: o.Vary, Origin: "--vary"}
	name := strings.ReplaceAll(strings.ToLower(o.Vary), "-", "_")
	numeric := data.Names((*data.Axis).Numeric)
	axis := data.Find(name)
	switch {
	case axis == nil:
		return nil, vary.Errorf("%w", suggest.Unknown("parameter", name, numeric))
	case !axis.Numeric():
		return nil, vary.Errorf("its values have no order; use one of %s", strings.Join(numeric, ", "))
	case o.Data[name] != nil:
		return nil, fmt.Errorf("--%s is what --vary searches; leave it out", data.FlagName(name))
	case o.Data[axis.Rival()] != nil:
		rival := data.FlagName(axis.Rival())
		return nil, fmt.Errorf("--%s stands in place of %s, which --vary searches; leave it out", rival, name)
	}
	return axis, nil
}

// openGeneratorSearch searches an axis that is not in the table, and whose rules only its plugin knows.
func (a App) openGeneratorSearch(
	ctx context.Context, spec study.Spec, o SearchOptions,
) (*bench, threshold.Result, error) {
	values, err := threshold.FreeLattice(o.Vary, o.Between)
	if err != nil {
		return nil, threshold.Result{}, err
	}
	b, result, err := a.openSearch(ctx, spec, o)
	if err != nil {
		return nil, result, err
	}
	for _, cell := range b.Cells {
		if cell.Text(o.Vary) == "" {
			return nil, result, fmt.Errorf("--vary %s: the cell (%.200s) has no generator with this parameter",
				o.Vary, b.GridNames.Caption(cell))
		}
		same := func(l study.Line) bool { return l.Cell.With(o.Vary, "") == cell.With(o.Vary, "") }
		if !slices.ContainsFunc(b.Lines, same) {
			b.Lines = append(b.Lines, study.LineThrough(cell, o.Vary, values))
		}
	}
	return b, result, nil
}

// vary is the axis of a threshold search, or "" for any other run.
func (b *bench) vary() string {
	if len(b.Lines) == 0 {
		return ""
	}
	return b.Lines[0].Axis
}

func (a App) openSearch(ctx context.Context, spec study.Spec, o SearchOptions) (*bench, threshold.Result, error) {
	target := o.Target.Or("target", DefaultTarget)
	result := threshold.Result{Target: target.Float()}
	if !(result.Target > 0 && result.Target < 1) {
		return nil, result, target.Errorf("use a share strictly between 0 and 1, such as 0.9")
	}
	if err := doc.CheckFormat(o.Format, doc.Formats); err != nil {
		return nil, result, err
	}
	spec.Trials = spec.Trials.Or("trials", DefaultSearchTrials)
	o.searching = true
	b, err := a.newBench(ctx, spec, o.StudyOptions)
	if err != nil {
		return nil, result, err
	}
	result.Trials = b.Trials
	result.Seed = b.Seed
	return b, result, nil
}
