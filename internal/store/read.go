package store

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unique"

	"github.com/segmentio/encoding/json"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/record"
)

const (
	maxLineBytes = 16 << 20
	// outputBudget bounds the plugin output held in memory; the files keep it all.
	outputBudget = 32 << 20
)

// Results is the content of some folders.
type Results struct {
	Records record.Set
	// Runs are oldest first.
	Runs []Run

	versions    map[plugin.Identity]*Version
	estimators  map[estimatorText]*Version
	details     map[string]*plugin.Detail
	outputBytes int
	codes       map[CodeID]*Code
	cells       map[Fields]data.Cell
	runs        map[string]*Run
	renamed     map[string]string
	// searched has the number of trials up to the last that a threshold search fitted.
	searched map[record.Key]int
	// tunedOrder has the tuned estimators' places in reports, by label. They are counted with the versions' places.
	tunedOrder map[string]int
	places     int
	// generators has those plugins by tag, and scorers has the metric plugins by ID.
	generators, scorers map[string]*Version
}

// unknownRun stands for one whose run file is gone.
var unknownRun Run

type estimatorText struct{ name, params, fingerprint string }

// Read opens results folders, and changes nothing in them. A last line that was
// cut short is passed over; any other damage is an error with its file and line.
// It finds the records of the given data files, if any, under their former names too.
func Read(files data.Files, dirs ...string) (*Results, error) {
	r := &Results{
		versions: map[plugin.Identity]*Version{}, estimators: map[estimatorText]*Version{},
		details: map[string]*plugin.Detail{}, codes: map[CodeID]*Code{}, runs: map[string]*Run{},
		renamed: map[string]string{}, searched: map[record.Key]int{}, cells: map[Fields]data.Cell{},
		generators: map[string]*Version{}, scorers: map[string]*Version{}, tunedOrder: map[string]int{},
	}
	runFiles, recordFiles, err := listFiles(dirs...)
	if err != nil {
		return nil, err
	}
	for _, path := range runFiles {
		run, err := readRun(path)
		if err != nil {
			return nil, err
		}
		r.Runs = append(r.Runs, run)
	}
	slices.SortFunc(r.Runs, func(a, b Run) int { return cmp.Compare(a.ID, b.ID) })
	for _, run := range r.Runs {
		maps.Copy(r.renamed, run.Renamed)
	}
	maps.Copy(r.renamed, FormerNames(files))
	delete(r.renamed, "") // A synthetic cell has no file to rename.
	for i := range r.Runs {
		run := &r.Runs[i]
		r.runs[run.ID] = run
		if err := r.addRun(run); err != nil {
			return nil, err
		}
	}
	// Oldest first, so that the order of the folders does not decide between duplicates.
	slices.SortStableFunc(recordFiles, func(a, b string) int { return cmp.Compare(filepath.Base(a), filepath.Base(b)) })
	for _, path := range recordFiles {
		if err := r.readRecords(path); err != nil {
			return nil, err
		}
	}
	return r, nil
}

func listFiles(dirs ...string) (runFiles, recordFiles []string, _ error) {
	for _, dir := range dirs {
		entries, err := os.ReadDir(dir)
		if err != nil {
			return nil, nil, fmt.Errorf("not a results folder: %w", err)
		}
		for _, entry := range entries {
			switch name := entry.Name(); {
			case strings.HasPrefix(name, "."): // such as the ._ twins that macOS leaves
			case strings.HasSuffix(name, recordsSuffix):
				recordFiles = append(recordFiles, filepath.Join(dir, name))
			case strings.HasSuffix(name, runSuffix):
				runFiles = append(runFiles, filepath.Join(dir, name))
			}
		}
	}
	return runFiles, recordFiles, nil
}

func (r *Results) readRecords(path string) error {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) && !isLink(path) {
		return nil // a writer that had nothing to write has just ended
	}
	if err != nil {
		return err
	}
	defer file.Close()
	lines := bufio.NewScanner(file)
	lines.Buffer(make([]byte, 64<<10), maxLineBytes)
	unfinished := false
	lines.Split(func(rest []byte, atEOF bool) (int, []byte, error) {
		unfinished = atEOF && bytes.IndexByte(rest, '\n') < 0
		return bufio.ScanLines(rest, atEOF)
	})
	number := 1
	for ; lines.Scan(); number++ {
		text := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\uFEFF")))
		if len(text) == 0 || unfinished && wasCutShort(text) {
			continue
		}
		if err := r.addLine(text); errors.Is(err, errNewer) {
			return fmt.Errorf("%s:%d: %w", path, number, err)
		} else if err != nil {
			return fmt.Errorf("%s:%d: damaged record: %.200s; "+
				"delete that line, and the next run will redo its trial", path, number, err.Error())
		}
	}
	if err := lines.Err(); err != nil {
		return fmt.Errorf("%s:%d: %w", path, number, err)
	}
	return nil
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

