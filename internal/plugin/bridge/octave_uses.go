package bridge

import (
	"bufio"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/unshuffle/unshuffle/internal/pipe"
	"github.com/unshuffle/unshuffle/internal/plugin/uses"
	"github.com/unshuffle/unshuffle/internal/system"
)

var (
	octaveUseFields  = []string{".path", ".files", ".names"}
	octaveExtensions = []string{".m", ".mex", ".oct"}
	octaveWord       = regexp.MustCompile(`[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*`)
)

// octaveUses writes the log that package uses describes.
//
// Octave can say what it has loaded only after a call, which may hang, crash or clear its
// functions. So a file also counts as soon as the code of one that counts names it.
type octaveUses struct {
	script string
	// log keeps its first error for Flush. Its file stays open as long as the process runs.
	log          *bufio.Writer
	installation []string
	packages     map[string]string // the version and name of each that is not yet logged, by its folder
	path         string
	folders      []string             // the user's own that have been on the path
	modified     map[string]time.Time // of each file, when it was logged
	seen         map[string]bool      // the files and names that Octave has listed
}

func newOctaveUses(script, private string) (*octaveUses, error) {
	log, err := os.OpenFile(filepath.Join(private, uses.LogName), os.O_WRONLY|os.O_APPEND, 0)
	u := &octaveUses{
		script: script, log: bufio.NewWriter(log), packages: map[string]string{},
		installation: []string{private}, folders: []string{filepath.Dir(script)},
		modified: map[string]time.Time{}, seen: map[string]bool{},
	}
	if resolved, err := filepath.EvalSymlinks(private); err == nil {
		u.installation = append(u.installation, resolved)
	}
	return u, err
}

func (u *octaveUses) setInstallation(response pipe.Message) {
	fmt.Fprintf(u.log, "package %s Octave\x00", response.Text("version"))
	u.installation = append(u.installation, filepath.SplitList(response.Text("installation"))...)
	for row := range slices.Chunk(response.Texts("packages"), 3) {
		name, version, folder := row[0], row[1], row[2]
		u.packages[folder] = version + " " + name
		u.installation = append(u.installation, folder)
	}
}

func (u *octaveUses) isInstalled(path string) bool {
	return slices.ContainsFunc(u.installation, func(folder string) bool { return system.IsWithin(folder, path) })
}

// note logs what is new in a response, and the files that have been edited since they were logged.
func (u *octaveUses) note(response pipe.Message) error {
	u.notePath(response.Text(".path"))
	for file := range strings.SplitSeq(response.Text(".files"), "\n") {
		if file != "" && !u.seen[file] {
			u.seen[file] = true
			u.notePackage(file)
			u.noteFile(fromScript(u.script, file))
		}
	}
	for _, name := range response.Texts(".names") {
		if !u.seen[name] {
			u.seen[name] = true
			u.noteAnywhere(name)
		}
	}
	for file, logged := range u.modified {
		if stat, err := os.Stat(file); err == nil && !stat.ModTime().Equal(logged) {
			u.addRead(file, stat.ModTime())
		}
	}
	return u.log.Flush()
}

func (u *octaveUses) notePath(path string) {
	if path == u.path {
		return
	}
	u.path = path
	for _, folder := range filepath.SplitList(path) {
		folder = fromScript(u.script, folder)
		u.notePackage(folder)
		if !u.isInstalled(folder) && !slices.Contains(u.folders, folder) {
			u.folders = append(u.folders, folder)
		}
	}
	// Names that meant nothing before may be files in the new folders.
	for _, file := range slices.Sorted(maps.Keys(u.modified)) {
		u.noteNamedIn(file)
	}
	u.noteFile(u.script)
}

func (u *octaveUses) notePackage(path string) {
	for folder, entry := range u.packages {
		if system.IsWithin(folder, path) {
			fmt.Fprintf(u.log, "package %s\x00", entry)
			delete(u.packages, folder)
		}
	}
}

func (u *octaveUses) noteFile(file string) {
	if _, logged := u.modified[file]; logged || u.isInstalled(file) {
		return
	}
	stat, err := os.Stat(file)
	if err != nil || !stat.Mode().IsRegular() {
		return
	}
	u.addRead(file, stat.ModTime())
	u.noteNamedIn(file)
}

func (u *octaveUses) noteNamedIn(file string) {
	if filepath.Ext(file) != ".m" {
		return
	}
	source, _ := os.ReadFile(file) // Octave cannot run what cannot be read.
	code := octaveBlockComment.ReplaceAllString(string(source), "")
	code = octaveComment.ReplaceAllString(code, "")
	words := octaveWord.FindAllString(code, -1)
	slices.Sort(words)
	folders := u.foldersOf(file)
	for _, word := range slices.Compact(words) {
		for _, folder := range folders {
			u.noteName(folder, word)
		}
	}
}

// foldersOf lists where a name in the file may be found.
func (u *octaveUses) foldersOf(file string) []string {
	folder := filepath.Dir(file)
	return append([]string{filepath.Join(folder, "private"), folder}, u.folders...)
}

// noteName logs the function, the class or the member of a +package that a name means in a folder.
func (u *octaveUses) noteName(folder, name string) {
	first, rest, dotted := strings.Cut(name, ".")
	for _, extension := range octaveExtensions {
		u.noteFile(filepath.Join(folder, first+extension))
	}
	class := filepath.Join(folder, "@"+first)
	methods, _ := os.ReadDir(class) // Most names are no class.
	for _, method := range methods {
		if slices.Contains(octaveExtensions, filepath.Ext(method.Name())) {
			u.noteFile(filepath.Join(class, method.Name()))
		}
	}
	if dotted {
		u.noteName(filepath.Join(folder, "+"+first), rest)
	}
}

// noteAnywhere logs what a name may mean, for a function whose file Octave does not give.
func (u *octaveUses) noteAnywhere(name string) {
	for _, file := range slices.Sorted(maps.Keys(u.modified)) {
		for _, folder := range u.foldersOf(file) {
			u.noteName(folder, name)
		}
	}
}

func (u *octaveUses) addRead(file string, modified time.Time) {
	u.modified[file] = modified
	fmt.Fprintf(u.log, "read %.6f %s\x00", float64(modified.UnixNano())/1e9, file)
}
