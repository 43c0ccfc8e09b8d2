package runner

import (
	"context"

	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/record"
)

// Batch is the number of trials between two looks at the precision.
const Batch = 50

// RunUntil is Run in batches. Each estimator stops in each cell on its own: when
// its series is enough, or at the request's Trials.
func (r *Runner) RunUntil(
	ctx context.Context, requests []Request, enough func(record.Series) bool,
) ([]record.Series, error) {
	var singles []Request
	var limits, open []int
	for _, request := range requests {
		for _, e := range request.Estimators {
			open = append(open, len(singles))
			limits = append(limits, request.Trials)
			singles = append(singles, Request{Cell: request.Cell, Estimators: []*host.Estimator{e}})
		}
	}
	results := make([]record.Series, len(singles))
	for len(open) > 0 {
		var batch []Request
		for _, i := range open {
			singles[i].Trials = min(singles[i].Trials+Batch, limits[i])
			batch = append(batch, singles[i])
		}
		series, err := r.Run(ctx, batch)
		var still []int
		for k, i := range open {
			results[i] = series[k]
			if singles[i].Trials < limits[i] && !series[k].Skipped && !enough(series[k]) {
				still = append(still, i)
			}
		}
		open = still
		if err != nil {
			return results, err
		}
	}
	return results, nil
}
