package system

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestARelativePathHasSlashesAndLeadsBack(t *testing.T) {
	folder, _ := filepath.Abs("/work/results")
	path, _ := filepath.Abs("/work/code/mine.py")
	assert.Equal(t, "../code/mine.py", Relative(folder, path))
	assert.Equal(t, path, Resolve(folder, "../code/mine.py"))
	assert.Equal(t, path, Resolve(folder, path))
}

func TestAFolderHoldsOnlyWhatIsBelowIt(t *testing.T) {
	assert.True(t, IsWithin("/usr/lib", "/usr/lib"))
	assert.True(t, IsWithin("/usr/lib", "/usr/lib/a/b"))
	assert.False(t, IsWithin("/usr/lib", "/usr/library"))
	assert.False(t, IsWithin("", "/usr"))
}
