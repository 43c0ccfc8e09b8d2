package system

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAPathOnAnotherDriveStaysAbsolute(t *testing.T) {
	stored := Relative(`C:\results`, `D:\code\mine.py`)
	assert.Equal(t, "D:/code/mine.py", stored)
	assert.Equal(t, stored, Resolve(`C:\results`, stored))
	assert.False(t, IsWithin(`C:\code`, stored))
	assert.True(t, IsWithin(`d:\CODE`, stored))
}

func TestEverySpellingOfAPathIsOne(t *testing.T) {
	for _, path := range []string{`.\mine.py`, `C:mine.py`, `\\server\share\mine.py`, `code/mine.py`} {
		assert.True(t, IsPath(path), path)
	}
	assert.False(t, IsPath("onestep:c"))
}
