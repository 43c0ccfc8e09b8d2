package catalog

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/unshuffle/unshuffle/internal/plugin/bridge"
	"github.com/unshuffle/unshuffle/internal/system"
)

// PathVariable lists the folders whose plugins are found by name.
const PathVariable = "COMPARE_PLUGIN_PATH"

// Installed is a program or script in one of those folders.
type Installed struct{ Name, File string }

// OnPath lists them without running them. Unlike on PATH, an empty entry does not
// mean the current folder.
func OnPath() (found []Installed) {
	for _, dir := range filepath.SplitList(os.Getenv(PathVariable)) {
		entries, _ := os.ReadDir(dir) // as on PATH, a missing folder holds nothing
		for _, entry := range entries {
			name := entry.Name()
			file := filepath.Join(dir, entry.Name())
			stat, err := os.Stat(file)
			if err != nil || !stat.Mode().IsRegular() || name[0] == '.' {
				continue
			}
			if bridge.LanguageOf(name) != nil {
				found = append(found, Installed{strings.TrimSuffix(name, filepath.Ext(name)), file})
			} else if program, ok := system.ProgramName(stat); ok {
				found = append(found, Installed{program, file})
			}
		}
	}
	return found
}

// findInstalled returns the file in the first folder that has the name, with or
// without its extension, or "".
func findInstalled(installed []Installed, name string) (file string, err error) {
	for _, p := range installed {
		switch {
		case p.Name != name && filepath.Base(p.File) != name:
		case file == "":
			file = p.File
		case filepath.Dir(file) == filepath.Dir(p.File):
			return "", fmt.Errorf("that could be %s or %s; give the file's full name or its path", file, p.File)
		}
	}
	return file, nil
}
