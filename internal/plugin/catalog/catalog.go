// Package catalog turns the names and paths that users type into estimators.
//
// [Parse] makes a [Spec] of what was typed. Start reading at [Catalog.Resolve], which finds and starts each
// spec's plugin, and returns a [host.Estimator] with its parameters settled.
package catalog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/plugin/bridge"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/suggest"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// Builtin is a plugin that ships in the binary.
type Builtin struct {
	// Name selects all of its Estimators.
	Name       string
	Estimators []framework.Estimator
	Command    []string
	// Added lists the parameters that it gained without a new revision. At its default such a
	// parameter stays out of a record's key, so earlier records still count.
	Added []string
	// LeastSquares means that it is plain least squares, so the textbook's intervals apply.
	LeastSquares bool
	// StandIns is nil unless other forms of it serve for the further fits that a user's file needs.
	StandIns *StandIns
}

// names lists those of its estimators.
func (b Builtin) names() (names []string) {
	for _, e := range b.Estimators {
		info, _ := e.Describe(nil) // The defaults are valid.
		names = append(names, info.Name)
	}
	return names
}

// StandIns names estimators with their parameters.
type StandIns struct {
	// Refitted is for samples of the rows. It takes the built-in's value of the parameter Inherited, if it has one.
	Refitted, Inherited string
	// Screening is rough and quick, and Assuming takes a share of wrong links on trust.
	Screening, Assuming string
}

// Catalog knows where estimators come from.
type Catalog struct {
	Builtins []Builtin
	// Bridge starts the plugin for scripts, once an interpreter and a script are added.
	Bridge       []string
	Interpreters bridge.Interpreters
	// Timeout limits the loading of a plugin.
	Timeout time.Duration
	// Kind makes it find generators or metrics in place of estimators.
	Kind string
	// Elsewhere lists names of that kind which are no plugins, so that a slip in one can be pointed out.
	Elsewhere []string
	// Named has the paths of scripts by their labels, which come before any other names.
	Named map[string]string
}

// Resolve starts each plugin once, has it validate its parameters, and stops it.
// An estimator that is named twice is listed once.
func (c Catalog) Resolve(ctx context.Context, specs []Spec) ([]*host.Estimator, error) {
	probes := map[string]*host.Probe{}
	defer func() {
		for _, probe := range probes {
			probe.Close()
		}
	}()
	var estimators []*host.Estimator
	specs = c.expand(specs)
	for at, spec := range specs {
		resolved, err := c.resolve(ctx, spec, probes)
		if err != nil {
			return nil, c.explain(err, specs, at)
		}
		for _, e := range resolved {
			i := slices.IndexFunc(estimators, func(other *host.Estimator) bool { return other.Label == e.Label })
			if i < 0 {
				estimators = append(estimators, e)
			} else if estimators[i].Identity != e.Identity || estimators[i].Plugin.File != e.Plugin.File {
				return nil, fmt.Errorf("%s %s: two different estimators have the label %q", spec.Origin, spec, e.Label)
			}
		}
	}
	return estimators, nil
}

// All selects every built-in estimator.
const All = "all"

func (c Catalog) expand(specs []Spec) (expanded []Spec) {
	for _, spec := range specs {
		if path, ok := c.Named[spec.Plugin]; ok && !spec.Builtin {
			spec.Label = cmp.Or(spec.Label, spec.String())
			spec.Plugin = path
		}
		if spec.Plugin != All || c.Kind != wire.KindEstimator {
			expanded = append(expanded, spec)
			continue
		}
		for _, name := range c.Names() {
			spec.Plugin = name
			spec.Builtin = true
			expanded = append(expanded, spec)
		}
	}
	return expanded
}

func (c Catalog) resolve(ctx context.Context, spec Spec, probes map[string]*host.Probe) ([]*host.Estimator, error) {
	source, only, err := c.locate(spec)
	if err := cmp.Or(err, spec.checkInterpreter(source)); err != nil {
		return nil, err
	}
	source.Kind = c.Kind
	probe := probes[source.ID()]
	if probe == nil {
		probe, err = c.probe(ctx, source)
		if err != nil {
			return nil, err
		}
		probes[source.ID()] = probe
	}
	infos, err := choose(probe.Estimators, only)
	if err != nil {
		return nil, err
	}
	var estimators []*host.Estimator
	for _, info := range infos {
		values, err := fill(info.Parameters, spec.Params)
		if err != nil {
			return nil, err
		}
		e, err := probe.Describe(ctx, info.Name, values)
		if err != nil {
			return nil, err
		}
		e.Params = keyedParams(values, info.Parameters, c.BuiltinOf(e.Identity).Added)
		e.Label = label(spec, e, len(infos) > 1)
		e.Spec = label(spec.FromHere(), e, len(infos) > 1)
		estimators = append(estimators, e)
	}
	return estimators, nil
}

func (c Catalog) probe(ctx context.Context, source host.Plugin) (*host.Probe, error) {
	for _, b := range c.Builtins {
		if slices.Equal(b.Command, source.Command) {
			return host.NewBuiltinProbe(source, b.Estimators), nil
		}
	}
	return host.NewProbe(ctx, source, c.Timeout)
}

func choose(served []*wire.Info, only string) ([]*wire.Info, error) {
	var names []string
	for _, info := range served {
		if info.Name == "" || slices.Contains(names, info.Name) {
			return nil, errors.New("each estimator of a plugin needs a name of its own in its Info")
		}
		names = append(names, info.Name)
	}
	if only == "" {
		return served, nil
	}
	if i := slices.Index(names, only); i >= 0 {
		return served[i : i+1], nil
	}
	return nil, suggest.Unknown(wire.Noun(served[0].Kind), only, names)
}

// label is the spec as typed, narrowed to one estimator if it selected several.
func label(spec Spec, e *host.Estimator, several bool) string {
	switch {
	case !several:
	case spec.Label != "":
		spec.Label += "#" + e.Name
	case e.Plugin.File == "":
		spec.Plugin = e.Name
	default:
		spec.Plugin += "#" + e.Name
	}
	return cmp.Or(spec.Label, spec.String())
}

// Names lists the plugins that can be run by name.
func (c Catalog) Names() (names []string) {
	for _, b := range c.Builtins {
		names = append(names, b.Name)
	}
	return names
}

// EstimatorNames lists what the built-in plugins serve.
func (c Catalog) EstimatorNames() (names []string) {
	for _, b := range c.Builtins {
		names = append(names, b.names()...)
	}
	return names
}

// BuiltinOf returns the entry of the plugin that serves a built-in estimator, or else an empty one.
func (c Catalog) BuiltinOf(e plugin.Identity) Builtin {
	for _, b := range c.Builtins {
		if e.Builtin() && slices.Contains(b.names(), e.Name) {
			return b
		}
	}
	return Builtin{}
}

// Selects reports whether a label, an estimator's name or a built-in plugin's name means the estimator.
func (c Catalog) Selects(name string, e plugin.Estimator) bool {
	return name == All || name == e.Label || name == e.Name || name != "" && name == c.BuiltinOf(e.Identity).Name
}
