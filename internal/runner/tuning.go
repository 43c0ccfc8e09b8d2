package runner

import (
	"context"
	"fmt"
	"slices"

	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/record"
)

// Tuned is an estimator whose parameters are chosen in each cell.
type Tuned struct {
	record.Tuning
	// Plugins run the candidates, in their order.
	Plugins []*host.Estimator
}

// newTuner returns a runner that draws the trials for tuning, and fits them in the same processes.
func (r *Runner) newTuner() *Runner {
	config := r.config
	config.Source.Seed = record.TuningSeed(config.Source.Seed)
	return withSessions(config, r.sessions)
}

// tuningRequests asks for the trials that decide among the candidates of the requests' tuned estimators.
func (r *Runner) tuningRequests(requests ...Request) (tuning []Request) {
	for _, request := range requests {
		for _, e := range request.Estimators {
			if t := r.config.Tuned[e]; t != nil {
				own := Request{Cell: request.Cell, Estimators: t.Plugins, Trials: t.Trials, Shard: request.Shard}
				tuning = append(tuning, own)
			}
		}
	}
	return tuning
}

// tune fits the trials that the requests' choices lack.
func (r *Runner) tune(ctx context.Context, requests []Request) error {
	tuning := r.tuningRequests(requests...)
	if tuning == nil {
		return nil
	}
	if err := r.tuner.fit(ctx, tuning); err != nil {
		return err
	}
	for _, request := range requests {
		for _, e := range request.Estimators {
			if choice := r.choice(request, e); choice != nil && choice.Problem != nil {
				return fmt.Errorf("%s cannot be tuned in (%v): %w", e.Label, request.Cell, choice.Problem)
			}
		}
	}
	return nil
}

// choice returns nil for an estimator that is not tuned.
func (r *Runner) choice(request Request, e *host.Estimator) *record.Choice {
	t := r.config.Tuned[e]
	if t == nil {
		return nil
	}
	return t.Choose(r.config.Known, r.key(request.Cell, e).Source)
}

// settled puts the chosen candidate in place of each tuned estimator. A shard cannot wait for the other shards'
// part of a choice, so until that is made it fits every candidate.
func (r *Runner) settled(requests ...Request) []Request {
	requests = slices.Clone(requests)
	for i, request := range requests {
		var fitted []*host.Estimator
		for _, e := range request.Estimators {
			switch choice := r.choice(request, e); {
			case choice == nil:
				fitted = append(fitted, e)
			case !choice.Made() && request.Shard.Count > 1:
				fitted = append(fitted, r.config.Tuned[e].Plugins...)
			default:
				fitted = append(fitted, r.config.Tuned[e].Plugins[choice.Index])
			}
		}
		requests[i].Estimators = fitted
	}
	return requests
}

// known returns all the records that an estimator has in a request's cell.
func (r *Runner) known(request Request, e *host.Estimator) record.Series {
	key := r.key(request.Cell, e)
	if t := r.config.Tuned[e]; t != nil {
		return t.Series(r.config.Known, key.Source)
	}
	return record.Series{Source: key.Source, Estimator: e.In(request.Cell), Outcomes: r.config.Known.Outcomes(key)}
}
