package store

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/unshuffle/unshuffle/internal/atomicfile"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/system"
)

const (
	// syncInterval bounds what a power cut can lose. A killed process loses nothing.
	syncInterval = 5 * time.Second
	// checkInterval bounds the work that goes into a folder that has been deleted.
	checkInterval = 200 * time.Millisecond
)

// Writer appends to a file that no other writer touches, so it needs no lock.
// It is safe for concurrent use.
type Writer struct {
	mu              sync.Mutex
	dir             string
	run             Run
	file            *os.File
	synced, checked time.Time
	wrote           bool
	err             error
	// estimates is nil until an answer is kept.
	estimates *os.File
	keptBytes int64
}

// ID is the run's.
func (w *Writer) ID() string { return w.run.ID }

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
	// Paths start from the results folder, so that a project can move.
	run = run.withPaths(func(path string) string { return system.Relative(dir, path) })
	run.Format = PlainFormat
	run.StoredCells = make([]Cell, len(run.Cells))
	for i, cell := range run.Cells {
		run.StoredCells[i] = NewCell(cell)
		run.Format = max(run.Format, run.StoredCells[i].format())
	}
	run.ID = time.Now().UTC().Format("20060102T150405.000000Z-") + rand.Text()[:6]
	w := &Writer{dir: dir, run: run, synced: time.Now()}
	if err := w.writeRun(); err != nil {
		return nil, err
	}
	recordsPath := filepath.Join(dir, run.ID+recordsSuffix)
	w.file, err = os.OpenFile(recordsPath, os.O_WRONLY|os.O_CREATE|os.O_EXCL|os.O_APPEND, 0o666)
	return w, err
}

func (w *Writer) writeRun() error {
	text, err := json.MarshalIndent(w.run, "", " ")
	if err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(w.dir, w.run.ID+runSuffix), append(text, '\n'))
}

// SetUses replaces what the run's scripts have used. Call it before appending a record that
// depends on something new.
func (w *Writer) SetUses(used []Uses) error {
	return w.attempt(func() error {
		w.run.Uses = used
		return w.writeRun()
	})
}

// Append writes one record.
func (w *Writer) Append(source record.Source, e plugin.Estimator, o record.Outcome) error {
	line := NewLine(source, e, o)
	line.Run = w.run.ID
	return w.attempt(func() error {
		text, err := line.sealed()
		if err != nil {
			return err
		}
		w.wrote = true
		if _, err := w.file.Write(text); err != nil || time.Since(w.synced) < syncInterval {
			return err
		}
		w.synced = time.Now()
		return w.file.Sync()
	})
}

// attempt writes nothing after an error, so that only a file's last line can be cut short.
func (w *Writer) attempt(write func() error) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.err == nil && time.Since(w.checked) > checkInterval {
		w.err = w.checkPresent()
	}
	if w.err != nil {
		return w.err
	}
	if err := write(); err != nil {
		w.err = w.checkPresent()
		if w.err == nil {
			w.err = fmt.Errorf("cannot store results: %w; "+
				"earlier records are safe, and running again continues from them", err)
		}
	}
	return w.err
}

// checkPresent is needed because writing to a deleted file succeeds.
func (w *Writer) checkPresent() error {
	w.checked = time.Now()
	open, errOpen := w.file.Stat()
	named, errNamed := os.Stat(w.file.Name())
	if errOpen != nil || errNamed != nil || !os.SameFile(open, named) {
		return fmt.Errorf("cannot store results: %s was deleted or moved during the run; run again", w.file.Name())
	}
	return nil
}

// Close flushes the files, and removes that of the records if there was nothing to write.
func (w *Writer) Close() (err error) {
	if w.err == nil {
		err = w.checkPresent()
	}
	if w.estimates != nil {
		err = errors.Join(err, w.estimates.Sync(), w.estimates.Close())
	}
	if w.wrote {
		return errors.Join(err, w.file.Sync(), w.file.Close())
	}
	err = errors.Join(err, w.file.Close())
	_ = os.Remove(w.file.Name()) // An empty file does no harm.
	return err
}

// Withdraw removes a closed run that has no records, and so takes back whatever it set aside.
func (w *Writer) Withdraw() error { return os.Remove(filepath.Join(w.dir, w.run.ID+runSuffix)) }
