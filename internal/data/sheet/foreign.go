package sheet

import (
	"fmt"
	"strings"
)

// signatureBytes is how much of a file's start shows which program saved it.
const signatureBytes = 64

// checkNotForeign refuses the data file of a statistics package, by how it begins.
func checkNotForeign(start string) error {
	const advice = "this is %s data file, which compare does not read; save it as CSV, with %s, " +
		"or read it into Python or R and use the unshuffle package"
	switch {
	case strings.HasPrefix(start, "<stata_dta>") || isOldStata(start):
		return fmt.Errorf(advice, "a Stata", "export delimited")
	case strings.HasPrefix(start, "$FL2") || strings.HasPrefix(start, "$FL3") || isPortableSPSS(start):
		return fmt.Errorf(advice, "an SPSS", "SAVE TRANSLATE")
	case strings.HasPrefix(start, sasSignature) || strings.HasPrefix(start, "HEADER RECORD*******LIB"):
		return fmt.Errorf(advice, "a SAS", "PROC EXPORT")
	}
	return nil
}

var sasSignature = strings.Repeat("\x00", 12) + "\xc2\xea\x81\x60"

// isOldStata recognises formats 102 to 115, which begin with that number, a byte order and a file type of 1.
func isOldStata(start string) bool {
	return len(start) > 2 && 102 <= start[0] && start[0] <= 115 && start[1] <= 2 && start[2] == 1
}

// isPortableSPSS looks at the second of the titles, of 40 bytes each, with which such a file begins.
func isPortableSPSS(start string) bool { return strings.Index(start, "ASCII SPSS PORT FILE") == 40 }
