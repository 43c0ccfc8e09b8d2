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

func TestFarCellsAreCountedBeforeTheyCostMuch(t *testing.T) {
	far := func(lines int, cell string) string {
		rows := "a|b"
		for line := 2; line <= lines; line++ {
			rows += fmt.Sprintf(` / 1|2|<c r="XFD%d" s="1">%s</c>`, line, cell)
		}
		return oneSheet(grid(rows, "D1:XFC1048576"))
	}
	// Loading the sheet whole, excelize would pad each row out to the cell that has only a style.
	require.Less(t, allocated(func() {
		table, err := read("a.xlsx", far(1000, ""), Options{})
		require.NoError(t, err)
		require.Len(t, table.Rows, 999)
	}), 64)
	checkRefusals(t, "a.xlsx", map[string]string{"at most 10 million cells": far(1000, "<v>1</v>")})
}

func TestAHugeMergedRangeIsRefusedBeforeItIsFilled(t *testing.T) {
	const names = `a|b|<c r="XFD1" t="str"><v>c</v></c>`
	content := oneSheet(grid(names+strings.Repeat(" / 1|2", 1000), "B2:XFD1048576"))
	require.Less(t, allocated(func() {
		checkRefusals(t, "a.xlsx", map[string]string{"at most 10 million cells": content})
	}), 16)
}

func TestALongSharedStringIsRefusedBeforeItIsCopied(t *testing.T) {
	sheet := grid("a|b" + strings.Repeat(" / 1|"+typed("s", "0"), 1100))
	content := book{sheets: []string{sheet}, texts: "<si><t>" + strings.Repeat("1", 1<<20) + "</t></si>"}.zip()
	require.Less(t, allocated(func() {
		checkRefusals(t, "a.xlsx", map[string]string{"at most 1024 MiB of text": content})
	}), 32)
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
