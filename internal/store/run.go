package store

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/rogpeppe/go-internal/robustio"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/system"
)

// Run is the provenance of one writer's records.
type Run struct {
	Format int `json:"format"`
	// ID begins with the time of the start, so IDs sort by age.
	ID        string `json:"run"`
	Version   string `json:"version"`
	Study     string `json:"study,omitempty"`
	StudyText string `json:"study_text,omitempty"`
	Generator int    `json:"generator"`
	Seed      uint64 `json:"seed"`
	Trials    int    `json:"trials"`
	// Shard, such as 3/16, is the run's share of those trials.
	Shard string `json:"shard,omitempty"`
	// Adaptive runs stop when they know enough, so Trials is only their limit.
	Adaptive bool   `json:"adaptive"`
	Timeout  string `json:"timeout"`
	record.Machine
	Estimators []RunEstimator `json:"estimators"`
	// Plugins has the generators and the metric plugins, and Metrics all that was asked for.
	Plugins []RunEstimator  `json:"plugins,omitempty"`
	Metrics []metric.Scorer `json:"metrics,omitempty"`
	Cells   []data.Cell     `json:"-"`
	// StoredCells is Cells as the file has them.
	StoredCells []Cell `json:"cells"`
	// Files says how each data file was read, by its name in the cells. The path, under
	// "file", is relative to the results folder on disk.
	Files map[string]Reading `json:"files,omitempty"`
	// Renamed has the name of each data file, by the one that the first release gave it.
	Renamed map[string]string `json:"renamed,omitempty"`
	// Uses has an entry for each plugin that is not built in.
	Uses []Uses `json:"uses,omitempty"`
	// Alpha and Sizes are what the study's claims depend on, besides the fields above. Sizes
	// has each cell's sizes as they were written, such as 0.1n.
	Alpha float64  `json:"alpha,omitempty"`
	Sizes []string `json:"sizes,omitempty"`
	// Vary is the axis of a threshold search, each of whose Cells stands for a line along it.
	Vary      string     `json:"vary,omitempty"`
	GridNames []GridName `json:"grid_names,omitempty"`

	// variants has other fingerprints for the scripts that must be kept apart from earlier runs'.
	variants map[CodeID]string
	// tags has the generators' tags and the scorers' IDs that follow from those.
	tags map[string]string
	// listed has the Cells, unless they stand for the lines of a search.
	listed map[data.Cell]bool
}

// Reading has the settings by which a data file was read, under their keys in a study.
type Reading map[string]string

// RunEstimator adds where an estimator came from.
type RunEstimator struct {
	Estimator
	// File is "" for a built-in. On disk it is relative to the results folder, so
	// that a project can move; in memory it is absolute.
	File string `json:"file,omitempty"`
	// Interpreter is a script's own, as seen from the script's folder.
	Interpreter string `json:"interpreter,omitempty"`
	// Tune is nil unless the estimator is only a candidate of a tuning.
	Tune *Tune `json:"tune,omitempty"`
}

// Decoded cannot fail, since a run is checked as it is read.
func (e RunEstimator) Decoded() plugin.Estimator {
	decoded, _ := e.decode()
	return decoded
}

func readRun(path string) (run Run, err error) {
	text, err := robustio.ReadFile(path) // Its writer may be replacing it.
	if err != nil {
		return run, err
	}
	err = json.Unmarshal(text, &run)
	err = checkFormat(run.Format, err)
	if errors.Is(err, errNewer) {
		return run, fmt.Errorf("%s: %w", path, err)
	}
	for _, e := range slices.Concat(run.Estimators, run.Plugins) {
		_, errDecode := e.decode()
		err = cmp.Or(err, errDecode)
		if e.Tune != nil && (e.Tune.Label == "" || e.Tune.Trials < 1) {
			err = cmp.Or(err, errors.New("a tuning lacks its label or its trials"))
		}
	}
	for _, stored := range run.StoredCells {
		err = cmp.Or(err, stored.check())
		run.Cells = append(run.Cells, stored.cell())
	}
	if err == nil && run.Sizes != nil && len(run.Sizes) != len(run.Cells) {
		err = errors.New("sizes and cells differ in length")
	}
	if err == nil {
		return run.withPaths(func(file string) string { return system.Resolve(filepath.Dir(path), file) }), nil
	}
	line := 1
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line += bytes.Count(text[:syntax.Offset], []byte("\n"))
	}
	return run, fmt.Errorf("%s:%d: damaged run file: %w; deleting the file loses no records", path, line, err)
}

// withPaths returns a copy in which the path of each plugin and data file is converted.
func (run Run) withPaths(convert func(path string) string) Run {
	run.Estimators = slices.Clone(run.Estimators)
	run.Plugins = slices.Clone(run.Plugins)
	for _, plugins := range [][]RunEstimator{run.Estimators, run.Plugins} {
		for i, e := range plugins {
			if e.File != "" {
				plugins[i].File = convert(e.File)
			}
		}
	}
	run.Files = maps.Clone(run.Files)
	for name, reading := range run.Files {
		if reading != nil {
			run.Files[name] = maps.Clone(reading)
			run.Files[name]["file"] = convert(reading["file"])
		}
	}
	return run
}
