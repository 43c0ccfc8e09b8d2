package host

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/wire"
)

const (
	// firstStartTime is short, so that a program that is no plugin is soon named.
	firstStartTime = 10 * time.Second
	// startTime allows for a busy machine and for a script's imports.
	startTime = 2 * time.Minute
)

// Plugin says how to start a plugin process.
type Plugin struct {
	Command []string
	// File is the absolute path of the binary or script; "" for a built-in.
	File string
}

// ID is equal for plugins that are started in the same way.
func (p Plugin) ID() string { return strings.Join(p.Command, "\x00") }

// Estimator is an estimator with its parameters settled, ready to run.
type Estimator struct {
	record.Estimator
	// Spec names it on a command line in the current folder.
	Spec   string
	Plugin Plugin
	Values map[string]string // of every parameter
	Info   *wire.Info
}

// Probe asks a running plugin about its estimators.
type Probe struct {
	// Estimators describes each under its default parameters.
	Estimators []*wire.Info
	plugin     Plugin
	process    *process
}

// NewProbe starts the plugin. Close the probe to stop it.
func NewProbe(ctx context.Context, plugin Plugin) (*Probe, error) {
	proc, err := start(ctx, plugin, Options{}, firstStartTime)
	if err != nil {
		return nil, err
	}
	probe := &Probe{plugin: plugin, process: proc}
	return probe, proc.call(ctx, startTime, func(ctx context.Context) error {
		response, err := proc.List(ctx, &wire.ListRequest{})
		if probe.Estimators = response.GetEstimators(); err == nil && len(probe.Estimators) == 0 {
			return errors.New("the plugin serves no estimator")
		}
		return err
	})
}

// Describe has the plugin validate a full set of parameters. After an error the
// probe is closed.
func (p *Probe) Describe(ctx context.Context, name string, values map[string]string) (*Estimator, error) {
	return p.process.describe(ctx, p.plugin, name, values)
}

// Close stops the plugin.
func (p *Probe) Close() { p.process.stop() }

func (p *process) describe(ctx context.Context, plugin Plugin, name string, values map[string]string) (*Estimator, error) {
	var info *wire.Info
	err := p.call(ctx, startTime, func(ctx context.Context) (err error) {
		info, err = p.Describe(ctx, &wire.DescribeRequest{Estimator: name, Params: values})
		return err
	})
	if err != nil {
		return nil, err
	}
	fingerprint, errFiles := plugin.fingerprint(info)
	params, errParams := json.Marshal(values)
	if err := errors.Join(errFiles, errParams); err != nil {
		p.stop()
		return nil, err
	}
	needs := info.GetNeeds()
	return &Estimator{
		Estimator: record.Estimator{
			Identity: record.Identity{Name: name, Params: string(params), Fingerprint: fingerprint},
			Told:     framework.Needs{B: needs.GetB(), Permutation: needs.GetPermutation(), Sigma: needs.GetSigma(), H: needs.GetH()},
		},
		Plugin: plugin, Values: values, Info: info,
	}, nil
}

func (p Plugin) fingerprint(info *wire.Info) (string, error) {
	if p.File == "" {
		return record.BuiltinPrefix + info.Revision, nil
	}
	all := sha256.New()
	for _, path := range append([]string{p.File}, info.Sources...) {
		sum, err := hashFile(path)
		if err != nil {
			return "", fmt.Errorf("cannot hash the plugin's files: %w", err)
		}
		all.Write(sum)
	}
	return fmt.Sprintf("sha256:%x", all.Sum(nil)[:8]), nil
}

func hashFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hash.Sum(nil), err
}
