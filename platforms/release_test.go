//go:build linux

package platforms

import (
	"debug/buildinfo"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/testkit"
)

const mainJob = "--estimators onestep,oracle --trials 5 --format csv"

// released returns the one file of the release whose name matches.
func released(t *testing.T, pattern string) string {
	t.Helper()
	testkit.Long(t)
	folder := os.Getenv("UNSHUFFLE_RELEASE")
	if folder == "" {
		testkit.Skip(t, "needs the folder that GoReleaser has filled in UNSHUFFLE_RELEASE")
	}
	files, _ := filepath.Glob(filepath.Join(folder, pattern))
	require.Len(t, files, 1, pattern)
	return files[0]
}

// unpack moves the test to a new folder, which has the archive's content.
func unpack(t *testing.T, archive string) {
	t.Helper()
	command := []string{"tar", "-xf", archive}
	if !strings.HasSuffix(archive, ".tar.gz") {
		command = []string{"python3", "-m", "zipfile", "-e", archive, "."}
	}
	t.Chdir(t.TempDir())
	succeed(t, command...)
}

func succeed(t *testing.T, command ...string) string {
	t.Helper()
	result := testkit.Start(t, command[0], command[1:]...).Result()
	require.Zero(t, result.Status, result.Stdout+result.Stderr)
	return result.Stdout
}

// withoutGo leaves a PATH with only the system's own programs.
func withoutGo(t *testing.T) {
	t.Setenv("PATH", "/usr/bin:/bin")
	if found, err := exec.LookPath("go"); err == nil {
		testkit.Skip(t, "needs a system without "+found)
	}
}

func TestLongAReleaseHasEachSystemsProgramWithItsNoticesAndChecksum(t *testing.T) {
	sums := released(t, "checksums.txt")
	t.Chdir(filepath.Dir(sums))
	verified := succeed(t, "sha256sum", "--check", sums)
	for target, wheel := range map[string]string{
		"linux_amd64": "manylinux*_x86_64", "linux_arm64": "manylinux*_aarch64",
		"darwin_amd64": "macosx*_x86_64", "darwin_arm64": "macosx*_arm64",
		"windows_amd64": "win_amd64", "windows_arm64": "win_arm64",
	} {
		system, processor, _ := strings.Cut(target, "_")
		program := map[bool]string{false: "compare", true: "compare.exe"}[system == "windows"]
		for _, file := range []struct{ pattern, program, notices string }{
			{"unshuffle_" + target + ".*", "unshuffle/" + program, "unshuffle/NOTICES"},
			{"unshuffle-r_" + target + ".*", "unshuffle/inst/bin/" + program, "unshuffle/inst/NOTICES"},
			{"unshuffle-*-" + wheel + ".whl", "unshuffle/bin/" + program, "*.dist-info/licenses/NOTICES"},
		} {
			archive := released(t, file.pattern)
			assert.Contains(t, verified, filepath.Base(archive)+": OK")
			unpack(t, archive)
			info, err := buildinfo.ReadFile(file.program)
			require.NoError(t, err)
			assert.Subset(t, info.Settings, []debug.BuildSetting{{Key: "GOOS", Value: system}, {Key: "GOARCH", Value: processor}})
			notices, _ := filepath.Glob(file.notices)
			require.Len(t, notices, 1)
			named := testkit.Words(notices[0])
			for _, module := range info.Deps {
				assert.Contains(t, named, module.Path)
			}
		}
	}
}

func TestLongAnUnpackedArchiveNeedsNoGoAndNoCheckout(t *testing.T) {
	archive := released(t, "unshuffle_linux_"+runtime.GOARCH+".*")
	t.Chdir(checkout)
	want := accuracy(t, onLinux(t, strings.Fields(mainJob)...))
	commit := succeed(t, "git", "rev-parse", "--short=12", "HEAD")
	unpack(t, archive)
	t.Chdir("unshuffle")
	withoutGo(t)
	assert.Contains(t, succeed(t, "./compare", "--version"), strings.TrimSpace(commit))
	assert.Equal(t, want, accuracy(t, testkit.Start(t, "./compare", strings.Fields(mainJob)...).Result()))
	fit := "./compare fit examples/data/survey.csv --x schooling,experience --y log_wage --audit found_right"
	assert.Contains(t, succeed(t, strings.Fields(fit)...), "the audit found 41 of 200")
}

func TestLongTheArchiveForWindowsRuns(t *testing.T) {
	needWine(t)
	unpack(t, released(t, "unshuffle_windows_amd64.zip"))
	args := strings.Fields(mainJob)
	got := testkit.Start(t, "wine", append([]string{"unshuffle/compare.exe"}, args...)...).Result()
	assert.Equal(t, accuracy(t, onLinux(t, args...)), accuracy(t, got))
}

func TestLongTheRPackageOfAReleaseNeedsNoGo(t *testing.T) {
	ours, forWindows := released(t, "unshuffle-r_linux_"+runtime.GOARCH+".*"), released(t, "unshuffle-r_windows_amd64.*")
	testkit.NeedInterpreter(t, "any.R")
	rscript, _ := exec.LookPath("Rscript")
	withoutGo(t)
	const install = `given <- commandArgs(TRUE); install.packages(given[1], given[2], repos = NULL)`
	const use = `library(unshuffle, lib.loc = given[2]); cat("slope", unshuffle_estimate("naive", 1:2, c(3, 6))$coefficients)`
	assert.Contains(t, succeed(t, rscript, "-e", install, "-e", use, ours, t.TempDir()), "slope 3")

	library := t.TempDir()
	succeed(t, rscript, "-e", install, forWindows, library)
	assert.FileExists(t, filepath.Join(library, "unshuffle/bin/compare.exe"))
}

func TestLongTheWheelWorksOnWindows(t *testing.T) {
	needWine(t)
	python := needPython(t)
	wheel := onDriveZ(released(t, "*-win_amd64.whl"))
	succeed(t, "wine", python, "-m", "pip", "install", "--no-index", "--no-deps", "--target", "packages", wheel)
	t.Setenv("PYTHONPATH", "packages")
	assert.Contains(t, succeed(t, "wine", python, "-m", "unshuffle", "--version"), "Unshuffle")

	session, file := filepath.Join(checkout, "platforms/testdata/session.py"), filepath.Join(checkout, "examples/data/survey.csv")
	succeed(t, "wine", python, onDriveZ(session), onDriveZ(file))
	requireNoOrphan(t)
}
