package lineage

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/runner"
	"github.com/unshuffle/unshuffle/internal/store"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// question is one trial that is put to a plugin.
type question struct {
	// subject is the estimator, generator or metric whose answer counts.
	subject *host.Estimator
	seed    uint64
	// cell is the zero value for the warm-up problem, which all studies have in common.
	cell  data.Cell
	trial int
	// estimator, if set, fits the trial. A metric scores that answer.
	estimator *host.Estimator
}

func (q question) isWarmUp() bool { return q.cell == data.Cell{} }

func (q question) String() string {
	if q.isWarmUp() {
		return "a small test problem"
	}
	return fmt.Sprintf("trial %d of (%v)", q.trial, unversioned(q.cell))
}

// observation is what a plugin found, and what other plugins gave it to work on.
type observation struct {
	given, found record.Findings
	// crashed means that the estimator's process died, which may be the machine's doing.
	crashed bool
}

// differences is empty if the plugin was given something else, since it may then answer otherwise.
func (o observation) differences(other observation) []string {
	if o.given.Differences(other.given) != nil {
		return nil
	}
	return o.found.Differences(other.found)
}

// digest is equal in any two runs that put the same question, and gave the plugin the same.
func (q question) digest(given record.Findings) string {
	hash := sha256.New()
	cell := unversioned(q.cell)
	fmt.Fprintf(hash, "%d %d %d %q %q", synth.Version, q.seed, q.trial, cell, store.NewCell(cell).Axes)
	if q.estimator != nil {
		fmt.Fprintf(hash, "%q %q", q.estimator.Name, q.estimator.Params)
	}
	if q.subject.Plugin.Kind == wire.KindMetric {
		fmt.Fprintf(hash, "%q", q.subject.Params)
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		fmt.Fprintf(hash, "%s %.9f", name, given[name])
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:8])
}

// generatorName is the cell's generator without its fingerprint.
func generatorName(cell data.Cell) string {
	tag := cell.Generator()
	return tag[:max(0, strings.LastIndex(tag, "#"))]
}

func unversioned(cell data.Cell) data.Cell { return cell.With(data.GeneratorAxis, generatorName(cell)) }

// examined stands for the ID of a metric whose fingerprint is still open.
const examined = "examined"

// observe puts the question. It finds nothing if a generator fails that is not its subject.
func (c *Config) observe(ctx context.Context, session *host.Session, q question) (observation, error) {
	dataset, err := c.draw(ctx, session, q)
	generatorFailed := errors.As(err, new(host.Printed))
	switch {
	case generatorFailed && q.subject.Plugin.Kind == wire.KindGenerator:
		return observation{found: record.Findings{record.FoundStatus: float64(record.Failed)}}, nil
	case generatorFailed:
		return observation{}, nil
	case err != nil:
		return observation{}, err
	}
	scorers := c.Scorers
	if q.subject.Plugin.Kind == wire.KindMetric {
		scorers = []runner.Scorer{{Scorer: &metric.Scorer{ID: examined}, Plugin: q.subject}}
	}
	var outcome record.Outcome
	trial := runner.NewTrial(dataset)
	if q.estimator != nil {
		outcome, err = trial.Fit(ctx, session, q.estimator, scorers...)
	} else if q.subject.Plugin.Kind == wire.KindMetric {
		outcome, err = trial.ScoreGuess(ctx, session, scorers...)
	}
	if q.cell.Generator() != "" {
		outcome.Drawn = dataset.Signature()
	}
	return c.read(q, outcome, examined), err
}

// read takes the subject's part from an outcome, whether that is new or stored.
func (c *Config) read(q question, outcome record.Outcome, scorer string) observation {
	o := observation{given: outcome.Draw(), found: outcome.Accuracy()}
	o.crashed = outcome.Status == record.Failed && outcome.Detail.Cause == plugin.CauseCrash
	switch kind := q.subject.Plugin.Kind; {
	case kind == wire.KindGenerator && q.estimator == nil:
		o = observation{found: outcome.Draw()}
		o.found[record.FoundStatus] = float64(record.OK)
	case kind == wire.KindMetric:
		maps.Copy(o.given, outcome.Accuracy())
		o.found = outcome.ScoresOf(scorer)
	case kind == wire.KindEstimator:
		maps.Copy(o.found, outcome.Extras())
		for _, s := range c.Scorers {
			for name, value := range outcome.ScoresOf(s.ID) {
				o.found[s.ID+" "+name] = value
			}
		}
	}
	return o
}

func (c *Config) draw(ctx context.Context, session *host.Session, q question) (*data.Dataset, error) {
	if q.isWarmUp() {
		return &data.Dataset{Problem: *host.WarmUp().Problem, SignalNorm: 1}, nil
	}
	source := runner.Source{
		Source:     synth.Source{Seed: q.seed, Files: c.Source.Files},
		Generators: map[string]*host.Estimator{q.cell.Generator(): c.generatorOf(q.cell)},
	}
	return source.Dataset(ctx, session, q.cell, q.trial)
}

// generatorOf returns nil unless the study has the cell's generator, in any version.
func (c *Config) generatorOf(cell data.Cell) *host.Estimator {
	for _, g := range c.Generators {
		if g.Info.Name == generatorName(cell) {
			return g
		}
	}
	return nil
}

// inNewProcesses shares the items among some workers, and stops at the first error.
func inNewProcesses[T any](
	ctx context.Context, options host.Options, workers int, items []T,
	do func(context.Context, *host.Session, T) error,
) error {
	var taken atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for range min(workers, len(items)) {
		group.Go(func() error {
			session := host.NewSession(options)
			defer session.Close()
			for i := int(taken.Add(1)); i <= len(items); i = int(taken.Add(1)) {
				if ctx.Err() != nil {
					return ctx.Err()
				}
				if err := do(ctx, session, items[i-1]); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}
