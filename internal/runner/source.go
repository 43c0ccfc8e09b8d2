package runner

import (
	"context"
	"errors"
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
	if j.cell.Generator() == "" {
		return NewTrial(j.parts().At(j.cell)), nil
	}
	dataset, err := s.Dataset(ctx, session, j.cell, j.trial)
	if err != nil {
		return Trial{}, err
	}
	trial := NewTrial(dataset)
	trial.drawn = dataset.Signature()
	return trial, nil
}

// CheckSeeds refuses a generator that ignores its seed. A fixed design has nothing to draw in a cell
// without noise, so such a cell passes if the generator's data vary in another.
func (s Source) CheckSeeds(ctx context.Context, session *host.Session, cells []data.Cell) error {
	variesWith := map[string]bool{}
	variesSomewhere := map[string]bool{}
	var fixed []data.Cell
	for _, cell := range cells {
		tag := cell.Generator()
		setting := fmt.Sprintf("%q %q", tag, cell.Parameters())
		if tag == "" || variesWith[setting] {
			continue
		}
		varies, noisy, err := session.Varies(ctx, s.Generators[tag], host.Order{Cell: cell, Seed: s.GeneratorSeed(0)})
		switch {
		case errors.As(err, new(*host.Failure)): // If the study's own seeds fail too, the run says in which trial.
			variesWith[setting] = true
		case err != nil:
			return err
		case varies:
			variesWith[setting] = true
			variesSomewhere[tag] = true
		case noisy:
			return s.ignoresSeed(cell)
		default:
			fixed = append(fixed, cell)
		}
	}
	for _, cell := range fixed {
		if !variesSomewhere[cell.Generator()] {
			return s.ignoresSeed(cell)
		}
	}
	return nil
}

func (s Source) ignoresSeed(cell data.Cell) error {
	name := s.Generators[cell.Generator()].Info.Name
	cell = cell.With(data.GeneratorAxis, "")
	return fmt.Errorf("the generator %s failed in (%v): %w", name, cell, host.ErrIgnoresSeed)
}
