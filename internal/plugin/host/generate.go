package host

import (
	"context"
	"errors"
	"fmt"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// repeatEvery is how many draws of a cell a process makes between two that are made twice.
const repeatEvery = 32

// Order asks a generator for one draw. A size of 0 in the cell is left to the generator.
type Order struct {
	Cell data.Cell
	Seed uint64
}

// sample is a generator's first draw, which each of its later processes must repeat.
type sample struct {
	Order
	drawn data.Generated
}

// Generate returns a checked draw. The error is a *Failure if the generator is at fault. The
// first call for a generator must end before any other session calls it.
func (s *Session) Generate(ctx context.Context, g *Estimator, order Order) (data.Generated, error) {
	proc, err := s.process(ctx, g)
	// State that is set as a script loads differs only between processes.
	if err == nil && len(proc.draws) == 0 && g.sample != nil {
		err = proc.repeat(ctx, g, *g.sample)
	}
	if err != nil {
		return data.Generated{}, err
	}
	drawn, err := proc.draw(ctx, g, order)
	if err == nil && proc.draws[order.Cell]%repeatEvery == 0 {
		if err := checkDirection(drawn); err != nil {
			return drawn, proc.reject(plugin.CauseInvalid, err.Error())
		}
		err = proc.repeat(ctx, g, sample{order, drawn})
	}
	proc.draws[order.Cell]++
	if g.sample == nil && err == nil {
		g.sample = &sample{order, drawn}
	}
	return drawn, err
}

func (p *process) repeat(ctx context.Context, g *Estimator, first sample) error {
	again, err := p.draw(ctx, g, first.Order)
	if err == nil && (!sameDraw(first.drawn, again) || !sameExtras(first.drawn, again)) {
		return p.reject(plugin.CauseInvalid, "it drew different data for the same seed; take random numbers only from "+
			"the seed that generate is given, and keep nothing from one call to the next")
	}
	return err
}

// draw is one request. It stops the process unless that gives a valid dataset.
func (p *process) draw(ctx context.Context, g *Estimator, order Order) (drawn data.Generated, err error) {
	request := &wire.GenerateRequest{
		Generator: g.Info.Name, Params: order.Cell.Parameters(), Seed: order.Seed, Axes: map[string]float64{},
	}
	// A cell has no place for an empty value.
	for name := range g.Values {
		request.Params[name] = order.Cell.Text(data.ParameterPrefix + name)
	}
	for _, axis := range g.Info.Uses {
		request.Axes[axis] = order.Cell.Number(axis)
	}
	p.group.output.reset(false)
	response, err := ask(ctx, p, g, p.Generate, request)
	if err != nil {
		return drawn, err
	}
	if response.Error != "" {
		return drawn, p.reject(plugin.CauseError, clip(response.Error))
	}
	drawn, err = checkDraw(response, order.Cell)
	if err != nil {
		return drawn, p.reject(plugin.CauseInvalid, err.Error())
	}
	return drawn, nil
}

// ErrIgnoresSeed is the fault of a generator whose trials would all be one dataset.
var ErrIgnoresSeed = errors.New("it draws the same data for every seed, so its trials would be copies of one " +
	"another; take its random numbers from the seed that generate is given, or give a fixed dataset with --data")

// seedsTried makes it unlikely that a generator of few datasets repeats one by chance.
const seedsTried = 8

// Varies reports whether other seeds give other data, and whether the order's own data have noise.
func (s *Session) Varies(ctx context.Context, g *Estimator, order Order) (varies, noisy bool, err error) {
	first, err := s.Generate(ctx, g, order)
	if err != nil {
		return false, false, err
	}
	for tried := 1; tried < seedsTried && !varies; tried++ {
		order.Seed ^= 1 << tried
		other, err := s.Generate(ctx, g, order)
		if err != nil {
			return false, false, err
		}
		varies = !sameDraw(first, other)
	}
	return varies, hasNoise(first), nil
}

// Blamed puts a generator's name before its failure. The result is never a
// *Failure, so that no caller takes it for an estimator's.
func Blamed(g *Estimator, where string, err error) error {
	failure, ok := errors.AsType[*Failure](err)
	if !ok {
		return err
	}
	message := fmt.Sprintf("the generator %s failed %s: %s", g.Label, where, failure.Message)
	return generatorError{message, failure.Stderr}
}

type generatorError struct{ message, output string }

func (e generatorError) Error() string { return e.message }

func (e generatorError) Output() string { return e.output }
