package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/testkit"
)

// mixUps has the status and the partner of each row that is not kept, by its ID.
func mixUps(t *testing.T, line string) (found map[string]string, printed string) {
	links := filepath.Join(t.TempDir(), "links.csv")
	result := compare(t, "fit --join id --links "+links+" "+line)
	require.Zero(t, result.Status, result.Stderr)
	found = map[string]string{}
	for _, row := range testkit.ParseCSV(t, readFile(t, links)) {
		if row["status"] != "kept" && row["status"] != "dropped" {
			found[row["id"]] = strings.TrimSpace(row["status"] + " " + row["partner_id"])
		}
	}
	return found, result.Stdout
}

func TestAJoinNamesSwapsDuplicatesAndUnpairedRows(t *testing.T) {
	t.Parallel()
	const n, genes = 200, 12
	rng := rand.New(rand.NewPCG(32, 2))
	header, first, second := "id", make([]string, n), make([]string, n)
	for g := range genes {
		header += fmt.Sprint(",g", g)
		for i := range n {
			level := rng.NormFloat64()
			first[i] += fmt.Sprint(",", level)
			second[i] += fmt.Sprint(",", level+0.3*rng.NormFloat64())
		}
	}
	second[10], second[20], second[30] = second[20], second[10], second[40]
	x, y := header, header
	for i := range n - 1 {
		x += fmt.Sprint("\nm", i, first[i])
		y += fmt.Sprint("\nm", n-1-i, second[n-1-i])
	}
	dir := t.TempDir()
	files := testkit.Write(t, dir, "x.csv", x) + " --y-file "
	found, printed := mixUps(t, files+testkit.Write(t, dir, "y.csv", y))
	require.Equal(t, map[string]string{
		"m10": "relinked m20", "m20": "relinked m10", "m30": "duplicate m40", "m0": "unpaired", "m199": "unpaired",
	}, found)
	require.True(t, strings.HasPrefix(printed, "Mix-ups by mixture: 3 of 198 rows"), printed)
	require.NotContains(t, printed, "Coefficients for")

	// The page may leave the room that the rows may not.
	page := filepath.Join(dir, "fit.html")
	for flag, hasRows := range map[string]bool{"": false, "--html-rows": true} {
		mixUps(t, files+filepath.Join(dir, "y.csv")+" --html "+page+" "+flag)
		require.Equal(t, hasRows, strings.Contains(readFile(t, page), ">m30<"))
		require.Equal(t, hasRows, strings.Contains(readFile(t, page), "Right links should form an even band"))
	}

	repeated := testkit.Write(t, dir, "twice.csv", y+"\nm7"+second[7])
	requireRefusal(t, compare(t, "fit --join id "+files+repeated), "is also the ID on line 194")
	others := testkit.Write(t, dir, "others.csv", strings.ReplaceAll(y, "\nm", "\nk"))
	requireRefusal(t, compare(t, "fit --join id "+files+others), "no ID is in both files")
}

func TestThePublishedMixUpsOfTwoTissuesAreNamed(t *testing.T) {
	t.Parallel()
	dir := os.Getenv("UNSHUFFLE_PUBLIC_DATA")
	if dir == "" {
		t.Skip("set UNSHUFFLE_PUBLIC_DATA to a folder with gastroc.csv and islet.csv")
	}
	published := map[string]string{
		"Mouse3598": "relinked Mouse3599", "Mouse3599": "relinked Mouse3598", "Mouse3296": "duplicate Mouse3295",
		"Mouse3655": "relinked Mouse3659", "Mouse3659": "relinked Mouse3655",
	}
	for _, genes := range []string{"2-21", "2-101"} {
		found, _ := mixUps(t, fmt.Sprintf("%s/gastroc.csv --y-file %[1]s/islet.csv --x %s --y %[2]s", dir, genes))
		require.Subset(t, found, published)
		flagged := 0
		for _, status := range found {
			flagged += count(status != "unpaired")
		}
		require.LessOrEqual(t, flagged, len(published)+1, found)
	}
}
