//go:build linux

package platforms

import (
	"crypto/tls"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/testkit"
)

const faulty = programs + `\faulty.exe`

func small(args ...string) []string {
	return append(strings.Fields("--n 60 --p 3 --m 3 --h 10 --snr 100 --trials 4 --format csv"), args...)
}

func TestLongTheReadmesFirstCommandIsAsAccurateOnWindows(t *testing.T) {
	needWine(t)
	readme, err := os.ReadFile(filepath.Join(checkout, "README.md"))
	require.NoError(t, err)
	_, rest, _ := strings.Cut(string(readme), "compare --estimators")
	flags, _, _ := strings.Cut(rest, "\n")
	args := strings.Fields("--format csv --estimators" + flags)
	assert.Equal(t, accuracy(t, onLinux(t, args...)), accuracy(t, onWindows(t, args...)))
}

func TestLongWindowsTimesFitsShorterThanItsClocksTick(t *testing.T) {
	needWine(t)
	onWindows(t, small("--estimators", "naive", "--trials", "50", "--out", "results")...).Rows(t)
	for _, row := range onLinux(t, "report", "results", "--records").Rows(t) {
		assert.Positive(t, testkit.Number(t, row["seconds"]))
		assert.Contains(t, row["cpu"], "Windows")
	}
}

func TestLongAGoPluginIsFoundByAnyPathOfWindows(t *testing.T) {
	needWine(t)
	want := accuracy(t, onLinux(t, small("--estimators", "onestep")...))
	t.Setenv("COMPARE_PLUGIN_PATH", `C:\nowhere;`+programs)
	for _, path := range []string{
		programs + `\onestep.exe`, `c:/my programs/onestep`, `..\..\my programs\onestep.exe#onestep`,
		`\my programs\onestep`, "onestep.exe",
	} {
		assert.Equal(t, want, accuracy(t, onWindows(t, small("--estimators", path)...)), path)
	}

	// The colon of a drive may be in the plugin's path and in a parameter's value.
	onWindows(t, small("--estimators", faulty+`:pids=C:\my programs\pids:needs=b,faulty`)...).Rows(t)
	assert.NotEmpty(t, testkit.Words(onDisk(programs+`\pids`)))
}

func TestLongWindowsRecordsAPluginsFaultsAndEndsItsChildren(t *testing.T) {
	needWine(t)
	for fault, want := range map[string]string{
		"panic": "panic: on purpose", "child-exit": "exit status 7", "child-busy": "no answer within 1s",
	} {
		args := small("--estimators", faulty+":fault="+fault, "--trials", "1", "--timeout", "1s", "--out", fault)
		onWindows(t, args...)
		assert.Contains(t, onLinux(t, "report", fault, "--records").Rows(t)[0]["message"], want)
		requireNoOrphan(t)
	}
}

// startStuck returns a run whose plugin is in an endless fit, and has a child.
func startStuck(t *testing.T) *testkit.Process {
	host := startOnWindows(t, small("--estimators", faulty+":fault=child-busy:pids=pids", "--workers", "1")...)
	testkit.Await(t, "the plugin has a child", func() bool { return len(testkit.Words("pids")) == 2 })
	return host
}

func TestLongAKilledHostLeavesNoOrphanOnWindows(t *testing.T) {
	needWine(t)
	host := startStuck(t)
	require.Len(t, running("faulty.exe"), 2)
	require.NoError(t, host.Process.Kill())
	host.Result()
	requireNoOrphan(t)
}

func TestLongAPluginOnWindowsAcceptsOnlyItsHost(t *testing.T) {
	needWine(t)
	host := startStuck(t)
	addresses := listeningAddresses(t)
	require.NotEmpty(t, addresses)
	for _, address := range addresses {
		require.True(t, strings.HasPrefix(address, "127.0.0.1:"), address)
		stranger, err := tls.Dial("tcp", address, &tls.Config{InsecureSkipVerify: true, NextProtos: []string{"h2"}})
		require.NoError(t, err)
		_, err = stranger.Read(make([]byte, 1))
		assert.ErrorContains(t, err, "certificate required")
		stranger.Close()
	}
	require.NoError(t, host.Process.Kill())
	host.Result()
	requireNoOrphan(t)
}

