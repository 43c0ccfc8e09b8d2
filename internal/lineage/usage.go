package lineage

import (
	"sync"

	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/plugin/uses"
)

// usage gathers what scripts use while their fingerprints are still open. It is safe for concurrent use.
type usage struct {
	mu       sync.Mutex
	byPlugin map[string]uses.Set
}

// following returns options under which processes report to it.
func (u *usage) following(options host.Options) host.Options {
	u.byPlugin = map[string]uses.Set{}
	options.Used = func(e *host.Estimator, set uses.Set) error {
		u.mu.Lock()
		defer u.mu.Unlock()
		known := u.byPlugin[e.Plugin.ID()]
		if path := known.Conflict(set); path != "" {
			return host.ChangedError{Label: e.Label, File: path}
		}
		known.Add(set)
		u.byPlugin[e.Plugin.ID()] = known
		return nil
	}
	return options
}

// of includes what the family's script used as it loaded.
func (u *usage) of(f *family) (set uses.Set) {
	set.Add(f.members[0].Loaded)
	set.Add(u.byPlugin[f.plugin.ID()])
	return set
}
