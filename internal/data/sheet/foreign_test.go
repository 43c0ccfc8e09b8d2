package sheet

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/charmap"
)

func TestAStatisticsPackagesFileIsNamedByItsContent(t *testing.T) {
	for start, want := range map[string]string{
		"<stata_dta><header><release>118":                     "a Stata",
		"\x72\x02\x01\x00\x02\x00":                            "a Stata",
		"$FL2@(#) IBM SPSS STATISTICS":                        "an SPSS",
		strings.Repeat("@", 40) + "ASCII SPSS PORT FILE":      "an SPSS",
		string(make([]byte, 12)) + "\xc2\xea\x81\x60\xb3\x14": "a SAS",
		"HEADER RECORD*******LIBRARY HEADER RECORD!!!!!!!":    "a SAS",
	} {
		_, err := parse("data", strings.NewReader(start+"\x00"), 0, Options{Encoding: charmap.Windows1252})
		require.ErrorContains(t, err, "this is "+want+" data file")
	}
	_, err := parse("text.dta", strings.NewReader("r,s\n1,2\n"), 0, Options{})
	require.NoError(t, err)
}
