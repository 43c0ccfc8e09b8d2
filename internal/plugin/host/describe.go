package host

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/plugin/uses"
	"github.com/unshuffle/unshuffle/internal/wire"
)

const (
	// firstStartTime is short, so that a program that is no plugin is soon named.
	firstStartTime = 10 * time.Second
	// startTime allows for a machine that the other workers keep busy.
	startTime = 2 * time.Minute
)

// Plugin says how to start a plugin process.
type Plugin struct {
	Command []string
	// File is the absolute path of the binary or script; "" for a built-in.
	File string
	// Script means that the bridge serves it, and logs the files that it uses.
	Script bool
	// Interpreter names a script's own, as seen from the script's folder. It is "" if the script runs in the study's.
	Interpreter string
	// Kind says which of its estimators, generators and metrics are wanted.
	Kind string
}

// ID is equal for plugins that are started in the same way.
func (p Plugin) ID() string {
	return strings.Join(append([]string{p.Kind, p.Interpreter}, p.Command...), "\x00")
}

// Estimator is an estimator with its parameters settled, ready to run. A generator or a metric
// has the same parts, and its Plugin has that kind.
type Estimator struct {
	plugin.Estimator
	// Spec names it on a command line in the current folder.
	Spec   string
	Plugin Plugin
	Values map[string]string // of every parameter
	Info   *wire.Info
	// Loaded is what a script used as it loaded.
	Loaded uses.Set

	sample *sample
}

// Probe asks a running plugin about its estimators.
type Probe struct {
	// Estimators describes each under its default parameters.
	Estimators []*wire.Info
	process    *process
	loaded     uses.Set
	// builtins, if set, stand in for the process, by their names.
	builtins map[string]framework.Estimator
	source   Plugin
}

// NewBuiltinProbe asks estimators that are in this program. That saves a tenth of the time of a short study.
func NewBuiltinProbe(source Plugin, estimators []framework.Estimator) *Probe {
	probe := &Probe{source: source, builtins: map[string]framework.Estimator{}}
	for _, e := range estimators {
		info, _ := describeBuiltin(e, nil) // The defaults are valid.
		probe.Estimators = append(probe.Estimators, info)
		probe.builtins[info.Name] = e
	}
	return probe
}

func describeBuiltin(e framework.Estimator, values framework.Params) (*wire.Info, error) {
	own, err := e.Describe(values)
	info := &wire.Info{
		Name: own.Name, Summary: own.Summary, Citation: own.Citation, Revision: own.Revision, Uses: own.Uses,
		Needs: &wire.Needs{B: own.Needs.B, Permutation: own.Needs.Permutation, Sigma: own.Needs.Sigma, H: own.Needs.H},
	}
	for _, p := range own.Parameters {
		info.Parameters = append(info.Parameters, &wire.Parameter{Name: p.Name, Default: p.Default, Summary: p.Summary})
	}
	return info, err
}

// NewProbe starts the plugin. Close the probe to stop it.
func NewProbe(ctx context.Context, source Plugin, timeout time.Duration) (*Probe, error) {
	proc, err := start(ctx, source, Options{Timeout: timeout}, firstStartTime)
	if err != nil {
		return nil, err
	}
	probe := &Probe{process: proc}
	err = proc.load(ctx, func(ctx context.Context) error {
		response, err := proc.List(ctx, &wire.ListRequest{Kind: source.Kind})
		// A plugin that has only estimators may ignore the kind.
		otherKind := func(info *wire.Info) bool { return info.Kind != source.Kind }
		probe.Estimators = slices.DeleteFunc(response.GetEstimators(), otherKind)
		if err == nil && len(probe.Estimators) == 0 {
			return status.Error(codes.NotFound, "the plugin serves no "+wire.Noun(source.Kind))
		}
		return err
	})
	if source.Script {
		probe.loaded.Add(proc.log.All)
	}
	return probe, err
}

// Describe has the plugin validate a full set of parameters. After an error the
// probe is closed.
func (p *Probe) Describe(ctx context.Context, name string, values map[string]string) (*Estimator, error) {
	if builtin := p.builtins[name]; builtin != nil {
		info, err := describeBuiltin(builtin, values)
		if err != nil {
			return nil, err
		}
		return p.source.settle(name, info, values)
	}
	e, err := p.process.describe(ctx, name, values)
	if err != nil {
		return nil, err
	}
	e.Loaded = p.loaded
	return e, nil
}

// Close stops the plugin.
func (p *Probe) Close() {
	if p.process != nil {
		p.process.dismiss()
	}
}

// load is a call in which a script may be running its imports.
func (p *process) load(ctx context.Context, request func(context.Context) error) error {
	limit := max(p.options.Timeout, p.options.LoadTimeout, leastLoadTime)
	err := p.call(ctx, limit, request)
	failure, ok := errors.AsType[*Failure](err)
	if ok && failure.Cause == plugin.CauseTimeout {
		failure.Message = fmt.Sprintf("it did not load within %v; if it needs longer, raise --timeout", limit)
	}
	// No record will show the output of a plugin that never loaded.
	if ok && failure.Cause != plugin.CauseError {
		if line := headline(failure.Stderr); !strings.Contains(failure.Message, line) {
			failure.Message += fmt.Sprintf(" (it printed %.200q)", line)
		}
	}
	return err
}

func (p *process) describe(ctx context.Context, name string, values map[string]string) (*Estimator, error) {
	source := p.source
	var info *wire.Info
	err := p.load(ctx, func(ctx context.Context) (err error) {
		info, err = p.Describe(ctx, &wire.DescribeRequest{Estimator: name, Params: values, Kind: source.Kind})
		return err
	})
	if err != nil {
		return nil, err
	}
	e, err := source.settle(name, info, values)
	if err != nil {
		p.stop()
	}
	return e, err
}

func (p Plugin) settle(name string, info *wire.Info, values map[string]string) (*Estimator, error) {
	hash, errFiles := p.hash(info)
	params, errParams := json.Marshal(values)
	if err := errors.Join(errFiles, errParams); err != nil {
		return nil, err
	}
	identity := plugin.Identity{Name: plugin.KindName(p.Kind, name), Params: string(params), Fingerprint: hash}
	return &Estimator{
		Estimator: plugin.Estimator{Identity: identity, Told: plugin.Asked(info)},
		Plugin:    p, Values: values, Info: info,
	}, nil
}

// hash covers what can be known of a plugin without a fit. Stored records are found by it,
// so it must stay as it is.
func (p Plugin) hash(info *wire.Info) (string, error) {
	if p.File == "" {
		return plugin.BuiltinPrefix + info.Revision, nil
	}
	all := sha256.New()
	for _, path := range append([]string{p.File}, info.Sources...) {
		sum, err := uses.HashFile(path)
		if err != nil {
			return "", fmt.Errorf("cannot hash the plugin's files: %w", err)
		}
		all.Write(sum)
	}
	if p.Script {
		all.Write([]byte(info.Revision)) // The bridge sets it where it changed how it calls the script.
		all.Write([]byte(p.Interpreter))
	}
	return fmt.Sprintf("sha256:%x", all.Sum(nil)[:8]), nil
}
