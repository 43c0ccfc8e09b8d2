// Package uses follows what a script's answers depend on, besides the script itself.
//
// A driver writes each file that the script opens to a log. A [Log] turns that into a
// [Set] of hashes, which is stored with the results and verified before they are reused. Start at [Log.Read].
package uses

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/unshuffle/unshuffle/internal/system"
)

// Absent is the hash of a file that a script looked for and did not find.
const Absent = "absent"

// Set is some files and installed packages. The zero value is empty.
type Set struct {
	// Files has each file's hash, by its path from the script's folder.
	Files map[string]string `json:"files,omitempty"`
	// Packages has each package's version, by its name.
	Packages map[string]string `json:"packages,omitempty"`
}

// Size grows whenever the set does.
func (s Set) Size() int { return len(s.Files) + len(s.Packages) }

// Add takes in another set, whose entries win.
func (s *Set) Add(other Set) {
	if s.Files == nil {
		s.Files = map[string]string{}
	}
	if s.Packages == nil {
		s.Packages = map[string]string{}
	}
	maps.Copy(s.Files, other.Files)
	maps.Copy(s.Packages, other.Packages)
}

// Paths lists the files in order.
func (s Set) Paths() []string { return slices.Sorted(maps.Keys(s.Files)) }

// Conflict names a file that the two sets saw with different contents, or returns "".
func (s Set) Conflict(other Set) string {
	for _, path := range other.Paths() {
		if hash, ok := s.Files[path]; ok && hash != other.Files[path] {
			return path
		}
	}
	return ""
}

// Changed names a file that the script would now find with other contents, or returns "".
func (s Set) Changed(script string) (string, error) {
	folder := Folder(script)
	for _, path := range s.Paths() {
		hash, err := hashOrAbsent(system.Resolve(folder, path))
		if err != nil {
			return "", err
		}
		if hash != s.Files[path] {
			return path, nil
		}
	}
	return "", nil
}

// Code lists the files that are code.
func (s Set) Code() []string {
	return slices.DeleteFunc(s.Paths(), func(path string) bool { return !isCode(path) || s.Files[path] == Absent })
}

// CodeDigest is a short name for the contents of those, or "" if there are none.
func (s Set) CodeDigest() string {
	var hashes []byte
	for _, path := range s.Code() {
		hashes = append(hashes, s.Files[path]...)
	}
	if hashes == nil {
		return ""
	}
	sum := sha256.Sum256(hashes)
	return fmt.Sprintf("%x", sum[:4])
}

func isCode(path string) bool {
	extensions := []string{".py", ".pyc", ".so", ".dylib", ".pyd", ".dll", ".R", ".r", ".m", ".mex", ".oct"}
	return slices.Contains(extensions, filepath.Ext(path))
}

// Folder is where a script's paths start from.
func Folder(script string) string {
	folder := filepath.Dir(script)
	if resolved, err := filepath.EvalSymlinks(folder); err == nil {
		return resolved
	}
	return folder
}

// Relative spells an absolute path as a Set of this script does.
func Relative(script, path string) string { return relative(script, Folder(script), path) }

func relative(script, folder, path string) string {
	// The folder as the user wrote it may lead through a link.
	if system.IsWithin(filepath.Dir(script), path) {
		folder = filepath.Dir(script)
	}
	return system.Relative(folder, path)
}

// hashOrAbsent treats a file that the script could not read either as absent.
func hashOrAbsent(path string) (string, error) {
	stat, err := os.Stat(path)
	if err != nil || !stat.Mode().IsRegular() {
		return Absent, nil //nolint:nilerr // There is no file to read.
	}
	sum, err := HashFile(path)
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, fs.ErrNotExist) {
		return Absent, nil
	}
	if err != nil {
		return "", fmt.Errorf("cannot hash a file that the script uses: %w", err)
	}
	return fmt.Sprintf("%x", sum[:8]), nil
}
