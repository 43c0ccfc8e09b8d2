package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/synth"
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
	Cells      []synth.Cell   `json:"cells"`
	// Files says how each data file was read, by its name in the cells. The path, under
	// "file", is relative to the results folder on disk.
	Files map[string]map[string]string `json:"files,omitempty"`
}

// RunEstimator adds where an estimator came from.
type RunEstimator struct {
	Estimator
	// File is "" for a built-in. On disk it is relative to the results folder, so
	// that a project can move; in memory it is absolute.
	File string `json:"file,omitempty"`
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
	for i, e := range run.Estimators {
		if _, decodeErr := e.decode(); err == nil {
			err = decodeErr
		}
		if e.File != "" {
			run.Estimators[i].File = filepath.Join(filepath.Dir(path), e.File)
		}
	}
	for _, reading := range run.Files {
		if reading != nil {
			reading["file"] = filepath.Join(filepath.Dir(path), reading["file"])
		}
	}
	for _, cell := range run.Cells {
		if err == nil {
			err = checkCell(cell)
		}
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
