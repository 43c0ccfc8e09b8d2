package uses_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/plugin/uses"
	"github.com/unshuffle/unshuffle/internal/testkit"
)

// abc begins the SHA-256 of "abc", as FIPS 180 gives it.
const abc = "ba7816bf8f01cfea"

// project is a script's folder, with the log that its driver would write. Times are in seconds.
type project struct {
	*uses.Log
	t           *testing.T
	dir, script string
	driver      *os.File
}

func newProject(t *testing.T) project {
	p := project{t: t, dir: t.TempDir()}
	p.script = filepath.Join(p.dir, "mine.py")
	private := t.TempDir()
	var err error
	p.Log, err = uses.NewLog(p.script, private)
	require.NoError(t, err)
	t.Cleanup(p.Close)
	p.driver, err = os.OpenFile(filepath.Join(private, uses.LogName), os.O_WRONLY, 0)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, p.driver.Close()) })
	return p
}

func (p project) write(name, text string, modified int64) {
	file := testkit.Write(p.t, p.dir, name, text)
	require.NoError(p.t, os.Chtimes(file, time.Time{}, time.Unix(modified, 0)))
}

// call logs a call that began at time 1000. In the text, | ends an entry and @ is the folder.
func (p project) call(text string) (map[string]string, error) {
	_, err := p.driver.WriteString(strings.NewReplacer("|", "\x00", "@", p.dir+"/").Replace(text))
	require.NoError(p.t, err)
	return p.All.Files, p.Read(time.Unix(1000, 0))
}

func TestLogKeepsInputsOnly(t *testing.T) {
	p := newProject(t)
	for name, modified := range map[string]int64{
		"mine.py": 5, "my data.csv": 5, "own.txt": 5, "made.txt": 2000, "made.py": 2000, "child.txt": 2000,
	} {
		p.write(name, "abc", modified)
	}
	files, err := p.call("read 5 @mine.py|read 5 @my data.csv|read - @absent.cfg|read 5 @own.txt|wrote - @own.txt|" +
		"read 2000 @made.txt|read 2000 @made.py|passed 5 @child.txt|read 5 @gone.tmp|read - /etc/absent.cfg|" +
		"package 2.1 numpy|")
	require.NoError(t, err)
	want := map[string]string{"my data.csv": abc, "made.py": abc, "absent.cfg": uses.Absent}
	require.Equal(t, want, files)
	require.Equal(t, uses.Set{Files: want, Packages: map[string]string{"numpy": "2.1"}}, p.All)
}

func TestLogWaitsForTheEndOfAnEntry(t *testing.T) {
	p := newProject(t)
	p.write("a.csv", "abc", 5)
	files, err := p.call("read 5 @a.c")
	require.NoError(t, err)
	require.Empty(t, files)
	files, err = p.call("sv|")
	require.NoError(t, err)
	require.Equal(t, map[string]string{"a.csv": abc}, files)
}

func TestLogRefusesTwoVersionsOfAFile(t *testing.T) {
	p := newProject(t)
	for _, modified := range []int64{5, 6} { // A new time alone is no change.
		p.write("a.csv", "abc", modified)
		_, err := p.call(fmt.Sprintf("read %d @a.csv|", modified))
		require.NoError(t, err)
	}
	p.write("a.csv", "abd", 7)
	_, err := p.call("read 7 @a.csv|")
	require.Equal(t, &uses.ChangedError{Path: "a.csv"}, err)

	p.write("b.csv", "edited since it was opened", 7)
	_, err = p.call("read 5 @b.csv|")
	require.Equal(t, &uses.ChangedError{Path: "b.csv"}, err)
}

func TestChangedComparesWithTheDisk(t *testing.T) {
	p := newProject(t)
	p.write("a", "abc", 5)
	for want, files := range map[string]map[string]string{
		"":  {"a": abc, "b": uses.Absent},
		"a": {"a": uses.Absent},
		"b": {"a": abc, "b": abc},
	} {
		changed, err := uses.Set{Files: files}.Changed(p.script)
		require.NoError(t, err)
		require.Equal(t, want, changed)
	}
}

func TestCodeDigestCoversCodeOnly(t *testing.T) {
	set := uses.Set{Files: map[string]string{"data.csv": "x", "gone.py": uses.Absent}}
	require.Empty(t, set.CodeDigest())
	set.Add(uses.Set{Files: map[string]string{"2.R": "c", "1.py": "ab"}})
	require.Equal(t, abc[:8], set.CodeDigest())
}
