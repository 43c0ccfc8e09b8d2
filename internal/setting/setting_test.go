package setting_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/setting"
)

func flag(text string) setting.Value { return setting.Value{Text: text, Origin: "--h"} }

func TestASharesCountIsExact(t *testing.T) {
	for _, n := range []int{1, 7, 100, 999, 1_000_000} {
		for thousandths := range 1200 {
			size, err := flag(fmt.Sprintf("%d.%03dn", thousandths/1000, thousandths%1000)).Size(n, 0)
			require.NoError(t, err)
			require.Equal(t, thousandths*n/1000, size)
		}
	}
}

func TestSizeNamesTheValueAndTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"2.5": "use a whole number, or a share", "-0.5n": "use a whole number, or a share",
		"nan": "use a whole number, or a share", ".n": "use a whole number, or a share",
		"0": "use a whole number, 1 or more", "inf": "the limit is", "0.01n": "that is 0 when n is 50",
	} {
		_, err := flag(text).Size(50, 1)
		require.ErrorContains(t, err, "--h "+text+": "+want)
	}
}

func TestEachNumberHasOneSpelling(t *testing.T) {
	for text, want := range map[string]string{
		"010": "10", "0x10": "16", "-0b11": "-3", "2.50": "2.5", "-0": "0", ".INF": "inf",
		"100000000000000": "1e14", "0.0000001": "1e-7", "1e100": "1e100",
	} {
		require.Equal(t, want, setting.FormatNumber(flag(text).Float()), text)
	}
	require.Equal(t, "9007199254740993", setting.PlainNumber("0x20000000000001"))
	require.Equal(t, "0xyz", setting.PlainNumber("0xyz"))
}
