package bridge

import (
	"cmp"
	"embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/system"
)

// drivers has a folder for each language.
//
//go:embed python/*.py r/*.R octave/*.m octave/private/*.m
var drivers embed.FS

// Language is one in which estimators can be scripts.
type Language struct {
	Name string
	// Setting is the flag and the study key that name the interpreter.
	Setting    string
	Extensions []string

	programs []string
	install  string
	firstRow int
	driver   string // its folder in drivers
	// needsUnix marks a driver that opens its pipes anew for each message, which Windows does not allow.
	needsUnix bool
	// command runs the driver, which has been copied to the plugin's private folder.
	command func(interpreter, folder string) *exec.Cmd
	// adapt, if set, adds the part of the driver that is written in Go.
	adapt func(in *interpreter, folder string) driver
}

// Languages lists them all.
var Languages = []*Language{
	{
		Name: "Python", Setting: "python", Extensions: []string{".py"},
		programs: system.Pythons, install: "Python 3 with NumPy",
		driver: "python", command: pythonCommand,
	},
	{
		Name: "R", Setting: "rscript", Extensions: []string{".R", ".r"},
		programs: []string{"Rscript"}, install: "R", firstRow: 1,
		driver: "r", command: rCommand,
	},
	{
		Name: "Octave", Setting: "octave", Extensions: []string{".m"},
		programs: []string{"octave-cli", "octave"}, install: "GNU Octave", firstRow: 1,
		driver: "octave", command: octaveCommand, adapt: newOctaveDriver, needsUnix: true,
	},
}

func pythonCommand(interpreter, folder string) *exec.Cmd {
	cmd := exec.Command(interpreter, "-u", "-B", filepath.Join(folder, "unshuffle_driver.py"))
	// Otherwise each process would go through a set of texts in an order of its own, and
	// printing a Greek letter would fail on Windows. The user's values win.
	cmd.Env = append([]string{"PYTHONHASHSEED=0", "PYTHONIOENCODING=utf-8:backslashreplace"}, os.Environ()...)
	return cmd
}

// rCommand starts R in the current folder, as by hand, so that it finds the project's .Renviron.
func rCommand(interpreter, folder string) *exec.Cmd {
	// On Windows this passes through cmd, so it has no space and no double quote.
	const start = `sys.source(file.path(Sys.getenv('UNSHUFFLE_FOLDER'),'driver.R'),new.env(parent=baseenv()))`
	cmd := exec.Command(interpreter, "-e", start)
	cmd.Env = append(os.Environ(), "UNSHUFFLE_FOLDER="+folder)
	for name, ours := range map[string]string{
		// The private folder is removed even if R is killed, and R's temporary files with it.
		"TMPDIR": folder,
		// Otherwise R would run an .Rprofile in the current folder, which nobody has named.
		"R_PROFILE_USER": cmp.Or(os.Getenv("R_PROFILE_USER"), "~/.Rprofile"),
	} {
		theirs := os.Getenv(name)
		cmd.Env = append(cmd.Env, name+"="+ours, "UNSHUFFLE_OUR_"+name+"="+ours, "UNSHUFFLE_THEIR_"+name+"="+theirs)
	}
	return cmd
}

// LanguageOf returns nil unless the file is named like a script.
func LanguageOf(path string) *Language {
	for _, l := range Languages {
		if slices.Contains(l.Extensions, filepath.Ext(path)) {
			return l
		}
	}
	return nil
}

// Variable is the environment variable that names the interpreter.
func (l *Language) Variable() string { return "COMPARE_" + strings.ToUpper(l.Setting) }

// Interpreter returns the absolute path of the one that is named, or else of the
// active virtual environment's, or else of the one on PATH.
func (l *Language) Interpreter(named string) (string, error) {
	if l.needsUnix && !system.IsUnix {
		return "", fmt.Errorf("estimators in %s need Linux, macOS or WSL", l.Name)
	}
	named = cmp.Or(named, os.Getenv(l.Variable()))
	candidates := l.programs
	if named != "" {
		candidates = []string{named}
	} else if venv := os.Getenv("VIRTUAL_ENV"); l.Setting == "python" && venv != "" {
		candidates = []string{filepath.Join(venv, system.VenvPython)}
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return filepath.Abs(path)
		}
	}
	return "", fmt.Errorf("cannot find the program %s; install %s, or name the interpreter with --%s PATH",
		candidates[0], l.install, l.Setting)
}

// Interpreters has those that the user named.
type Interpreters map[*Language]setting.Value
