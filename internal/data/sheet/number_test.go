package sheet

import (
	"regexp"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestWhichWordsMeanNoValue(t *testing.T) {
	missing := func(options Options, categories bool) (words []string) {
		table, err := read("a.csv", "g,y\nNA,1\nna,1\nNa,1\nNan,1\nNULL,1\n,1\nK,1\n", options)
		require.NoError(t, err)
		if categories {
			table.SetCategories(0)
		}
		for row, text := range table.Texts(0) {
			if table.Missing(row, 0) {
				words = append(words, text)
			}
		}
		return words
	}
	require.Equal(t, []string{"NA", "na", "Na", "Nan", "NULL", ""}, missing(Options{Keep: []string{"NA"}}, false))
	require.Equal(t, []string{"NA", "na", "NULL", ""}, missing(Options{}, true))
	require.Equal(t, []string{"na", "NULL", ""}, missing(Options{Keep: []string{"NA", ""}}, true))
	require.Equal(t, []string{"NA", "na", "Na", "NULL", "", "K"}, missing(Options{Missing: []string{"na", "k"}}, true))
}

func TestErrorValuesAreNoCategories(t *testing.T) {
	for _, value := range []string{
		"#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#GETTING_DATA", "#SPILL!", "#CALC!", "#FIELD!",
		"#BLOCKED!", "#CONNECT!", "#BUSY!", "#UNKNOWN!", "#PYTHON!", "#BEZUG!", "#¡VALOR!", "Err:502",
	} {
		table, err := read("a.csv", "g,y\n"+value+",1\n#1,2\n#A,3\n", Options{})
		require.NoError(t, err)
		require.ErrorContains(t, table.CheckValue(0, 0), "error value", value)
		require.NoError(t, table.CheckValue(1, 0))
		require.NoError(t, table.CheckValue(2, 0))
	}
}

// The patterns state the grammar that spelling follows by hand.
func FuzzNumbers(f *testing.F) {
	pattern := func(mark, group string) *regexp.Regexp {
		whole := `(\d+|[1-9]\d{0,2}([` + group + ` ']\d{3})+)`
		return regexp.MustCompile(`^[-+]?(` + whole + `(` + mark + `\d*)?|` + mark + `\d+)([eE][-+]?\d+)?$`)
	}
	grammar := map[form]*regexp.Regexp{point: pattern(`\.`, ","), comma: pattern(",", ".")}
	for _, cell := range []string{"1", "-1,200.5", "1.200,5e-3", "−1’000", ".5", "0,200", "0x10", "1_0", "inf"} {
		f.Add(cell)
	}
	f.Fuzz(func(t *testing.T, cell string) {
		for mark, pattern := range grammar {
			matches := len(cell) <= maxNumberBytes && pattern.MatchString(plainSigns.Replace(cell))
			require.Equal(t, matches, spelling(cell)&mark != 0)
			if matches {
				_, err := parseNumber(cell, mark)
				require.NotErrorIs(t, err, strconv.ErrSyntax)
			}
		}
	})
}

func FuzzColumns(f *testing.F) {
	table, err := read("a.csv", "a,\"b, c\",7,,A\n1,2,3,4,5\n", Options{})
	require.NoError(f, err)
	for _, list := range []string{`a,"b, c"`, "1-5", "2 - 3,7", "0-99999999999999999999", "1\n2"} {
		f.Add(list)
	}
	f.Fuzz(func(t *testing.T, list string) {
		columns, err := table.Columns(list)
		require.Equal(t, err == nil, len(columns) > 0)
		seen := map[int]bool{}
		for _, column := range columns {
			require.True(t, column >= 0 && column < len(table.Names) && !seen[column])
			seen[column] = true
		}
	})
}