// listeningAddresses are those of this prefix's Wine, whose server holds every socket.
func listeningAddresses(t *testing.T) (addresses []string) {
	for _, p := range running("wineserver") {
		connections, err := p.Connections()
		require.NoError(t, err)
		for _, c := range connections {
			if c.Status == "LISTEN" {
				addresses = append(addresses, net.JoinHostPort(c.Laddr.IP, fmt.Sprint(c.Laddr.Port)))
			}
		}
	}
	return addresses
}

func storedRecords(folder string) (count int) {
	files, _ := filepath.Glob(filepath.Join(folder, "*.jsonl"))
	for _, file := range files {
		text, _ := os.ReadFile(file)
		count += strings.Count(string(text), "\n")
	}
	return count
}

func TestLongAStoppedRunResumesOnWindows(t *testing.T) {
	needWine(t)
	const trials = 1000
	study := strings.Fields(fmt.Sprint("--estimators onestep --snr 3 --format csv --trials ", trials))
	want := accuracy(t, onLinux(t, study...))
	for name, signal := range map[string]os.Signal{"killed": os.Kill, "interrupted": os.Interrupt} {
		args := append(slices.Clone(study), "--out", name)
		host := startOnWindows(t, args...)
		testkit.Await(t, "some records", func() bool { return storedRecords(name) > 10 })
		require.NoError(t, host.Process.Signal(signal))
		stopped := host.Result()
		requireNoOrphan(t)
		kept := storedRecords(name)
		require.Less(t, kept, trials)
		if signal == os.Interrupt {
			assert.Equal(t, 130, stopped.Status)
			assert.Contains(t, stopped.Stderr, fmt.Sprintf("%d of %d trials are missing", trials-kept, trials))
		}

		resumed := onWindows(t, args...)
		assert.Contains(t, resumed.Stderr, fmt.Sprintf("%d new records", trials-kept))
		assert.Equal(t, want, accuracy(t, resumed))
	}
}

func TestLongWindowsFitsAFileAndDrawsFigures(t *testing.T) {
	folder := needWine(t)
	file := filepath.Join(checkout, "examples/data/survey.csv")
	model := strings.Fields("--x schooling,experience --y log_wage --audit found_right --format csv")
	want := onLinux(t, append([]string{"fit", file}, model...)...)
	got := onWindows(t, append([]string{"fit", onDriveZ(file), "--html", folder + `\new\fit.html`}, model...)...)
	assert.Equal(t, want.Rows(t), got.Rows(t))
	assert.FileExists(t, "new/fit.html")

	onWindows(t, small("--estimators", "onestep", "--snr", "1,10", "--out", "results")...).Rows(t)
	for _, format := range []string{"svg", "png", "pdf"} {
		require.Zero(t, onLinux(t, "report", "results", "--figure", "linux/figure."+format).Status)
		require.Zero(t, onWindows(t, "report", "results", "--figure", `windows\figure.`+format).Status)
		assert.FileExists(t, "windows/figure."+format)
	}
	assert.Equal(t, testkit.Words("linux/figure.svg"), testkit.Words("windows/figure.svg"))
}

func TestLongWindowsSaysWhatItLacks(t *testing.T) {
	needWine(t)
	testkit.Write(t, ".", "mine.m", "")
	for args, want := range map[string]string{
		"submit suite --tasks 2":    "needs Slurm",
		`--estimators .\mine.m`:     "Octave need Linux, macOS or WSL",
		"plugin new mine --lang go": "--checkout PATH",
	} {
		result := onWindows(t, strings.Fields(args)...)
		assert.Equal(t, 2, result.Status)
		assert.Contains(t, result.Stderr, want)
	}
}

func TestLongTheUnitTestsForWindowsPass(t *testing.T) {
	needWine(t)
	output, err := goForWindows("test", "-vet=off", "-exec=wine", "./internal/shell", "./internal/system").CombinedOutput()
	require.NoError(t, err, "%s", output)
}
