package app

import (
	"context"
	"fmt"
	"slices"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/runner"
	"github.com/unshuffle/unshuffle/internal/study"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// generators are a study's plugins that draw data.
type generators struct {
	app App
	all []*host.Estimator
	// bySpecs lets a study be resolved again with the same plugins.
	bySpecs map[string][]*host.Estimator
	// checksSeeds makes the next resolve refuse one that ignores its seed.
	checksSeeds bool
}

func (a App) newGenerators() *generators {
	return &generators{app: a, bySpecs: map[string][]*host.Estimator{}}
}

// resolve is spec.Resolve for a study that may have generators.
func (g *generators) resolve(ctx context.Context, spec study.Spec) (*study.Study, error) {
	settings, err := spec.Settings.Resolve()
	if err != nil {
		return nil, err
	}
	session := host.NewSession(host.Options{Threads: settings.Threads, Timeout: settings.Timeout})
	defer session.Close()
	spec.Given = g.app.Given
	spec.OpenGenerators = func(specs []catalog.Spec) (opened []study.Generator, err error) {
		plugins, err := g.open(ctx, specs, spec.Settings)
		for _, p := range plugins {
			opened = append(opened, describeGenerator(ctx, session, p))
		}
		return opened, err
	}
	s, err := spec.Resolve()
	if err != nil || !g.checksSeeds {
		return s, err
	}
	g.checksSeeds = false
	return s, g.source(s).CheckSeeds(ctx, session, s.Cells)
}

func (g *generators) open(
	ctx context.Context, specs []catalog.Spec, settings study.Settings,
) ([]*host.Estimator, error) {
	key := fmt.Sprintf("%q", specs)
	if plugins, ok := g.bySpecs[key]; ok {
		return plugins, nil
	}
	plugins, err := g.app.resolveKind(ctx, wire.KindGenerator, specs, settings)
	if err != nil {
		return nil, err
	}
	for _, p := range plugins {
		isNamesake := func(other *host.Estimator) bool {
			return other.Name == p.Name && other.Plugin.File != p.Plugin.File
		}
		if i := slices.IndexFunc(g.all, isNamesake); i >= 0 {
			return nil, fmt.Errorf("the generators %s and %s are both called %s; rename one", g.all[i].Label, p.Label,
				p.Info.Name)
		}
		g.all = append(g.all, p)
	}
	g.bySpecs[key] = plugins
	return plugins, nil
}

func describeGenerator(ctx context.Context, session *host.Session, p *host.Estimator) study.Generator {
	draw := func(cell data.Cell, seed uint64) (data.Generated, error) {
		drawn, err := session.Generate(ctx, p, host.Order{Cell: cell, Seed: seed})
		where := "in its first draw"
		for _, axis := range data.GeneratorAxes {
			if value := cell.Text(axis); value != "" && (value != "0" || slices.Contains(p.Info.Uses, axis)) {
				where += ", " + data.Title(axis) + " " + value
			}
		}
		return drawn, host.Blamed(p, where, err)
	}
	return study.Generator{Label: p.Label, Tag: p.Tag(), Parameters: p.Values, Axes: p.Info.Uses, Draw: draw}
}

// source draws a study's data. A tag has any of its generator's entries, since cells give the parameters.
func (g *generators) source(s *study.Study) runner.Source {
	source := runner.Source{Source: s.Source(), Generators: map[string]*host.Estimator{}}
	for _, p := range g.all {
		source.Generators[p.Tag()] = p
	}
	return source
}
