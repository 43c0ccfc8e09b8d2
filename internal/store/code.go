package store

import (
	"cmp"
	"maps"
	"slices"

	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/plugin/uses"
	"github.com/unshuffle/unshuffle/internal/record"
)

// CodeID names one version of one estimator, under any parameters.
type CodeID struct {
	Name string `json:"name"`
	// Fingerprint has no count of reruns.
	Fingerprint string `json:"fingerprint"`
}

// CodeOf returns the version that an estimator runs.
func CodeOf(e plugin.Identity) CodeID { return CodeID{e.Name, e.Code()} }

// Uses is what a plugin used and answered in one run.
type Uses struct {
	CodeID
	uses.Set
	Witnesses record.Witnesses `json:"witnesses,omitempty"`
	// Mixed means that it answered otherwise at the end of the run than at the start.
	Mixed bool `json:"mixed,omitempty"`
}

// Code is what all the runs say of one version.
type Code struct {
	CodeID
	// Paths are where its plugin was, as absolute paths.
	Paths []string
	// Used is the files that it was seen to use.
	Used      uses.Set
	Witnesses record.Witnesses
	// Mixed versions changed during their one run, so their records are never used.
	Mixed bool

	lastRun string
}

func (r *Results) code(id CodeID) *Code {
	if r.codes[id] == nil {
		r.codes[id] = &Code{CodeID: id, Witnesses: record.Witnesses{}}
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

// Admits reports whether a run saw the same contents in its files, and got the same answers.
func (c *Code) Admits(used Uses) bool {
	return c.Used.Conflict(used.Set) == "" && c.Witnesses.Conflict(used.Witnesses) == ""
}

// addUses keeps a run apart from earlier ones that have its fingerprint but are another version. That
// happens when runs could not see each other, as in two folders.
func (r *Results) addUses(run *Run) {
	run.variants = map[CodeID]string{}
	for i, used := range run.Uses {
		fingerprint := plugin.FreeVariant(used.Fingerprint, func(fingerprint string) bool {
			other := r.codes[CodeID{used.Name, fingerprint}]
			return other == nil || other.Admits(used)
		})
		if used.Mixed {
			fingerprint = plugin.Variant(used.Fingerprint, "mixed-"+run.ID)
		}
		if fingerprint != used.Fingerprint {
			run.variants[used.CodeID] = fingerprint
			run.Uses[i].Fingerprint = fingerprint
		}
		code := r.code(run.Uses[i].CodeID)
		code.Used.Add(used.Set)
		maps.Copy(code.Witnesses, used.Witnesses)
		code.Mixed = used.Mixed
	}
}

// keptApart gives an estimator of this run the fingerprint that addUses chose.
func (run *Run) keptApart(e Estimator) Estimator {
	if len(run.variants) == 0 {
		return e
	}
	written := plugin.Identity{Name: e.Name, Fingerprint: e.Fingerprint}
	if variant, ok := run.variants[CodeOf(written)]; ok {
		e.Fingerprint = plugin.Fingerprint(variant, written.Rerun())
	}
	return e
}
