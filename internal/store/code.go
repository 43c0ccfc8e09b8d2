package store

import (
	"cmp"
	"maps"
	"slices"

	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/plugin/uses"
)

// CodeID names one version of one estimator, under any parameters.
type CodeID struct {
	Name string `json:"name"`
	// Fingerprint has no count of reruns.
	Fingerprint string `json:"fingerprint"`
}

// CodeOf returns the version that an estimator runs.
func CodeOf(e plugin.Identity) CodeID { return CodeID{e.Name, e.Code()} }

// Uses is what a script used in one run.
type Uses struct {
	CodeID
	uses.Set
}

// Code is what all the runs say of one version.
type Code struct {
	CodeID
	// Paths are where its plugin was, as absolute paths.
	Paths []string
	// Used is the files that it used. Observed is false if no run followed those.
	Used     uses.Set
	Observed bool
	// Unfollowed means that some of its records come from a run that did not follow them.
	Unfollowed bool

	lastRun string
}

func (r *Results) code(id CodeID) *Code {
	if r.codes[id] == nil {
		r.codes[id] = &Code{CodeID: id}
	}
	return r.codes[id]
}

// Code returns the version of an estimator that the results mention.
func (r *Results) Code(e plugin.Identity) *Code { return r.codes[CodeOf(e)] }

// Codes lists the stored versions that share an estimator's name and hash, latest first.
func (r *Results) Codes(e plugin.Identity) []*Code {
	codes := slices.DeleteFunc(slices.Collect(maps.Values(r.codes)), func(c *Code) bool {
		return c.Name != e.Name || plugin.Identity{Fingerprint: c.Fingerprint}.Hash() != e.Hash()
	})
	slices.SortFunc(codes, func(a, b *Code) int {
		return cmp.Or(cmp.Compare(b.lastRun, a.lastRun), cmp.Compare(a.Fingerprint, b.Fingerprint))
	})
	return codes
}

// addUses keeps a run apart from earlier ones that have its fingerprint but saw other contents in
// a file. That happens when runs could not see each other, as in two folders.
func (r *Results) addUses(run *Run) {
	for i, used := range run.Uses {
		agrees := func(fingerprint string) bool {
			other := r.codes[CodeID{used.Name, fingerprint}]
			return other == nil || other.Used.Conflict(used.Set) == ""
		}
		fingerprint := plugin.FreeVariant(used.Fingerprint, agrees)
		if fingerprint != used.Fingerprint {
			if run.variants == nil {
				run.variants = map[CodeID]string{}
			}
			run.variants[used.CodeID] = fingerprint
			run.Uses[i].Fingerprint = fingerprint
		}
		code := r.code(run.Uses[i].CodeID)
		code.Used.Add(used.Set)
		code.Observed = true
	}
}

// keptApart gives an estimator of this run the fingerprint that addUses chose.
func (run *Run) keptApart(e Estimator) Estimator {
	if run.variants == nil {
		return e
	}
	written := plugin.Identity{Name: e.Name, Fingerprint: e.Fingerprint}
	if variant, ok := run.variants[CodeOf(written)]; ok {
		e.Fingerprint = plugin.Fingerprint(variant, written.Rerun())
	}
	return e
}
