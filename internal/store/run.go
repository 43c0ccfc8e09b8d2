package store

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/record"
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
	Plugins []RunEstimator `json:"plugins,omitempty"`
	Metrics []RunMetric    `json:"metrics,omitempty"`
	Cells   []data.Cell    `json:"-"`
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
	// listed has the Cells of an adaptive run, unless it searched those too.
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
}

// Decoded cannot fail, since a run is checked as it is read.
func (e RunEstimator) Decoded() plugin.Estimator {
	decoded, _ := e.decode()
	return decoded
}

func readRun(path string) (run Run, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return run, err
	}
	err = json.Unmarshal(text, &run)
	if formatErr := checkFormat(run.Format); errors.Is(formatErr, errNewer) {
		return run, fmt.Errorf("%s: %w", path, formatErr)
	} else if err == nil {
		err = formatErr
	}
	err = cmp.Or(err, locate(run.Estimators, filepath.Dir(path)), locate(run.Plugins, filepath.Dir(path)))
	for _, reading := range run.Files {
		if reading != nil {
			reading["file"] = filepath.Join(filepath.Dir(path), reading["file"])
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
		return run, nil
	}
	line := 1
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line += bytes.Count(text[:syntax.Offset], []byte("\n"))
	}
	return run, fmt.Errorf("%s:%d: damaged run file: %w; deleting the file loses no records", path, line, err)
}

// locate checks a run file's plugins, and makes their paths start from the current folder.
func locate(plugins []RunEstimator, dir string) error {
	for i, e := range plugins {
		if _, err := e.decode(); err != nil {
			return err
		}
		if e.File != "" {
			plugins[i].File = filepath.Join(dir, e.File)
		}
	}
	return nil
}

// rename gives the run's data files their present names, and lists its cells.
func (run *Run) rename(renamed map[string]string) {
	for former, name := range renamed {
		if reading, ok := run.Files[former]; ok {
			delete(run.Files, former)
			run.Files[name] = reading
		}
	}
	run.listed = map[data.Cell]bool{}
	for i, cell := range run.Cells {
		run.Cells[i] = cell.With(data.FileAxis, cmp.Or(renamed[cell.File()], cell.File()))
		if run.Adaptive && run.Vary == "" {
			run.listed[run.Cells[i]] = true
		}
	}
}

// searched reports whether the run came to a cell by itself, as only a threshold search does.
func (run *Run) searched(cell data.Cell) bool { return run.Adaptive && !run.listed[cell] }
