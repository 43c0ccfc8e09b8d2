package runner

import (
	"iter"
	"slices"
	"sync"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/record"
)

// job is one dataset and the estimators that still need it.
type job struct {
	cell       data.Cell
	trial      int
	estimators []*host.Estimator
	parts      func() *synth.Parts // shared with the neighbours along SNR
	// unscored has the stored records that lack only some scores.
	unscored map[*host.Estimator]*record.Outcome
}

// plan is the fits that some requests lack.
type plan struct {
	cells []*cellPlan
	fits  int
}

type cellPlan struct {
	cell       data.Cell
	drawn      data.Cell // equal for cells that share their draws
	shard      Shard
	estimators []*host.Estimator
	trials     []int    // asked of each estimator
	toDo       []int    // of those
	lacks      [][]bool // by estimator and trial
	// stored has each estimator's records as they were when the plan was made.
	stored [][]record.Outcome
}

// plan merges requests by cell and identity, so that no fit is done twice and a
// trial's estimators stay together.
func (r *Runner) plan(requests []Request) plan {
	var p plan
	byCell := map[data.Cell]*cellPlan{}
	for _, request := range requests {
		c := byCell[request.Cell]
		if c == nil {
			c = &cellPlan{cell: request.Cell, drawn: request.Cell.Drawn(), shard: request.Shard}
			byCell[request.Cell] = c
			p.cells = append(p.cells, c)
		}
		for _, e := range request.Estimators {
			same := func(other *host.Estimator) bool { return other.Identity == e.Identity }
			i := slices.IndexFunc(c.estimators, same)
			if i < 0 {
				i = len(c.estimators)
				c.estimators = append(c.estimators, e)
				c.trials = append(c.trials, 0)
			}
			c.trials[i] = max(c.trials[i], request.Trials)
		}
	}
	for _, c := range p.cells {
		for i, e := range c.estimators {
			lacks, count := r.lacking(r.key(c.cell, e), c.trials[i], c.shard)
			c.lacks = append(c.lacks, lacks)
			c.stored = append(c.stored, r.config.Known.Outcomes(r.key(c.cell, e)))
			c.toDo = append(c.toDo, count)
			p.fits += count
		}
	}
	return p
}

func (r *Runner) lacking(key record.Key, trials int, shard Shard) (lacks []bool, count int) {
	lacks = make([]bool, trials)
	count = shard.size(trials)
	for trial := range lacks {
		lacks[trial] = shard.Has(trial)
	}
	for _, o := range record.Between(r.config.Known.Outcomes(key), 0, trials) {
		retry := r.config.RetryFailed && o.Trial >= r.retried[key]
		refit := retry && o.Status == record.Failed
		if !refit && lacks[o.Trial] && Unscored(o, r.config.Scorers, retry) == nil {
			lacks[o.Trial] = false
			count--
		}
	}
	return lacks, count
}

// batches yields the jobs, with neighbours that share their parts together. It takes every cell's
// first trial before any second one. That keeps the time remaining honest, and leaves an interrupted
// run with something in each cell.
func (p plan) batches(source Source) iter.Seq[[]job] {
	return func(yield func([]job) bool) {
		for trial, left := 0, p.fits; left > 0; trial++ {
			for cells := p.cells; len(cells) > 0; {
				var jobs []job
				jobs, cells = firstBatch(cells, trial, source)
				for _, j := range jobs {
					left -= len(j.estimators)
				}
				if len(jobs) > 0 && !yield(jobs) {
					return
				}
			}
		}
	}
}

// firstBatch returns the jobs of the cells that are drawn as the first is, and the cells after those.
func firstBatch(cells []*cellPlan, trial int, source Source) (jobs []job, rest []*cellPlan) {
	first := cells[0]
	parts := sync.OnceValue(func() *synth.Parts { return source.Parts(first.cell, trial) })
	for rest = cells; len(rest) > 0 && rest[0].drawn == first.drawn; rest = rest[1:] {
		next := rest[0].job(trial)
		next.parts = parts
		if len(next.estimators) > 0 {
			jobs = append(jobs, next)
		}
	}
	return jobs, rest
}

func (c *cellPlan) job(trial int) job {
	next := job{cell: c.cell, trial: trial}
	for i, lacks := range c.lacks {
		if trial >= len(lacks) || !lacks[trial] {
			continue
		}
		next.estimators = append(next.estimators, c.estimators[i])
		if stored := record.Between(c.stored[i], trial, trial+1); len(stored) > 0 && stored[0].Status == record.OK {
			if next.unscored == nil {
				next.unscored = map[*host.Estimator]*record.Outcome{}
			}
			next.unscored[c.estimators[i]] = &stored[0]
		}
	}
	return next
}
