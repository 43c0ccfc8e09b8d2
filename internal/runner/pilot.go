package runner

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"runtime"
	"slices"
	"time"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/record"
)

const (
	pilotBudget  = 5 * time.Second
	pilotTimeout = 15 * time.Second
	pilotRounds  = 5
)

// Forecast is what a Run of some requests would do.
type Forecast struct {
	Estimators []EstimatorForecast
	// Seconds is the expected time with all workers.
	Seconds float64
	// Cells have work to do, and the pilot reached Piloted of them.
	Cells, Piloted int
}

// EstimatorForecast counts trials over all cells.
type EstimatorForecast struct {
	plugin.Estimator
	ToDo, Stored int
	// Seconds is the time of all its fits, with their share of drawing the data.
	Seconds float64
	// Failure is from a pilot fit. After a time-out, Seconds is only a lower bound.
	Failure *plugin.Detail
}

// timing is the mean time of an estimator's pilot fits in one cell.
type timing struct {
	cell    data.Cell
	seconds float64
	fits    int
}

// Forecast times a small pilot, whose records are thrown away.
func (r *Runner) Forecast(ctx context.Context, requests []Request) (Forecast, error) {
	var f Forecast
	cells := r.plan(requests).cells
	busy := slices.DeleteFunc(slices.Clone(cells), func(c *cellPlan) bool { return slices.Max(c.toDo) == 0 })
	p := pilot{
		source:   r.config.Source,
		scorers:  r.config.Scorers,
		timings:  map[plugin.Identity][]timing{},
		failures: map[plugin.Identity]*plugin.Detail{},
	}
	options := r.config.Host
	options.LoadTimeout = options.Timeout
	options.Timeout = min(options.Timeout, pilotTimeout)
	session := host.NewSession(options)
	defer session.Close()
	var err error
	f.Piloted, err = p.fly(ctx, session, Scattered(busy))
	if err != nil {
		return f, err
	}

	jobs := 0
	for _, c := range cells {
		jobs += slices.Max(c.toDo)
		for i, e := range c.estimators {
			k := slices.IndexFunc(f.Estimators, func(own EstimatorForecast) bool { return own.Identity == e.Identity })
			if k < 0 {
				k = len(f.Estimators)
				first := EstimatorForecast{Estimator: e.Estimator, Failure: p.failures[e.Identity]}
				f.Estimators = append(f.Estimators, first)
			}
			own := &f.Estimators[k]
			own.ToDo += c.toDo[i]
			own.Stored += c.shard.size(c.trials[i]) - c.toDo[i]
			if c.toDo[i] > 0 {
				seconds := float64(c.toDo[i]) * p.expected(e.Identity, c.cell)
				own.Seconds += seconds
				f.Seconds += seconds
			}
		}
	}
	f.Cells = len(busy)
	room := runtime.GOMAXPROCS(0) / max(1, options.Threads)
	parallel := max(1, min(r.config.Workers, jobs, room))
	f.Seconds /= float64(parallel)
	return f, nil
}

// Scattered reorders items by the reversed bits of their places, so that any first few are
// spread over the list.
func Scattered[T any](items []T) (spread []T) {
	width := bits.Len(uint(len(items)))
	for i := range 1 << width {
		if j := int(bits.Reverse(uint(i)) >> (bits.UintSize - width)); j < len(items) {
			spread = append(spread, items[j])
		}
	}
	return spread
}

type pilot struct {
	source   Source
	scorers  []Scorer
	timings  map[plugin.Identity][]timing
	failures map[plugin.Identity]*plugin.Detail
}

// fly fits until the budget is spent, and every estimator with work at least once.
func (p *pilot) fly(ctx context.Context, session *host.Session, cells []*cellPlan) (reached int, err error) {
	deadline := time.Now().Add(pilotBudget)
	for round := range pilotRounds {
		for _, c := range cells {
			var due []*host.Estimator
			for i, e := range c.estimators {
				if c.toDo[i] > 0 && (time.Now().Before(deadline) || p.timings[e.Identity] == nil) {
					due = append(due, e)
				}
			}
			if len(due) == 0 {
				continue
			}
			if err := p.trial(ctx, session, job{cell: c.cell, trial: round, estimators: due}); err != nil {
				return reached, err
			}
			if round == 0 {
				reached++
			}
		}
	}
	return reached, nil
}

func (p *pilot) trial(ctx context.Context, session *host.Session, j job) error {
	// Starting a process is paid once, so it must not be multiplied by the trials.
	for _, e := range p.plugins(j) {
		if err := session.Start(ctx, e); err != nil {
			return err
		}
	}
	start := time.Now()
	trial, err := p.source.trialOf(ctx, session, j)
	if err != nil {
		return err
	}
	drawShare := time.Since(start).Seconds() / float64(len(j.estimators))
	for _, e := range j.estimators {
		start = time.Now()
		outcome, err := trial.Fit(ctx, session, e, p.scorers...)
		if err != nil {
			return err
		}
		seconds := drawShare + time.Since(start).Seconds()
		if outcome.Status == record.Failed {
			p.failures[e.Identity] = outcome.Detail
		}
		own := p.timings[e.Identity]
		i := slices.IndexFunc(own, func(t timing) bool { return t.cell == j.cell })
		if i < 0 {
			i = len(own)
			own = append(own, timing{cell: j.cell})
		}
		own[i].fits++
		own[i].seconds += (seconds - own[i].seconds) / float64(own[i].fits)
		p.timings[e.Identity] = own
	}
	return nil
}

// plugins lists all that a job needs.
func (p *pilot) plugins(j job) []*host.Estimator {
	plugins := append(slices.Clone(j.estimators), p.source.Generators[j.cell.Generator()])
	for _, s := range p.scorers {
		plugins = append(plugins, s.Plugin)
	}
	return slices.DeleteFunc(plugins, func(e *host.Estimator) bool { return e == nil })
}

// expected scales the time in the most similar piloted cell by the work of one
// assignment and one regression.
func (p *pilot) expected(e plugin.Identity, cell data.Cell) float64 {
	distance := func(t timing) float64 {
		if t.cell == cell {
			return -1 // The cell itself beats any other of the same size.
		}
		inWork := gap(work(t.cell), work(cell))
		inResponses := gap(float64(t.cell.M), float64(cell.M))
		inSNR := gap(float64(t.cell.SNR), float64(cell.SNR))
		return inWork + inResponses + inSNR
	}
	nearest := slices.MinFunc(p.timings[e], func(a, b timing) int { return cmp.Compare(distance(a), distance(b)) })
	return nearest.seconds * work(cell) / work(nearest.cell)
}

// work is roughly the number of operations in one assignment and one regression.
func work(c data.Cell) float64 {
	n := float64(c.N)
	p := float64(c.P)
	m := float64(c.M)
	if c.M == 1 {
		// With one response, the assignment is a sort.
		const sortPerRow = 100
		return n * (p*p + sortPerRow)
	}
	return n * (p*p + n*m)
}

// gap is the distance between two positive numbers on a log scale.
func gap(a, b float64) float64 {
	// The bounds keep the gap finite at an SNR that is infinite, or zero because sigma sets the noise.
	const floor, ceiling = 1e-15, 1e15
	a = min(max(a, floor), ceiling)
	b = min(max(b, floor), ceiling)
	return math.Abs(math.Log(a / b))
}
