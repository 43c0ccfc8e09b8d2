package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/unshuffle/unshuffle/internal/plugin/bridge"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/suggest"
	"github.com/unshuffle/unshuffle/internal/system"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// locate finds a spec's plugin, and which one of its estimators is meant, if not all.
func (c Catalog) locate(spec Spec) (plugin host.Plugin, only string, err error) {
	names := slices.Clone(c.Elsewhere)
	for _, b := range c.Builtins {
		if spec.Plugin == b.Name {
			return host.Plugin{Command: b.Command}, "", checkUnambiguous(spec)
		}
		if slices.Contains(b.names(), spec.Plugin) {
			return host.Plugin{Command: b.Command}, spec.Plugin, checkUnambiguous(spec)
		}
		names = append(append(names, b.Name), b.names()...)
	}
	path := spec.Plugin
	if i := strings.LastIndexByte(path, '#'); i >= 0 && !exists(spec.within(path)) {
		path, only = path[:i], path[i+1:]
	}
	if system.IsPath(path) {
		plugin, err = c.file(spec, spec.within(path))
		return plugin, only, err
	}
	installed := OnPath()
	if file, err := findInstalled(installed, path); err != nil {
		return plugin, "", err
	} else if file != "" {
		plugin, err = c.file(spec, file)
		return plugin, only, err
	}
	for _, p := range installed {
		names = append(names, p.Name)
	}
	if name, rest, ok := strings.Cut(path, ":"); ok {
		return plugin, "", fmt.Errorf("%q is no parameter; write %s:NAME=VALUE", rest, name)
	}
	if stat, err := os.Stat(spec.within(path)); err == nil && !stat.IsDir() {
		return plugin, "", fmt.Errorf("unknown %s; to run the file of that name, write ./%s", wire.Noun(c.Kind), path)
	}
	if len(names) == 0 && c.Kind != wire.KindEstimator {
		return plugin, "", fmt.Errorf("unknown %s; name a plugin by its path, such as ./mine.py", c.Kind)
	}
	return plugin, "", suggest.Unknown(wire.Noun(c.Kind), path, slices.Compact(names))
}

// checkUnambiguous refuses a built-in's name that an installed plugin has too, since the user may mean either.
func checkUnambiguous(spec Spec) error {
	file, err := findInstalled(OnPath(), spec.Plugin)
	if spec.Builtin || file == "" && err == nil {
		return nil
	}
	return cmp.Or(err, fmt.Errorf("that is a built-in, and also %s on %s; rename that file, or give its path",
		file, PathVariable))
}

func (s Spec) within(path string) string { return system.Resolve(s.Dir, path) }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (c Catalog) file(spec Spec, path string) (host.Plugin, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return host.Plugin{}, err
	}
	// On Windows ./mine also names mine.exe, so one study file serves every system.
	if program, err := exec.LookPath(path); err == nil {
		path = program
	}
	stat, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return host.Plugin{}, fmt.Errorf("there is no file %s", path)
	case err != nil:
		return host.Plugin{}, err
	case !stat.Mode().IsRegular() || filepath.Ext(path) == ".go":
		return host.Plugin{}, errors.New("not a plugin: name a .py, .R or .m script, or a program; " +
			"build a Go plugin with go build first")
	}
	if language := bridge.LanguageOf(path); language != nil {
		return c.script(spec, language, path)
	}
	return host.Plugin{Command: []string{path}, File: path}, nil
}

// FromHere returns the spec without its own label, and with a path that starts
// from the current folder.
func (s Spec) FromHere() Spec {
	s.Label = ""
	if system.IsPath(s.Plugin) {
		s.Plugin = s.within(s.Plugin)
		if !system.IsPath(s.Plugin) {
			s.Plugin = "./" + s.Plugin
		}
	}
	return s
}
