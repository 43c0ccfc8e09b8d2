// Package atomicfile writes a file so that a reader, a crash or a full disk finds either
// all of its new content or all of its old. Its one function is [Write].
package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/robustio"
)

// maxLinks ends a loop of symbolic links.
const maxLinks = 40

// Write replaces the file, keeping its permissions and any link that leads to it. A device
// or a pipe cannot be replaced, so it is written in place.
func Write(path string, content []byte) error {
	err := write(path, content)
	if err == nil {
		return nil
	}
	// The name of the temporary file would only confuse.
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

func write(path string, content []byte) error {
	target := followLinks(path)
	old, err := os.Stat(target)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if isDescriptor(target) || old != nil && !old.Mode().IsRegular() {
		return writeInPlace(path, content)
	}
	if old != nil {
		// Renaming would get round the protection of a read-only file.
		if err := writeInPlace(target, nil); err != nil {
			return err
		}
	}
	folder, _ := filepath.Split(target)
	draft := folder + "." + rand.Text() + ".tmp"
	defer os.Remove(draft)
	if err := writeDraft(draft, content, old); err != nil {
		return err
	}
	// Windows refuses for as long as a reader or a virus scanner has either file open.
	return robustio.Rename(draft, target)
}

// followLinks also follows a link to a file that does not exist yet.
func followLinks(path string) string {
	for range maxLinks {
		target, err := os.Readlink(path)
		if err != nil || isDescriptor(path) {
			break
		}
		if !filepath.IsAbs(target) {
			folder, _ := filepath.Split(path)
			target = folder + target
		}
		path = target
	}
	return path
}

// isDescriptor recognises a name such as /dev/stdout, whose file someone else holds open.
func isDescriptor(path string) bool {
	return strings.HasPrefix(path, "/dev/fd/") ||
		strings.HasPrefix(path, "/dev/std") ||
		strings.HasPrefix(path, "/proc/")
}

func writeInPlace(path string, content []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}

func writeDraft(path string, content []byte, old fs.FileInfo) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if old != nil {
		_ = file.Chmod(old.Mode().Perm()) // Some file systems have no permissions.
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Sync(), file.Close())
}
