// Package scaffold writes a working plugin for a plugin author to edit. [New] takes a kind, a language and
// a folder, and fills the folder from the templates.
package scaffold

import (
	"embed"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/unshuffle/unshuffle/internal/shell"
	"github.com/unshuffle/unshuffle/internal/suggest"
	"github.com/unshuffle/unshuffle/internal/system"
)

//go:embed templates
var templates embed.FS

// Languages lists what New accepts.
var Languages = []string{"go", "python", "r", "octave"}

// Kinds lists the kinds of plugin. Only the first, which is the default, can be in Octave.
var Kinds = []string{"estimator", "generator", "metric"}

// For each language: the plugin's file, and the commands that test an estimator and build any plugin.
var layouts = map[string]struct {
	plugin string
	test   string
	build  []string
}{
	"go":     {"NAME", "go test", []string{"go build"}},
	"python": {"NAME.py", system.Pythons[0] + " test_NAME.py", nil},
	"r":      {"NAME.R", "Rscript test_NAME.R", nil},
	"octave": {"NAME.m", "octave-cli --no-history test_NAME.m", nil},
}

var unsafeInName = regexp.MustCompile(`[^A-Za-z0-9_-]+`)

// New writes the files into dir, and returns the commands to try there. A Go
// module builds against the checkout. It writes nothing if one of them exists.
func New(kind, language, dir, checkout string) (steps []string, err error) {
	layout, ok := layouts[language]
	if !ok {
		return nil, suggest.Unknown("--lang", language, Languages)
	}
	root, err := templatesOf(kind, language)
	if err != nil {
		return nil, err
	}
	dir, err = filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	name := strings.Trim(unsafeInName.ReplaceAllString(filepath.Base(dir), "_"), "_-")
	if name == "" {
		name = "mine"
	}
	if language == "octave" {
		name = octaveName(name)
	}
	plugin := "./" + strings.ReplaceAll(layout.plugin, "NAME", name)
	fill := strings.NewReplacer("NAME", name, "PLUGIN", plugin, ".tmpl", "")

	files := map[string][]byte{}
	if language == "go" {
		files, err = goModule(name, checkout)
		if err != nil {
			return nil, err
		}
	}
	entries, _ := templates.ReadDir(path.Join(root, language)) // embedded
	sources := []string{"study.yaml"}
	for _, entry := range entries {
		sources = append(sources, path.Join(language, entry.Name()))
	}
	for _, source := range sources {
		text, _ := templates.ReadFile(path.Join(root, source))
		files[fill.Replace(path.Base(source))] = []byte(fill.Replace(string(text)))
	}
	commonSteps := []string{
		shell.Program + " plugin test PLUGIN", shell.Program + " run study.yaml", shell.Program + " check study.yaml",
	}
	if kind == Kinds[0] {
		steps = []string{fill.Replace(layout.test)}
	}
	for _, step := range slices.Concat(layout.build, commonSteps) {
		steps = append(steps, fill.Replace(step))
	}
	return steps, writeAll(dir, files)
}

// templatesOf returns the folder with a kind's study and its folder for each language.
func templatesOf(kind, language string) (string, error) {
	switch {
	case !slices.Contains(Kinds, kind):
		return "", suggest.Unknown("--kind", kind, Kinds)
	case kind == Kinds[0]:
		return "templates", nil
	case language == "octave":
		return "", fmt.Errorf("a %s cannot be in Octave; use python, r or go", kind)
	default:
		return "templates/" + kind, nil
	}
}

func writeAll(dir string, files map[string][]byte) error {
	for name := range files {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return fmt.Errorf("%s exists already; name a new folder", filepath.Join(dir, name))
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o666); err != nil {
			return err
		}
	}
	return nil
}
