package uses

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/unshuffle/unshuffle/internal/system"
)

// LogName is the log's name in a plugin's private folder.
//
// An entry is three words with spaces between, and ends in a zero byte:
//
//	read TIME PATH        TIME is when the file was last modified, in seconds, or "-" if it is absent
//	passed TIME PATH      it was named to another program, which may read it or write it
//	wrote - PATH
//	package VERSION NAME
const LogName = "uses.log"

const (
	// clockSlack covers a file system's clock, which lags by up to a tick of the kernel.
	clockSlack = 0.02
	// timeRounding is what a driver's decimal digits lose of a file's time.
	timeRounding = 1e-4
)

// ChangedError means that a script's answers come from two versions of a file.
type ChangedError struct{ Path string }

func (e *ChangedError) Error() string { return e.Path + " has changed" }

// Log follows one process of a script.
type Log struct {
	// All is what the process has used so far, any of which may shape its next answer.
	All Set

	script, folder, private string
	file                    *os.File
	unfinished              []byte
	written                 map[string]bool
	hashedAt                map[string]float64 // each file's time when it was hashed
}

// NewLog creates an empty log in the private folder.
func NewLog(script, private string) (*Log, error) {
	file, err := os.Create(filepath.Join(private, LogName))
	if err != nil {
		return nil, err
	}
	log := &Log{
		script: script, folder: Folder(script), private: private, file: file,
		written: map[string]bool{}, hashedAt: map[string]float64{},
	}
	log.All.Add(Set{})
	return log, nil
}

// Close releases the file.
func (l *Log) Close() { _ = l.file.Close() }

// opening is a file that the script opened to read.
type opening struct {
	path     string
	modified float64 // NaN if it was absent
	passed   bool
}

// Read adds to All what the script opened in the call that began at start.
func (l *Log) Read(start time.Time) error {
	openings, err := l.parse()
	if err != nil {
		return err
	}
	hashed := map[string]bool{}
	for _, o := range openings {
		name := relative(l.script, l.folder, o.path)
		if hashed[name] || l.ignores(o.path, name) {
			continue
		}
		hash, err := l.hash(o, name, start)
		if err != nil {
			return err
		}
		if hash != "" {
			hashed[name] = true
			l.All.Files[name] = hash
		}
	}
	return nil
}

func (l *Log) parse() (openings []opening, err error) {
	text, err := io.ReadAll(l.file)
	if err != nil {
		return nil, fmt.Errorf("cannot follow the files that the script uses: %w", err)
	}
	// A child process may be in the middle of an entry.
	text = append(l.unfinished, text...)
	end := bytes.LastIndexByte(text, 0) + 1
	l.unfinished = text[end:]
	for entry := range strings.SplitSeq(string(text[:end]), "\x00") {
		verb, rest, _ := strings.Cut(entry, " ")
		value, name, _ := strings.Cut(rest, " ")
		switch verb {
		case "read", "passed":
			modified, err := strconv.ParseFloat(value, 64)
			if err != nil {
				modified = math.NaN()
			}
			openings = append(openings, opening{filepath.Clean(name), modified, verb == "passed"})
		case "wrote":
			l.written[filepath.Clean(name)] = true
		case "package":
			l.All.Packages[name] = value
		}
	}
	return openings, nil
}

func (l *Log) ignores(path, name string) bool {
	within := func(folder string) bool { return system.IsWithin(folder, path) }
	if l.written[path] || within(l.private) || name == filepath.Base(l.script) {
		return true
	}
	// A project may itself be installed in a system folder.
	besideScript := filepath.IsLocal(name) && l.folder != "/"
	return slices.ContainsFunc(system.Folders, within) && !besideScript
}

// hash returns "" for a file that is no input: one that the call itself made, perhaps through
// another program, or that is no ordinary file.
func (l *Log) hash(o opening, name string, start time.Time) (string, error) {
	known := l.All.Files[name]
	if known != "" && l.hashedAt[name] == o.modified {
		return known, nil
	}
	stat, err := os.Stat(o.path)
	if math.IsNaN(o.modified) && known == "" {
		if errors.Is(err, os.ErrNotExist) {
			return Absent, nil
		}
		return "", nil
	}
	if known == "" {
		madeInCall := o.modified > seconds(start)-clockSlack && o.modified < seconds(time.Now())+clockSlack
		if err != nil || !stat.Mode().IsRegular() || madeInCall && !isCode(name) {
			return "", nil //nolint:nilerr // A file that has gone was a temporary one.
		}
		changed := math.Abs(seconds(stat.ModTime())-o.modified) > timeRounding
		if changed && o.passed {
			l.written[o.path] = true
			return "", nil
		}
		if changed {
			return "", &ChangedError{name}
		}
	}
	hash, err := hashOrAbsent(o.path)
	if err == nil && known != "" && hash != known {
		return "", &ChangedError{name}
	}
	l.hashedAt[name] = o.modified
	return hash, err
}

func seconds(t time.Time) float64 { return float64(t.UnixNano()) / 1e9 }
