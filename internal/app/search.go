package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/unshuffle/unshuffle/internal/analysis/threshold"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/output/report"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/study"
)

// Defaults of a search.
const (
	DefaultTarget       = "0.9"
	DefaultSearchTrials = "200"
)

// SearchOptions are those of compare threshold and compare table1.
type SearchOptions struct {
	StudyOptions
	// Vary is the axis of compare threshold.
	Vary   string
	Target setting.Value
	Format string
}

// Threshold finds where recovery crosses a target, for each estimator and cell.
func (a App) Threshold(ctx context.Context, o SearchOptions) error {
	vary := strings.ToLower(o.Vary)
	// Any valid value will do, since the search replaces it.
	var placeholder string
	switch vary {
	case data.SNR:
		placeholder = "1"
	case data.H:
		placeholder = "0"
	default:
		return errors.New("give --vary snr or --vary h")
	}
	if o.Data[vary] != nil {
		return fmt.Errorf("--%s is what --vary searches; leave it out", vary)
	}
	if vary == data.SNR && o.Data[data.FileAxis] != nil {
		return errors.New("--vary snr: a data file has the noise that it has; vary h")
	}
	if rival := data.Find(vary).Rival(); o.Data[rival] != nil {
		return fmt.Errorf("--%s stands in place of %s, which --vary searches; leave it out", data.FlagName(rival), vary)
	}
	grid := study.Grid{vary: setting.List("--vary", placeholder)}
	b, result, err := a.openSearch(ctx, study.Spec{Grids: []study.Grid{grid}}, o)
	if err != nil {
		return err
	}
	for _, cell := range b.Cells {
		for _, e := range b.estimators {
			result.Searches = append(result.Searches, newSearch(e, cell, vary))
		}
	}
	if err := b.begin(true); err != nil {
		return err
	}
	if err := b.end(result.Find(b.trialSource(ctx), b.display.Overall)); err != nil {
		return err
	}
	err = report.WriteThresholds(a.Stdout, a.Stderr, o.Format, result)
	return cmp.Or(err, failedEveryTrial(result.AlwaysFailed()))
}

func newSearch(e *host.Estimator, cell data.Cell, axis string) *threshold.Search {
	return &threshold.Search{Estimator: e.Estimator, Cell: cell, Axis: axis, Metric: metric.Recovery}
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
	b, err := a.newBench(ctx, spec, o.StudyOptions)
	if err != nil {
		return nil, result, err
	}
	b.searching = true
	result.Trials = b.Trials
	result.Seed = b.Seed
	return b, result, nil
}
