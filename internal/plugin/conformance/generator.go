package conformance

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
)

// generatorSettings have values for data.GeneratorAxes, in that order.
var generatorSettings = [][]float64{
	{60, 5, 3, 20, 100, 0.1},
	{41, 3, 1, 10, 100, 0.1},
	{200, 10, 10, 50, 100, 0.1},
}

// CheckGenerator runs every check. Its error is for a run that could not go on.
func CheckGenerator(ctx context.Context, g *host.Estimator, options host.Options) (findings []Finding, err error) {
	var first, second []data.Generated
	for _, order := range ordersFor(g) {
		finding := Finding{Check: "draws" + describeOrder(g, order), Verdict: Passed}
		draws, err := drawTwoSeeds(ctx, g, options, order)
		if failure, ok := errors.AsType[*host.Failure](err); ok {
			finding.blame(failure)
		} else if err != nil {
			return nil, err
		} else {
			first = append(first, draws[0])
			second = append(second, draws[1])
		}
		findings = append(findings, finding)
	}
	if first == nil {
		return append(findings, Finding{Check: "draws some setting", Verdict: Failed, Reason: "it drew none"}), nil
	}
	variety := Finding{Check: "other data for another seed", Verdict: Passed}
	if mat.Equal(first[0].X, second[0].X) && mat.Equal(first[0].Y, second[0].Y) {
		variety.Verdict = Failed
		variety.Reason = host.ErrIgnoresSeed.Error()
	}
	return append(findings, variety), nil
}

// blame fails a check, unless the plugin raised an error: it may refuse what it was not written for.
func (f *Finding) blame(failure *host.Failure) {
	f.Verdict = Failed
	f.Reason = failure.Message
	if failure.Cause == plugin.CauseError {
		f.Verdict = Unchecked
	}
}

// ordersFor sets only the axes that the generator reads.
func ordersFor(g *host.Estimator) (orders []host.Order) {
	for _, values := range generatorSettings {
		cell := data.Cell{}.WithGenerator(g.Tag(), g.Values).With(data.Shuffle, data.Unsettled)
		for i, axis := range data.GeneratorAxes {
			if slices.Contains(g.Info.Uses, axis) {
				cell = cell.With(axis, strconv.FormatFloat(values[i], 'g', -1, 64))
			}
		}
		orders = append(orders, host.Order{Cell: cell, Seed: Seed})
	}
	return slices.Compact(orders)
}

func describeOrder(g *host.Estimator, order host.Order) (text string) {
	for _, axis := range g.Info.Uses {
		text += fmt.Sprintf(" %s %s,", axis, order.Cell.Text(axis))
	}
	return text + " the same for the same seed"
}

// drawTwoSeeds uses a new process for each, which must first repeat the generator's earliest draw.
func drawTwoSeeds(
	ctx context.Context, g *host.Estimator, options host.Options, order host.Order,
) (draws [2]data.Generated, err error) {
	for i := range draws {
		session := host.NewSession(options)
		draws[i], err = session.Generate(ctx, g, order)
		session.Close()
		if err != nil {
			return draws, err
		}
		order.Seed++
	}
	return draws, nil
}
