package store

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/plugin"
)

// Version is an estimator at one fingerprint, as its latest run described it.
type Version struct {
	plugin.Estimator
	// File is the plugin's absolute path, if it is known and not built in.
	File string
	// Interpreter is the script's own, as seen from its folder, or "".
	Interpreter string
	// Packages lists the versions of each installed package with which its records were made.
	Packages map[string][]string

	lastRun string
	order   int
	// listedBy has the runs in which it was an estimator of its own, and listedAs its label in the last of those.
	listedBy     []*Run
	listedAs     string
	wasCandidate bool
	// lastWriter is the run of the record that was read last.
	lastWriter *Run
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
		v = r.versions[decoded.Identity]
		if v == nil {
			v = &Version{Estimator: decoded, Packages: map[string][]string{}, order: r.nextOrder()}
		}
		r.estimators[text] = v
		r.versions[v.Identity] = v
	}
	// Runs and records list only the side information that their own cells offer.
	if slices.ContainsFunc(e.Told, func(name string) bool { return !v.Told.Lists(name) }) {
		v.Told = v.Told.With(e.Told)
	}
	if run > v.lastRun {
		v.lastRun = run
		v.Label = e.Label
		code := r.code(CodeOf(v.Identity))
		code.lastRun = max(code.lastRun, run)
	}
	return v, nil
}

// nextOrder returns a place in reports after all that have been given out.
func (r *Results) nextOrder() int {
	r.places++
	return r.places
}

// AddRun adds the latest run, whose records its caller has put in Records.
func (r *Results) AddRun(run Run) error {
	r.Runs = append(r.Runs, run)
	return r.addRun(&r.Runs[len(r.Runs)-1])
}

// addRun takes in a run's plugins, and gives them, its data files and its cells the names that they now have.
func (r *Results) addRun(run *Run) error {
	r.addUses(run)
	for i := range run.Estimators {
		v, err := r.addPlugin(run, &run.Estimators[i])
		if err != nil {
			return err
		}
		r.addRow(run, run.Estimators[i], v)
	}
	if err := r.addPlugins(run); err != nil {
		return err
	}
	for former, name := range r.renamed {
		if reading, ok := run.Files[former]; ok {
			delete(run.Files, former)
			run.Files[name] = reading
		}
	}
	run.listed = map[data.Cell]bool{}
	for i, cell := range run.Cells {
		run.Cells[i] = r.present(cell, run)
		run.listed[run.Cells[i]] = run.Vary == ""
	}
	return nil
}

// addPlugin notes that the run had an estimator, a generator or a metric, and where that was.
func (r *Results) addPlugin(run *Run, e *RunEstimator) (*Version, error) {
	e.Estimator = run.keptApart(e.Estimator)
	v, err := r.version(e.Estimator, run.ID)
	if err != nil || e.File == "" {
		return v, err
	}
	v.Interpreter = e.Interpreter
	v.File, err = filepath.Abs(e.File)
	code := r.code(CodeOf(v.Identity))
	code.Paths = appendNew(code.Paths, v.File)
	return v, err
}

// noteWriter takes in what was followed by a run that has a record of this version.
func (r *Results) noteWriter(v *Version, run *Run) {
	if run == v.lastWriter {
		return
	}
	v.lastWriter = run
	id := CodeOf(v.Identity)
	i := slices.IndexFunc(run.Uses, func(used Uses) bool { return used.CodeID == id })
	if i < 0 {
		return
	}
	for name, version := range run.Uses[i].Packages {
		v.Packages[name] = appendNew(v.Packages[name], version)
	}
}

func appendNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// Version returns nil for an estimator that the results do not mention.
func (r *Results) Version(e plugin.Identity) *Version { return r.versions[e] }

// Versions lists the estimators in the order in which they were first run.
func (r *Results) Versions() []*Version {
	return slices.SortedFunc(maps.Values(r.versions), func(a, b *Version) int { return cmp.Compare(a.order, b.order) })
}

// Revises reports whether v and other are one plugin in two versions of its code, under
// any parameters.
func (v *Version) Revises(other *Version) bool {
	if v.Name != other.Name || v.Code() == other.Code() {
		return false
	}
	return v.Label == other.Label || v.File == other.File && (v.File != "" || v.Builtin() && other.Builtin())
}

// Outdated reports whether the estimator has since been fitted afresh or run with other code, or changed
// during its run.
func (r *Results) Outdated(v *Version) bool {
	if r.isMixed(v) {
		return true
	}
	var lastUse, lastRevision string
	for _, other := range r.versions {
		sameCode := CodeOf(other.Identity) == CodeOf(v.Identity)
		switch {
		case sameCode && other.Params == v.Params && other.Rerun() > v.Rerun():
			return true
		case sameCode:
			lastUse = max(lastUse, other.lastRun)
		case other.Revises(v) && !r.isMixed(other):
			lastRevision = max(lastRevision, other.lastRun)
		}
	}
	return lastRevision > lastUse
}

func (r *Results) isMixed(v *Version) bool {
	code := r.Code(v.Identity)
	return code != nil && code.Mixed
}
