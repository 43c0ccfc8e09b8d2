package pipe

import (
	"bufio"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// sample is a text and a 1×2 array, written out from the format's description.
const sample = "\x02\x00\x00\x00" +
	"\x01\x00\x00\x00a" + "\x00\x00\x00\x00" + "\x00\x00\x00\x00" + "\x02\x00\x00\x00σ" +
	"\x01\x00\x00\x00X" + "\x01\x00\x00\x00" + "\x02\x00\x00\x00" + "\x01\x00\x00\x00\x02\x00\x00\x00" +
	"\x00\x00\x00\x00\x00\x00\xf0\x3f" + "\x00\x00\x00\x00\x00\x00\x00\xc0"

func encoded(t *testing.T, m Message) string {
	var text strings.Builder
	w := bufio.NewWriter(&text)
	m.Write(w)
	require.NoError(t, w.Flush())
	return text.String()
}

func TestMessageIsAsDocumented(t *testing.T) {
	want := Message{TextField("a", "σ"), NumberField("X", Float, []int{1, 2}, 1, -2)}
	require.Equal(t, sample, encoded(t, want))
	got, err := Read(strings.NewReader(sample))
	require.NoError(t, err)
	require.Equal(t, want, got)
	require.Equal(t, []float64{1, -2}, got[1].Values())
	for end := range len(sample) {
		_, err := Read(strings.NewReader(sample[:end]))
		require.Error(t, err, "cut to %d bytes", end)
	}
}

func FuzzReadMessage(f *testing.F) {
	f.Add(sample)
	f.Add(strings.Replace(sample, "\x01\x00\x00\x00\x02\x00\x00\x00\x00", strings.Repeat("\xff", 9), 1))
	f.Fuzz(func(t *testing.T, text string) {
		m, err := Read(strings.NewReader(text))
		if err != nil {
			return
		}
		for _, part := range m {
			count := 1
			for _, size := range part.Dims {
				count *= size
			}
			require.Equal(t, count, len(part.Texts)+len(part.Values()))
		}
		again, err := Read(strings.NewReader(encoded(t, m)))
		require.NoError(t, err)
		require.Equal(t, m, again)
	})
}
