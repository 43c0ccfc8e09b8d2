package sheet

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// allocated is the MiB that a function asks for.
func allocated(f func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return int((after.TotalAlloc - before.TotalAlloc) >> 20)
}

func TestFarCellsCostNoMoreThanNearOnes(t *testing.T) {
	rows := "a|b"
	for line := 2; line <= 1000; line++ {
		rows += fmt.Sprintf(` / 1|2|<c r="XFD%d"><v>1</v></c>`, line)
	}
	content := oneSheet(grid(rows+` / <c r="A1048576"><v>3</v></c>|4`, "D1:XFC1048576"))
	require.Less(t, allocated(func() {
		table, err := read("a.xlsx", content, Options{})
		require.NoError(t, err)
		require.Equal(t, []string{"a", "b"}, table.Names)
		require.Len(t, table.Rows, 1000)
	}), 64)
}

func TestAHugeMergedRangeIsRefusedBeforeItIsFilled(t *testing.T) {
	const names = `a|b|<c r="XFD1" t="str"><v>c</v></c>`
	content := oneSheet(grid(names+strings.Repeat(" / 1|2", 200), "B2:XFD1048576"))
	require.Less(t, allocated(func() {
		checkRefusals(t, "a.xlsx", map[string]string{"merged ranges may cover at most": content})
	}), 8)
}

func TestALongSharedStringMattersOnlyIfUsed(t *testing.T) {
	sheet := grid("a|b" + strings.Repeat(" / 1|"+typed("s", "0"), 300))
	content := book{sheets: []string{sheet}, texts: "<si><t>" + strings.Repeat("1", 1<<20) + "</t></si>"}.zip()
	require.Less(t, allocated(func() {
		table, err := read("a.xlsx", content, Options{})
		require.NoError(t, err)
		require.NoError(t, table.Use([]int{0}))
		require.ErrorContains(t, table.Use([]int{1}), "past 256 MiB of text")
	}), 16)
}

func TestTextPastALimitIsRefused(t *testing.T) {
	for message, content := range map[string]string{
		"a.csv:2: a row may have at most": "a,b\n" + strings.Repeat(",", 2*maxColumns),
		"at most 4194304 empty rows":      "a,b\n" + strings.Repeat(" \n", maxBlankRows+1),
	} {
		_, err := read("a.csv", content, Options{Delimiter: ','})
		require.ErrorContains(t, err, message)
	}
}
