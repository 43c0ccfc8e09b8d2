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
	var first []data.Generated // for two seeds, in the first setting that it drew
	for _, order := range ordersFor(g) {
		f := passed("draws" + describeOrder(g, order))
		draws, err := drawTwoSeeds(ctx, g, options, order)
		switch failure, ok := errors.AsType[*host.Failure](err); {
		case ok && failure.Cause == plugin.CauseError: // It may refuse what it was not written for.
			f = unchecked(f.Check, failure.Message)
		case ok:
			f = failed(f.Check, failure.Message)
		case err != nil:
			return nil, err
		case first == nil:
			first = draws[:]
		}
		findings = append(findings, f)
	}
	variety := passed("other data for another seed")
	if first == nil {
		variety = failed("draws some setting", "it drew none")
	} else if mat.Equal(first[0].X, first[1].X) && mat.Equal(first[0].Y, first[1].Y) {
		variety = failed(variety.Check, host.ErrIgnoresSeed.Error())
	}
	return append(findings, variety), nil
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
