package promises

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/testkit"
)

const (
	small   = " --n 40 --p 3 --m 4 --h 8 --snr 100 --trials 6 "
	columns = " --x dose,age,site --y y,z --text site --missing ? --decimal comma --delimiter ; --header 2 "
)

func TestCommandsPrintWhatTheReleasePrinted(t *testing.T) {
	for _, c := range []struct {
		name, line string
		status     int
	}{
		{"default.csv", small + "--format csv", 0},
		{"builtins.csv", "--n 8 --p 2 --m 2 --h 4 --snr 50 --trials 6 --seed 3 --format csv " +
			"--estimators ml,admm:rho=0.1,naive,oracle-map,altmin:iterations=2", 0},
		{"axes.csv", small + "--design t --design-df 4 --noise t --noise-df 7 --b stable-rank --stable-rank 2 " +
			"--block 10 --estimators onestep --workers 2 --threads 2 --timeout 1m --format csv", 0},
		{"precision.json", small + "--rho 0.4 --estimators naive --precision 0.1 --trials 200 --format json", 0},
		{"data.csv", "--data data.csv" + columns + "--h 4 --trials 4 --estimators naive,altmin --format csv", 0},
		{"study.csv", "run study.yaml --format csv", 0},
		{"shard.csv", "run claims.yaml --trials 6 --shard 2/3 --out shard --format csv", 0},
		{"check.json", "check claims.yaml --format json", 1},
		{"threshold.csv", "threshold --vary h --n 30 --p 2 --m 4 --snr 1e4 --trials 20 --target 0.5 " +
			"--estimators altmin,oracle-pi --format csv", 0},
		{"threshold.json", "threshold --vary snr --n 20 --p 2 --m 4 --h 4 --trials 10 --target 0.5 " +
			"--estimators oracle-b --format json", 0},
		{"fit.csv", "fit data.csv" + columns + "--estimators naive,altmin --format csv", 0},
		{"fit.json", "fit data.csv" + columns + "--id id --raw --bootstrap 0 --estimators naive --format json", 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			result := first.newProject(t).run(t, c.line)
			require.Equal(t, c.status, result.Status, result.Stderr)
			fresh.requireSame(t, c.name, first.golden(t, c.name, result.Stdout), result.Stdout)
		})
	}
}

func TestFilesHaveWhatTheReleaseWrote(t *testing.T) {
	for name, line := range map[string]string{
		"curve.csv":         "run study.yaml",
		"Y.csv":             "replay --n 6 --p 2 --m 2 --h 3 --snr 4 --b gaussian --trial 2 --export .",
		"links-written.csv": "fit data.csv" + columns + "--id id --estimators ./mine.py --links links-written.csv",
	} {
		t.Run(name, func(t *testing.T) {
			if strings.Contains(line, ".py") {
				testkit.NeedInterpreter(t, "mine.py")
			}
			p := first.newProject(t)
			result := p.run(t, line)
			require.Zero(t, result.Status, result.Stderr)
			got := p.read(t, name)
			fresh.requireSame(t, name, first.golden(t, name, got), got)
		})
	}
}

func TestScriptsOfTheReleaseAnswerAsTheyDid(t *testing.T) {
	needInterpreters(t, "mine.py", "mine.R")
	first.newProject(t).requireGolden(t, fresh, "scripts.json", "run scripts.yaml --format json")
}

func TestAGoPluginOfAReleaseAnswersAsItDid(t *testing.T) {
	for r, lines := range map[release]map[string]string{
		first: {
			"goplugin.json": "--n 40 --p 3 --m 4 --h 8,40 --snr 100 --trials 8 --estimators ./plugin,./plugin#refit:rounds=1",
		},
		second: {
			"goplugin.json": "--n 40 --p 3 --m 4 --h 8 --tell nothing,blocks --trusted 4 --trials 4 " +
				"--estimators ./plugin --generator ./plugin --metrics ./plugin",
			"goplugin-fit.json": "fit linked.csv --x dose,age --y pressure,pulse --block-by ward --estimators ./plugin",
		},
	} {
		check := func(t *testing.T, plugin string) {
			p := r.newProject(t)
			require.NoError(t, os.Symlink(plugin, filepath.Join(p.dir, "plugin")))
			for name, line := range lines {
				p.requireGolden(t, fresh, name, line+" --format json")
			}
		}
		t.Run(string(r)+" as released", func(t *testing.T) { check(t, r.program(t, "goplugin")) })
		t.Run(string(r)+" built again", func(t *testing.T) {
			// Build knows a program by its last name, which the releases' plugins share.
			plugin := filepath.Join(t.TempDir(), "goplugin")
			built := testkit.Start(t, "go", "build", "-ldflags=-s", "-o", plugin, "./"+r.path("project/goplugin")).Result()
			require.Zero(t, built.Status, built.Stderr)
			check(t, plugin)
		})
	}
}

var (
	flagLine    = regexp.MustCompile(`(?m)^ +(?:-\w, )?(--[\w-]+)( \S+)?  .*$`)
	flagDefault = regexp.MustCompile(`\(default [^)]*\)$`)
)

// flagsOf lists a command's flags, with whether each takes a value, and its default.
func flagsOf(t *testing.T, p project, command string) (flags []string) {
	t.Helper()
	for _, match := range flagLine.FindAllStringSubmatch(p.run(t, command+" --help").Stdout, -1) {
		text := "compare " + command + " " + match[1]
		if match[2] != "" {
			text += " VALUE " + flagDefault.FindString(match[0])
		}
		flags = append(flags, strings.Join(strings.Fields(text), " "))
	}
	return flags
}

func TestEveryReleasedFlagRemainsWithItsDefault(t *testing.T) {
	p := second.newProject(t)
	var flags []string
	for _, command := range []string{
		"", "run", "suite", "report", "replay", "check", "threshold", "table1", "fit", "submit", "list", "plugin new",
		"plugin test",
	} {
		flags = append(flags, flagsOf(t, p, command)...)
	}
	printed := strings.Join(flags, "\n") + "\n"
	want := first.golden(t, "flags.txt", printed) + second.golden(t, "flags.txt", printed)
	// The default intervals are now the sandwich's, since the bootstrap's were wrong on small files and rare levels.
	want = strings.Replace(want, `--bootstrap VALUE (default "100")`, "--bootstrap VALUE", 1)
	// No block size means what 0 does.
	want = strings.ReplaceAll(want, `--block VALUE (default 0)`, "--block VALUE")
	require.Subset(t, flags, strings.Split(strings.TrimSpace(want), "\n"))
}
