package runner

import (
	"context"
	"fmt"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
)

// Source draws a study's datasets, itself or through its generators.
type Source struct {
	synth.Source
	// Generators has those that the cells name, by tag.
	Generators map[string]*host.Estimator
}

// Dataset returns a trial of a valid cell. An error stops the study.
func (s Source) Dataset(ctx context.Context, session *host.Session, cell data.Cell, trial int) (*data.Dataset, error) {
	if cell.Generator() == "" {
		return s.Draw(cell, trial), nil
	}
	g := s.Generators[cell.Generator()]
	generated, err := session.Generate(ctx, g, host.Order{Cell: cell, Seed: s.GeneratorSeed(trial)})
	if err != nil {
		return nil, host.Blamed(g, fmt.Sprintf("in trial %d of (%v)", trial, cell), err)
	}
	return s.Complete(cell, trial, generated), nil
}

// trialOf lets the neighbours along SNR share the parts that no generator draws.
func (s Source) trialOf(ctx context.Context, session *host.Session, j job) (Trial, error) {
	if j.parts != nil && j.cell.Generator() == "" {
		return NewTrial(j.parts().At(j.cell)), nil
	}
	dataset, err := s.Dataset(ctx, session, j.cell, j.trial)
	if err != nil {
		return Trial{}, err
	}
	return NewTrial(dataset), nil
}
