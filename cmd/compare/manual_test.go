package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/testkit"
)

var fence = regexp.MustCompile("(?ms)^```(\\w+)(?: title=(\\S+))?\n(.*?)^```$")

// follow does what a page says, in a new folder. Its titled blocks are files, and its sh blocks must succeed. The
// latest of those must have printed each line of a text block, as far as any ellipsis.
func follow(t *testing.T, page string) {
	text := readFile(t, filepath.Join(testkit.Root(t), "docs", page))
	t.Chdir(t.TempDir())
	require.NoError(t, os.Symlink(filepath.Join(testkit.Root(t), "examples"), "examples"))
	require.Contains(t, text, "```sh")
	var printed string
	for _, block := range fence.FindAllStringSubmatch(text, -1) {
		switch language, file, content := block[1], block[2], block[3]; {
		case file != "":
			testkit.Write(t, ".", file, content)
		case language == "sh":
			result := testkit.Start(t, "sh", "-ec", content).Result()
			require.Zero(t, result.Status, content+result.Stdout+result.Stderr)
			printed = result.Stdout
		case language == "text":
			for line := range strings.Lines(content) {
				start, _, _ := strings.Cut(line, "…")
				require.Contains(t, strings.Join(strings.Fields(printed), " "), strings.Join(strings.Fields(start), " "))
			}
		}
	}
}

func TestLongTheManualsCommandsWork(t *testing.T) {
	testkit.Long(t)
	written := map[string]map[string]string{
		"first-estimator.md": {"recovery.tex": `$\ell_1$ relaxation &`, "recovery.pdf": "%PDF", "claims.xml": "<testcase"},
		"first-repair.md":    {"wages.tex": `\label{tab:wages}`},
		"first-model.md":     {"close.pdf": "%PDF"},
	}
	for page, scripts := range map[string][]string{
		"first-estimator.md": {"a.py"}, "first-repair.md": nil, "first-model.md": {"a.py"},
		"plugins.md": {"a.R", "a.m"}, "claims.md": nil, "your-data.md": nil, "repair.md": nil, "figures.md": nil, "suite.md": nil,
	} {
		t.Run(page, func(t *testing.T) {
			for _, file := range scripts {
				testkit.NeedInterpreter(t, file)
			}
			follow(t, page)
			for file, want := range written[page] {
				require.Contains(t, readFile(t, file), want)
			}
		})
	}
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	t.Parallel()
	link, heading := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`), regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation := regexp.MustCompile(`[^\w -]`)
	pages, err := filepath.Glob(filepath.Join(testkit.Root(t), "docs", "*.md"))
	require.NoError(t, err)
	for _, page := range append(pages, filepath.Join(testkit.Root(t), "README.md"), filepath.Join(testkit.Root(t), "CHANGELOG.md")) {
		for _, found := range link.FindAllStringSubmatch(readFile(t, page), -1) {
			target := page
			if found[1] != "" {
				target = filepath.Join(filepath.Dir(page), found[1])
			}
			_, err := os.Stat(target)
			require.NoError(t, err, page)
			if found[2] == "" {
				continue
			}
			var anchors []string
			for _, title := range heading.FindAllStringSubmatch(readFile(t, target), -1) {
				anchors = append(anchors, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-"))
			}
			require.Contains(t, anchors, found[2], "%s in %s", found[0], page)
		}
	}
}
