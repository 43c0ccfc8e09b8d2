package app

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/unshuffle/unshuffle/internal/atomicfile"
)

// checkOutput refuses, before any work, a flag's file that could not be written or
// that is one of the inputs. An empty path asks for no file.
func checkOutput(flag, path string, inputs ...string) error {
	if path == "" {
		return nil
	}
	if stat, err := os.Stat(filepath.Dir(path)); err != nil || !stat.IsDir() {
		return fmt.Errorf("%s %s: there is no folder %s", flag, path, filepath.Dir(path))
	}
	if stat, err := os.Stat(path); err == nil && stat.IsDir() {
		return fmt.Errorf("%s %s: that is a folder; name a file", flag, path)
	}
	for _, input := range inputs {
		if sameFile(path, input) {
			return fmt.Errorf("%s %s: that would overwrite an input; name another file", flag, path)
		}
	}
	return nil
}

func sameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

// writeOutput replaces the file only by a complete one.
func writeOutput(path string, write func(io.Writer) error) error {
	if path == "" {
		return nil
	}
	var content bytes.Buffer
	if err := write(&content); err != nil {
		return err
	}
	return atomicfile.Write(path, content.Bytes())
}
