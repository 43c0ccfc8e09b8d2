package store

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"github.com/unshuffle/unshuffle/internal/record"
)

// Version is an estimator at one fingerprint, as its latest run described it.
type Version struct {
	record.Estimator
	// File is the plugin's absolute path, if it is known and not built in.
	File    string
	lastRun string
	order   int
}

// version finds the estimator that a run mentions.
func (r *Results) version(e Estimator, run string) (*Version, error) {
	text := estimatorText{e.Name, string(e.Params), e.Fingerprint}
	v := r.estimators[text]
	if v == nil {
		decoded, err := e.decode()
		if err != nil {
			return nil, err
		}
		if v = r.versions[decoded.Identity]; v == nil {
			v = &Version{Estimator: decoded, order: len(r.versions)}
		}
		r.estimators[text], r.versions[v.Identity] = v, v
	}
	if run > v.lastRun {
		v.lastRun, v.Label = run, e.Label
	}
	return v, nil
}

func (r *Results) addRun(run Run) error {
	for _, e := range run.Estimators {
		v, err := r.version(e.Estimator, run.ID)
		if err == nil && e.File != "" {
			v.File, err = filepath.Abs(e.File)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Versions lists the estimators in the order in which they were first run.
func (r *Results) Versions() []*Version {
	return slices.SortedFunc(maps.Values(r.versions), func(a, b *Version) int { return cmp.Compare(a.order, b.order) })
}

// Revises reports whether v and other are one plugin at two fingerprints, under
// any parameters.
func (v *Version) Revises(other *Version) bool {
	if v.Name != other.Name || v.Fingerprint == other.Fingerprint {
		return false
	}
	return v.Label == other.Label || v.File == other.File && (v.File != "" || v.Builtin() && other.Builtin())
}

// Outdated reports whether the plugin has since been run at another fingerprint.
func (r *Results) Outdated(v *Version) bool {
	lastUse, lastRevision := "", ""
	for _, other := range r.versions {
		if other.Name == v.Name && other.Fingerprint == v.Fingerprint {
			lastUse = max(lastUse, other.lastRun)
		} else if other.Revises(v) {
			lastRevision = max(lastRevision, other.lastRun)
		}
	}
	return lastRevision > lastUse
}
