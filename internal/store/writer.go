package store

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/unshuffle/unshuffle/internal/record"
)

// syncInterval bounds what a power cut can lose. A killed process loses nothing.
const syncInterval = 5 * time.Second

// Writer appends to a file that no other writer touches, so it needs no lock.
type Writer struct {
	id     string
	file   *os.File
	synced time.Time
	wrote  bool
	err    error
}

// ID is the run's.
func (w *Writer) ID() string { return w.id }

// Create starts a run in dir, and fills in its ID and format.
func Create(dir string, run Run) (*Writer, error) {
	w, err := create(dir, run)
	if err != nil {
		return nil, fmt.Errorf("cannot store results: %w", err)
	}
	return w, nil
}

func create(dir string, run Run) (*Writer, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	run.Format, run.ID = Format, time.Now().UTC().Format("20060102T150405.000000Z-")+rand.Text()[:6]
	run.Estimators = slices.Clone(run.Estimators)
	for i, e := range run.Estimators {
		if e.File != "" {
			if run.Estimators[i].File, err = filepath.Rel(dir, e.File); err != nil {
				return nil, err
			}
		}
	}
	run.Files = maps.Clone(run.Files)
	for name, reading := range run.Files {
		run.Files[name] = maps.Clone(reading)
		if run.Files[name]["file"], err = filepath.Rel(dir, reading["file"]); err != nil {
			return nil, err
		}
	}
	text, err := json.MarshalIndent(run, "", " ")
	if err != nil {
		return nil, err
	}
	if err := writeWhole(filepath.Join(dir, run.ID+runSuffix), append(text, '\n')); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(filepath.Join(dir, run.ID+recordsSuffix), os.O_WRONLY|os.O_CREATE|os.O_EXCL|os.O_APPEND, 0o666)
	return &Writer{id: run.ID, file: file, synced: time.Now()}, err
}

// writeWhole lets readers see all of the file or none of it.
func writeWhole(path string, content []byte) error {
	file, err := os.Create(path + ".tmp")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(content)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// Append writes one record. After an error it writes no more, so that only a
// file's last line can be cut short.
func (w *Writer) Append(source record.Source, e record.Estimator, o record.Outcome) error {
	if w.err != nil {
		return w.err
	}
	line := NewLine(source, e, o)
	line.Run, w.wrote = w.id, true
	err := json.NewEncoder(w.file).Encode(line)
	if err == nil && time.Since(w.synced) > syncInterval {
		err, w.synced = w.file.Sync(), time.Now()
	}
	if err != nil {
		w.err = fmt.Errorf("cannot store results: %w; earlier records are safe, and running again continues from them", err)
	}
	return w.err
}

// Close flushes the file, or removes it if there was nothing to write.
func (w *Writer) Close() error {
	if !w.wrote {
		return errors.Join(w.file.Close(), os.Remove(w.file.Name()))
	}
	return errors.Join(w.file.Sync(), w.file.Close())
}
