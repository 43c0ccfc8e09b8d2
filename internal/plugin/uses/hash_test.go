package uses

import (
	"crypto/sha256"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/testkit"
)

func TestOnlyTheLineEndsOfTextAreLeftOutOfAHash(t *testing.T) {
	long := strings.Repeat("x", textProbe-1)
	for content, hashedAs := range map[string]string{
		"":               "",
		"a\nb":           "a\nb",
		"a\r\n\r\nb\r\n": "a\n\nb\n",
		"a\rb\r":         "a\rb\r",
		long + "\r\n":    long + "\n",
		"\x00\r\n":       "\x00\r\n",
	} {
		sum, err := HashFile(testkit.Write(t, t.TempDir(), "file", content))
		require.NoError(t, err)
		want := sha256.Sum256([]byte(hashedAs))
		assert.Equal(t, want[:], sum, "%.20q", content)
	}
}
