//go:build linux

package platforms

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/shirou/gopsutil/v4/process"
	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/testkit"
)

// prefix is Wine's whole Windows. It is "" until a test needs it.
var prefix string

func TestMain(m *testing.M) {
	m.Run()
	if prefix != "" {
		_ = exec.Command("wineserver", "--kill").Run()
		_ = exec.Command("wineserver", "--wait").Run()
		_ = os.RemoveAll(prefix)
	}
	testkit.Cleanup()
}

// Go asks for a function that Wine 8 has only under its older name.
const randomShim = "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng=advapi32.SystemFunction036\n"

// programs is where the Windows builds are, as Windows spells it.
const programs = `C:\my programs`

// boot starts Wine's services with no output of ours, which they would hold open, and builds the programs.
var boot = sync.OnceValue(func() (err error) {
	if prefix, err = os.MkdirTemp("", "unshuffle-wine"); err != nil {
		return err
	}
	for name, value := range map[string]string{
		"WINEPREFIX": prefix, "WINEDEBUG": "-all", "LC_ALL": "C.UTF-8",
		// Wine would fetch or show the first four. NumPy needs the C library that comes with Python.
		"WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=;ucrtbase=n,b",
	} {
		_ = os.Setenv(name, value) // The names are valid.
	}
	definition := filepath.Join(prefix, "shim.def")
	if err := os.WriteFile(definition, []byte(randomShim), 0o666); err != nil {
		return err
	}
	shim := onDisk(`C:\windows\system32\bcryptprimitives.dll`)
	for _, command := range [][]string{
		{"wineserver", "--persistent=60"},
		{"wine", "winecfg", "-v", "win10"},
		{"x86_64-w64-mingw32-ld", "--shared", "--entry=0", "-o", shim, definition},
	} {
		if err := exec.Command(command[0], command[1:]...).Run(); err != nil {
			return fmt.Errorf("%v: %w", command, err)
		}
	}
	build := goForWindows("build", "-o", onDisk(programs)+"/",
		"./"+testkit.Compare, "./"+testkit.Faulty, "./"+testkit.OneStep)
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	return nil
})

var checkout, _ = filepath.Abs("..")

// goForWindows has a release's flags, and so shares its compiled packages.
func goForWindows(verb string, args ...string) *exec.Cmd {
	cmd := exec.Command("go", append([]string{verb, "-trimpath", "-ldflags=-s"}, args...)...)
	cmd.Dir = checkout
	cmd.Env = append(os.Environ(), "GOOS=windows", "GOARCH=amd64", "CGO_ENABLED=0")
	return cmd
}

// needWine moves the test to a new folder on drive C, and returns that as Windows spells it.
func needWine(t *testing.T) string {
	t.Helper()
	testkit.Long(t)
	testkit.Need(t, "Wine", "wine", "--version")
	testkit.Need(t, "MinGW's linker", "x86_64-w64-mingw32-ld", "--version")
	require.NoError(t, boot())
	testkit.Build(t, testkit.Compare) // Go builds only within the module.
	folder := `C:\Zoë's work\` + t.Name()
	require.NoError(t, os.MkdirAll(onDisk(folder), 0o777))
	t.Chdir(onDisk(folder))
	return folder
}

// needPython returns a Windows Python with NumPy, pandas and cloudpickle, and puts it on Wine's PATH as conda does.
func needPython(t *testing.T) string {
	t.Helper()
	folder := os.Getenv("UNSHUFFLE_WINDOWS_PYTHON")
	if folder == "" {
		testkit.Skip(t, "needs the folder of a Windows Python in UNSHUFFLE_WINDOWS_PYTHON")
	}
	t.Setenv("WINEPATH", onDriveZ(folder)+";"+onDriveZ(folder+"/Library/bin"))
	return filepath.Join(folder, "python.exe")
}

// onDisk is where a path on drive C is.
func onDisk(path string) string {
	return filepath.Join(prefix, "drive_c", strings.ReplaceAll(strings.TrimPrefix(path, "C:"), `\`, "/"))
}

// onDriveZ is how Windows reaches any other file.
func onDriveZ(path string) string { return "Z:" + strings.ReplaceAll(path, "/", `\`) }

func startOnWindows(t *testing.T, args ...string) *testkit.Process {
	t.Helper()
	return testkit.Start(t, "wine", append([]string{programs + `\compare.exe`}, args...)...)
}

func onWindows(t *testing.T, args ...string) testkit.Result {
	t.Helper()
	return startOnWindows(t, args...).Result()
}

func onLinux(t *testing.T, args ...string) testkit.Result {
	t.Helper()
	return testkit.Start(t, testkit.Build(t, testkit.Compare), args...).Result()
}

// accuracy is the CSV of a study without its times.
func accuracy(t *testing.T, result testkit.Result) (rows [][]string) {
	t.Helper()
	for _, row := range result.Rows(t) {
		require.Equal(t, "0", row["failed"], result.Stderr)
		if row["metric"] != "seconds" && row["metric"] != "time_ratio" {
			rows = append(rows, []string{row["snr"], row["metric"], row["trials"], row["estimate"], row["low"], row["high"]})
		}
	}
	return rows
}

// running lists the processes of our Wine whose names begin with one of these.
func running(names ...string) (found []*process.Process) {
	all, _ := process.Processes()
	for _, p := range all {
		name, _ := p.Name()
		environment, _ := p.Environ() // A process that has ended has none.
		named := slices.ContainsFunc(names, func(start string) bool { return strings.HasPrefix(name, start) })
		if named && slices.Contains(environment, "WINEPREFIX="+prefix) {
			found = append(found, p)
		}
	}
	return found
}

func requireNoOrphan(t *testing.T) {
	t.Helper()
	testkit.Await(t, "a process was left behind", func() bool {
		return running("compare.exe", "faulty.exe", "python.exe") == nil
	})
}
