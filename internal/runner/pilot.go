package runner

import (
	"cmp"
	"context"
	"maps"
	"math"
	"math/bits"
	"runtime"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/system"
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

// Forecast times a small pilot, whose records are thrown away.
func (r *Runner) Forecast(ctx context.Context, requests []Request) (f Forecast, err error) {
	options := r.config.Host
	options.LoadTimeout = options.Timeout
	options.Timeout = min(options.Timeout, pilotTimeout)
	p := pilot{
		Config: r.config, session: host.NewSession(options),
		timings: map[plugin.Identity]map[data.Cell][]float64{}, failures: map[plugin.Identity]*plugin.Detail{},
	}
	defer p.session.Close()
	cells := slices.Concat(r.tuner.plan(r.tuningRequests(requests...)).cells, r.plan(r.settled(requests...)).cells)
	busy := slices.DeleteFunc(slices.Clone(cells), func(c *cellPlan) bool { return c.jobs() == 0 })
	f.Cells = len(busy)
	f.Piloted, err = p.run(ctx, Scattered(busy))
	if err != nil {
		return f, err
	}

	jobs := 0
	for _, c := range cells {
		jobs += c.jobs()
		for _, s := range c.series {
			k := slices.IndexFunc(f.Estimators, func(own EstimatorForecast) bool { return own.Identity == s.Identity })
			if k < 0 {
				k = len(f.Estimators)
				first := EstimatorForecast{Estimator: s.Estimator.Estimator, Failure: p.failures[s.Identity]}
				f.Estimators = append(f.Estimators, first)
			}
			own := &f.Estimators[k]
			own.ToDo += s.toDo
			own.Stored += c.shard.size(s.trials) - s.toDo
			if s.toDo > 0 {
				seconds := float64(s.toDo) * p.expected(s.Identity, c.cell)
				own.Seconds += seconds
				f.Seconds += seconds
			}
		}
	}
	room := runtime.GOMAXPROCS(0) / max(1, options.Threads)
	parallel := max(1, min(r.config.Workers, jobs, room))
	f.Seconds /= float64(parallel)
	return f, nil
}

// jobs is roughly how many datasets the cell still needs.
func (c *cellPlan) jobs() int {
	return slices.MaxFunc(c.series, func(a, b *seriesPlan) int { return a.toDo - b.toDo }).toDo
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

// pilot times a few fits, one at a time.
type pilot struct {
	Config
	session *host.Session
	// timings has the seconds of each estimator's fits, by cell.
	timings  map[plugin.Identity]map[data.Cell][]float64
	failures map[plugin.Identity]*plugin.Detail
}

// run fits until the budget is spent, and every estimator with work at least once.
func (p *pilot) run(ctx context.Context, cells []*cellPlan) (reached int, err error) {
	deadline := time.Now().Add(pilotBudget)
	for round := range pilotRounds {
		for _, c := range cells {
			var due []*host.Estimator
			for _, s := range c.series {
				if s.toDo > 0 && (time.Now().Before(deadline) || p.timings[s.Identity] == nil) {
					due = append(due, s.Estimator)
				}
			}
			if len(due) == 0 {
				continue
			}
			if err := p.trial(ctx, c.cell, round, due); err != nil {
				return reached, err
			}
			if round == 0 {
				reached++
			}
		}
	}
	return reached, nil
}

func (p *pilot) trial(ctx context.Context, cell data.Cell, number int, estimators []*host.Estimator) error {
	// Starting a process is paid once, so it must not be multiplied by the trials.
	plugins := append(slices.Clone(estimators), p.Source.Generators[cell.Generator()])
	for _, s := range p.Scorers {
		plugins = append(plugins, s.Plugin)
	}
	for _, e := range slices.DeleteFunc(plugins, func(e *host.Estimator) bool { return e == nil }) {
		if err := p.session.Start(ctx, e); err != nil {
			return err
		}
	}
	elapsed := system.Stopwatch()
	dataset, err := p.Source.Dataset(ctx, p.session, cell, number)
	if err != nil {
		return err
	}
	trial := NewTrial(dataset)
	drawShare := elapsed().Seconds() / float64(len(estimators))
	for _, e := range estimators {
		elapsed = system.Stopwatch()
		outcome, err := trial.Fit(ctx, p.session, e, p.Scorers...)
		if err != nil {
			return err
		}
		seconds := drawShare + elapsed().Seconds()
		if p.timings[e.Identity] == nil {
			p.timings[e.Identity] = map[data.Cell][]float64{}
		}
		p.timings[e.Identity][cell] = append(p.timings[e.Identity][cell], seconds)
		if outcome.Status == record.Failed {
			p.failures[e.Identity] = outcome.Detail
		}
	}
	return nil
}

// expected scales the time in the most similar piloted cell by the work of one
// assignment and one regression.
func (p *pilot) expected(e plugin.Identity, cell data.Cell) float64 {
	distance := func(other data.Cell) float64 {
		if other == cell {
			return -1 // The cell itself beats any other of the same size.
		}
		inWork := gap(work(other), work(cell))
		inResponses := gap(float64(other.M), float64(cell.M))
		inSNR := gap(float64(other.SNR), float64(cell.SNR))
		return inWork + inResponses + inSNR
	}
	piloted := slices.Collect(maps.Keys(p.timings[e]))
	nearest := slices.MinFunc(piloted, func(a, b data.Cell) int { return cmp.Compare(distance(a), distance(b)) })
	return stat.Mean(p.timings[e][nearest], nil) * work(cell) / work(nearest)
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
