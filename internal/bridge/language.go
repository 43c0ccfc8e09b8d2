package bridge

import (
	"cmp"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

var (
	//go:embed driver.py
	pythonDriver string
	//go:embed driver.R
	rDriver string
)

// Language is one in which estimators can be scripts.
type Language struct {
	Name string
	// Setting is the flag and the study key that name the interpreter.
	Setting    string
	Extensions []string

	programs []string
	install  string
	firstRow int
	command  func(interpreter string) *exec.Cmd
}

// Languages lists them all.
var Languages = []*Language{
	{
		Name: "Python", Setting: "python", Extensions: []string{".py"},
		programs: []string{"python3", "python"}, install: "Python 3 with NumPy",
		command: func(interpreter string) *exec.Cmd { return exec.Command(interpreter, "-u", "-c", pythonDriver) },
	},
	{
		Name: "R", Setting: "rscript", Extensions: []string{".R", ".r"},
		programs: []string{"Rscript"}, install: "R", firstRow: 1,
		command: func(interpreter string) *exec.Cmd {
			// Rscript mangles a long -e, and runs any .Rprofile in the folder where it starts.
			cmd := exec.Command(interpreter, "-e", `eval(parse(text=Sys.getenv("UNSHUFFLE_DRIVER")),new.env(parent=baseenv()))`)
			cmd.Env, cmd.Dir = append(os.Environ(), "UNSHUFFLE_DRIVER="+rDriver), "/"
			return cmd
		},
	},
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
	if venv := os.Getenv("VIRTUAL_ENV"); l.Setting == "python" && venv != "" {
		named = cmp.Or(named, os.Getenv(l.Variable()), filepath.Join(venv, "bin", "python"))
	}
	candidates := l.programs
	if named = cmp.Or(named, os.Getenv(l.Variable())); named != "" {
		candidates = []string{named}
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return filepath.Abs(path)
		}
	}
	return "", fmt.Errorf("cannot find the program %s; install %s, or name the interpreter with --%s PATH", candidates[0], l.install, l.Setting)
}