// wasCutShort recognises the start of one record, or the zeros that a power cut leaves.
func wasCutShort(text []byte) bool {
	text = bytes.TrimRight(text, "\x00")
	return len(text) == 0 || text[0] == '{' && !json.Valid(text) && !bytes.ContainsAny(text, "\r\x00")
}

func (r *Results) addLine(text []byte) error {
	var line Line
	err := json.Unmarshal(text, &line)
	if err := checkFormat(line.Format, err); err != nil {
		return err
	}
	outcome, err := line.outcome()
	if err := cmp.Or(err, line.check(), line.verify(text)); err != nil {
		return err
	}
	run := cmp.Or(r.runs[line.Run], &unknownRun)
	version, err := r.version(run.keptApart(line.Estimator), line.Run)
	if err != nil {
		return err
	}
	r.noteWriter(version, run)
	cell := r.present(r.cell(line.Cell), run)
	if err := line.addNamedValues(&outcome.Values, run); err != nil {
		return err
	}
	outcome.Machine = unique.Make(line.Machine)
	if outcome.Status != record.OK || line.Warnings != nil || line.Method != "" {
		outcome.Detail = r.share(line.Detail)
	}
	source := record.Source{Generator: line.Generator, Seed: *line.Seed, Cell: cell}
	key := record.Key{Source: source, Identity: version.Identity}
	r.Records.Add(key, outcome)
	if run.Adaptive && !run.listed[cell] { // Only a threshold search comes to a cell by itself.
		r.searched[key] = max(r.searched[key], outcome.Trial+1)
	}
	return nil
}

// cell decodes each plain cell once, since a million lines may repeat it.
func (r *Results) cell(stored Cell) data.Cell {
	if stored.Axes != nil {
		return stored.cell()
	}
	cell, ok := r.cells[stored.Fields]
	if !ok {
		cell = stored.cell()
		r.cells[stored.Fields] = cell
	}
	return cell
}

// present is a run's cell, with the names that its data file and its generator now have.
func (r *Results) present(cell data.Cell, run *Run) data.Cell {
	cell = cell.With(data.FileAxis, cmp.Or(r.renamed[cell.File()], cell.File()))
	return cell.With(data.GeneratorAxis, run.retagged(cell.Generator()))
}

// share keeps one copy of a detail that many records repeat.
func (r *Results) share(detail plugin.Detail) *plugin.Detail {
	if r.outputBytes > outputBudget {
		detail.Stderr = ""
	}
	texts := []string{detail.Cause, detail.Message, detail.Stderr, detail.Method}
	id := strings.Join(append(texts, detail.Warnings...), "\x00")
	if r.details[id] == nil {
		r.details[id] = &detail
		r.outputBytes += len(detail.Stderr)
	}
	return r.details[id]
}

// CheckFolder returns an error unless dir holds results.
func CheckFolder(dir string) error {
	runFiles, recordFiles, err := listFiles(dir)
	if err == nil && runFiles == nil && recordFiles == nil {
		return fmt.Errorf("%s holds no results; name a folder that --out wrote", dir)
	}
	return err
}

// IsOwnName reports whether a file is named like those of a results folder. Some file systems ignore case.
func IsOwnName(path string) bool {
	endsIn := func(suffix string) bool { return strings.HasSuffix(strings.ToLower(path), suffix) }
	return endsIn(recordsSuffix) || endsIn(runSuffix) || endsIn(estimatesSuffix)
}

// Inputs lists the plugins and data files that the runs name.
func (r *Results) Inputs() (files []string) {
	for _, run := range r.Runs {
		for _, p := range slices.Concat(run.Estimators, run.Plugins) {
			files = append(files, p.File)
		}
		for _, reading := range run.Files {
			files = append(files, reading["file"])
		}
	}
	return files
}
