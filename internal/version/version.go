// Package version names the commit that this program was built from. Start at [String].
package version

import (
	"cmp"
	_ "embed"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"time"
)

// Unknown is the version of a program whose source was in no checkout, or has changed since.
const Unknown = "unknown-commit"

// digits is how much of a commit's hash Go itself shows.
const digits = 12

// stamped is set by the builds of the Python and R packages.
var stamped string

// archived has the commit in a copy that git archive made, and otherwise a placeholder.
//
//go:embed archived.txt
var archived string

// String is the commit, with "+dirty" if files had been edited, or a module version that Go derived from it.
func String() string {
	if known := cmp.Or(stamped, fromArchive(archived), fromBuild()); known != "" {
		return known
	}
	// Go records no commit under go run, in a worktree, or with -buildvcs=false.
	_, source, _, _ := runtime.Caller(0)
	program, _ := os.Executable()
	return cmp.Or(fromCheckout(filepath.Join(source, "../../.."), builtAt(program)), Unknown)
}

func fromArchive(text string) string {
	if strings.HasPrefix(text, "$") {
		return ""
	}
	return text[:digits]
}

func fromBuild() string {
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version
	}
	return ""
}

// builtAt is when the program was last known to match its source.
func builtAt(program string) time.Time {
	// These are the folders in which go run builds a program and caches it. It has just checked the source.
	if folder := filepath.Base(filepath.Dir(program)); folder == "exe" || strings.HasSuffix(folder, "-d") {
		return time.Now()
	}
	info, err := os.Stat(program)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// fromCheckout returns "" if the folder is no checkout, or if the program's source has changed since the build.
func fromCheckout(folder string, built time.Time) string {
	// Without this, git would answer for any checkout above the folder.
	if _, err := os.Stat(filepath.Join(folder, ".git")); err != nil || !filepath.IsAbs(folder) {
		return ""
	}
	git := func(args ...string) string {
		command := exec.Command("git", append([]string{"-C", folder, "--no-optional-locks"}, args...)...)
		printed, _ := command.Output() // A failure prints nothing.
		return string(printed)
	}
	commit := git("rev-parse", "--verify", "--quiet", "HEAD")
	if commit == "" {
		return ""
	}
	sources := git("ls-files", "-z", "go.mod", "benchmarks/suite", "cmd", "framework", "internal", "plugins")
	for name := range strings.SplitSeq(strings.TrimSuffix(sources, "\x00"), "\x00") {
		if info, err := os.Stat(filepath.Join(folder, name)); err == nil && info.ModTime().After(built) {
			return ""
		}
	}
	if git("status", "--porcelain", "--untracked-files=no") != "" {
		return commit[:digits] + "+dirty"
	}
	return commit[:digits]
}
