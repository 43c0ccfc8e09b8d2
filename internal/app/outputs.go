package app

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/unshuffle/unshuffle/internal/atomicfile"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/store"
)

// CheckOutput refuses, before any work, a flag's file that could not be written, or that is one
// of the inputs or of any stored results. An empty path asks for no file.
func CheckOutput(flag, path string, inputs ...string) error {
	if path == "" {
		return nil
	}
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if stat, err := os.Stat(dir); err == nil && !stat.IsDir() {
			return fmt.Errorf("%s %s: %s is a file, not a folder", flag, path, dir)
		}
	}
	if stat, err := os.Stat(path); err == nil && stat.IsDir() || os.IsPathSeparator(path[len(path)-1]) {
		return fmt.Errorf("%s %s: that is a folder; name a file", flag, path)
	}
	target, _ := filepath.EvalSymlinks(path) // A file that is not there yet has only its own name.
	if store.IsOwnName(path) || store.IsOwnName(target) {
		return fmt.Errorf("%s %s: stored results are kept under such names, and this could overwrite or "+
			"pass for some; name another file", flag, path)
	}
	for _, input := range inputs {
		if SameFile(path, input) {
			return fmt.Errorf("%s %s: that would overwrite an input; name another file", flag, path)
		}
	}
	return nil
}

// SameFile reports whether two paths lead to one file.
func SameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

// WriteOutput replaces the file only by a complete one, and creates any folder that it lacks.
func WriteOutput(path string, write func(io.Writer) error) error {
	if path == "" {
		return nil
	}
	var content bytes.Buffer
	if err := write(&content); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return atomicfile.Write(path, content.Bytes())
}

// FormatOption chooses among some output formats.
func FormatOption(format *setting.Typed[string], allowed []string) setting.Option {
	parse := func(v setting.Value) (string, error) { return v.Text, doc.CheckFormat(v.Text, allowed) }
	help := "`name` of the output format: " + strings.Join(allowed, ", ")
	return setting.Under(setting.OutputGroup, setting.Optional(format, parse, "format", doc.Table, help))[0]
}

// ReadResults is store.Read for folders that must hold results.
func ReadResults(files data.Files, dirs ...string) (*store.Results, error) {
	for _, dir := range dirs {
		if err := store.CheckFolder(dir); err != nil {
			return nil, err
		}
	}
	return store.Read(files, dirs...)
}
