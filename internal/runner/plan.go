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

// job is one dataset and the fits that still need it.
type job struct {
	cell  data.Cell
	trial int
	fits  []fit
	parts func() *synth.Parts // shared with the neighbours along SNR
}

// fit is one estimator's part in a job.
type fit struct {
	*host.Estimator
	// unscored, if set, is its stored record, which lacks only some scores.
	unscored *record.Outcome
}

// plan is the fits that some requests lack.
type plan struct {
	cells []*cellPlan
	fits  int
}

type cellPlan struct {
	cell   data.Cell
	drawn  data.Cell // equal for cells that share their draws
	shard  Shard
	series []*seriesPlan
}

// seriesPlan is one estimator's work in one cell.
type seriesPlan struct {
	*host.Estimator
	trials int    // asked for
	toDo   int    // of those
	lacks  []bool // by trial
	// stored has its records as they were when the plan was made.
	stored []record.Outcome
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
			i := slices.IndexFunc(c.series, func(s *seriesPlan) bool { return s.Identity == e.Identity })
			if i < 0 {
				c.series = append(c.series, r.planSeries(request, e))
			} else if request.Trials > c.series[i].trials {
				c.series[i] = r.planSeries(request, c.series[i].Estimator)
			}
		}
	}
	for _, c := range p.cells {
		for _, s := range c.series {
			p.fits += s.toDo
		}
	}
	return p
}

// planSeries finds the trials of a request that an estimator lacks.
func (r *Runner) planSeries(request Request, e *host.Estimator) *seriesPlan {
	key := r.key(request.Cell, e)
	s := &seriesPlan{
		Estimator: e, trials: request.Trials, toDo: request.Shard.size(request.Trials),
		lacks: make([]bool, request.Trials), stored: r.config.Known.Outcomes(key),
	}
	for trial := range s.lacks {
		s.lacks[trial] = request.Shard.Has(trial)
	}
	for _, o := range record.Between(s.stored, 0, s.trials) {
		retry := r.config.RetryFailed && o.Trial >= r.retried[key]
		refit := retry && o.Status == record.Failed
		if !refit && s.lacks[o.Trial] && Unscored(o, r.config.Scorers, retry) == nil {
			s.lacks[o.Trial] = false
			s.toDo--
		}
	}
	return s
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
					left -= len(j.fits)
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
		if fits := rest[0].fitsOf(trial); fits != nil {
			jobs = append(jobs, job{cell: rest[0].cell, trial: trial, fits: fits, parts: parts})
		}
	}
	return jobs, rest
}

func (c *cellPlan) fitsOf(trial int) (fits []fit) {
	for _, s := range c.series {
		if trial >= s.trials || !s.lacks[trial] {
			continue
		}
		next := fit{Estimator: s.Estimator}
		if stored := record.Between(s.stored, trial, trial+1); len(stored) > 0 && stored[0].Status == record.OK {
			next.unscored = &stored[0]
		}
		fits = append(fits, next)
	}
	return fits
}
