package lineage

import (
	"context"
	"maps"
	"slices"

	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/plugin/uses"
	"github.com/unshuffle/unshuffle/internal/store"
)

// probe fits a small problem with each member of a script's family. Stored hashes cannot show
// that a script would now open another file, as it does from another folder or search path.
func (f *family) probe(ctx context.Context, stored []*store.Code) error {
	if !f.plugin.Script || !f.Storing {
		return nil
	}
	// Only the first member to import a module is seen to open it, so the stored ones go first.
	var known, others []*host.Estimator
	for _, e := range f.members {
		if slices.ContainsFunc(stored, func(code *store.Code) bool { return f.ranAs(e, code) }) {
			known = append(known, e)
		} else {
			others = append(others, e)
		}
	}
	for _, e := range append(known, others...) {
		if err := f.fit(ctx, e, host.WarmUp()); err != nil {
			return err
		}
	}
	return nil
}

func (f *family) fit(ctx context.Context, e *host.Estimator, task *host.Task) error {
	opened, err := f.session.Opened(ctx, e, task)
	if err != nil {
		return err
	}
	if path := f.all.Conflict(opened); path != "" {
		return host.ChangedError{Label: e.Label, File: path}
	}
	f.all.Add(opened)
	opened.Add(f.opened[e])
	f.opened[e] = opened
	return nil
}

func identityAs(e *host.Estimator, code *store.Code) plugin.Identity {
	return plugin.Identity{Name: e.Name, Params: e.Params, Fingerprint: code.Fingerprint}
}

func (f *family) ranAs(e *host.Estimator, code *store.Code) bool {
	return f.Stored.Version(identityAs(e, code)) != nil
}

// verify says why the family is not this stored version, or returns "".
func (f *family) verify(ctx context.Context, code *store.Code) (objection string, err error) {
	if !f.plugin.Script {
		return "", nil
	}
	changed, err := code.Used.Changed(f.plugin.File)
	if err != nil || changed != "" {
		return changed + " differs", err
	}
	if !code.Observed {
		if err := f.probeStoredTrials(ctx, code); err != nil {
			return "", err
		}
	}
	if path := f.unaccounted(code); path != "" {
		return "it uses " + path + ", which the stored records do not account for", nil
	}
	return "", nil
}

// unaccounted names a file whose contents are unknown for some of the version's records.
func (f *family) unaccounted(code *store.Code) string {
	for _, e := range f.members {
		// Other parameters may use other files, which would say nothing about the stored ones.
		var opened uses.Set
		opened.Add(e.Loaded)
		if f.ranAs(e, code) {
			opened.Add(f.opened[e])
		}
		accounted := code.Used
		if code.Unfollowed {
			opened.Add(f.all)
			opened.Add(code.Used)
			accounted = uses.Set{}
		}
		for _, path := range f.unhashed(e, opened).Paths() {
			if accounted.Files[path] == "" && opened.Files[path] != uses.Absent {
				return path
			}
		}
	}
	return ""
}

// probeStoredTrials is for records whose files nobody followed. A script may decline the small
// problem, or take another path through it, so it also gets some of its real ones.
func (f *family) probeStoredTrials(ctx context.Context, code *store.Code) error {
	for _, e := range f.members {
		for _, task := range f.Samples(identityAs(e, code)) {
			if err := f.fit(ctx, e, task); err != nil {
				return err
			}
		}
	}
	return nil
}

// unhashed leaves out the files that the estimator's hash covers.
func (f *family) unhashed(e *host.Estimator, set uses.Set) uses.Set {
	files := maps.Clone(set.Files)
	for _, source := range e.Info.Sources {
		delete(files, uses.Relative(f.plugin.File, source))
	}
	return uses.Set{Files: files}
}
