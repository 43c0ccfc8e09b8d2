package catalog

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/unshuffle/unshuffle/internal/plugin/bridge"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/system"
)

// Interpreter is one plugin's own, which comes before the study's. The zero value means that it has none.
type Interpreter struct {
	Language *bridge.Language
	// Program is a name on PATH, or a path that starts from the spec's folder.
	Program string
}

// script says how to start the script at an absolute path.
func (c Catalog) script(spec Spec, language *bridge.Language, path string) (host.Plugin, error) {
	p := host.Plugin{File: path, Script: true}
	var program string
	var err error
	if spec.Interpreter.Language == language {
		program, p.Interpreter, err = spec.ownInterpreter(path)
	} else {
		program, err = language.Interpreter(c.Interpreters[language].Text)
	}
	p.Command = slices.Concat(c.Bridge, []string{program, path})
	return p, err
}

// ownInterpreter returns the program's absolute path, and its name as seen from the script's folder. That name
// stays the same when a project moves. Links are not followed, since an environment is often a link to another.
func (s Spec) ownInterpreter(script string) (program, name string, err error) {
	name = s.Interpreter.Program
	program = name
	isRelative := system.IsPath(name) && !filepath.IsAbs(name)
	if isRelative {
		program, err = filepath.Abs(s.within(name))
		if err != nil {
			return "", "", err
		}
		name = "./" + system.Relative(filepath.Dir(script), program)
	}
	found, err := exec.LookPath(program)
	if err != nil {
		return "", "", fmt.Errorf("cannot find the program %s, which the study gives as its %s",
			program, s.Interpreter.Language.Setting)
	}
	return found, name, nil
}

// checkInterpreter refuses an interpreter that the plugin would not use.
func (s Spec) checkInterpreter(p host.Plugin) error {
	if language := s.Interpreter.Language; language != nil && p.Interpreter == "" {
		return fmt.Errorf("the key %s is for a script in %s, and this is none", language.Setting, language.Name)
	}
	return nil
}

// OwnInterpreter is the setting by which a command line would run a plugin in its own interpreter, if it has one.
func OwnInterpreter(p host.Plugin) bridge.Interpreters {
	if p.Interpreter == "" {
		return nil
	}
	program := p.Command[len(p.Command)-2] // The script follows it.
	return bridge.Interpreters{bridge.LanguageOf(p.File): {Text: program, Origin: p.File}}
}
