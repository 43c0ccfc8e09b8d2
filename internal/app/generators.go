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

// Generators are a study's plugins that draw data.
type Generators struct {
	All []*host.Estimator
	// ChecksSeeds makes the next Resolve refuse one that ignores its seed.
	ChecksSeeds bool

	app App
	// bySpecs lets a study be resolved again with the same plugins.
	bySpecs map[string][]*host.Estimator
}

// NewGenerators has none until a study is resolved.
func NewGenerators(a App) *Generators {
	return &Generators{app: a, bySpecs: map[string][]*host.Estimator{}}
}

// Resolve is spec.Resolve for a study that may have generators.
func (g *Generators) Resolve(ctx context.Context, spec study.Spec) (*study.Study, error) {
	session := host.NewSession(spec.Host())
	defer session.Close()
	spec.OpenGenerators = func(specs []catalog.Spec) (opened []study.Generator, err error) {
		plugins, err := g.open(ctx, specs, spec.Settings)
		for _, p := range plugins {
			opened = append(opened, describeGenerator(ctx, session, p))
		}
		return opened, err
	}
	s, err := spec.Resolve()
	if err != nil || !g.ChecksSeeds {
		return s, err
	}
	g.ChecksSeeds = false
	return s, g.Source(s).CheckSeeds(ctx, session, s.Cells)
}

func (g *Generators) open(
	ctx context.Context, specs []catalog.Spec, settings study.Settings,
) ([]*host.Estimator, error) {
	key := fmt.Sprintf("%q", specs)
	if plugins, ok := g.bySpecs[key]; ok {
		return plugins, nil
	}
	plugins, err := g.app.ResolveKind(ctx, wire.KindGenerator, specs, settings)
	if err != nil {
		return nil, err
	}
	for _, p := range plugins {
		isNamesake := func(other *host.Estimator) bool {
			return other.Name == p.Name && other.Plugin.File != p.Plugin.File
		}
		if i := slices.IndexFunc(g.All, isNamesake); i >= 0 {
			return nil, fmt.Errorf("the generators %s and %s are both called %s; rename one", g.All[i].Label, p.Label,
				p.Info.Name)
		}
		g.All = append(g.All, p)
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

// Source draws a study's data. A tag has any of its generator's entries, since cells give the parameters.
func (g *Generators) Source(s *study.Study) runner.Source {
	source := runner.Source{Source: s.Source(), Generators: map[string]*host.Estimator{}}
	for _, p := range g.All {
		source.Generators[p.Tag()] = p
	}
	return source
}
