package shell

import (
	"regexp"
	"strings"
)

// Program is what a user types to run compare. In PowerShell, compare alone means Compare-Object.
const Program = "compare.exe"

var (
	plainWord = regexp.MustCompile(`^[\pL\d_./\\:=+-]+$`)
	// Between double quotes, PowerShell still acts on these, and cmd on the last.
	activeInQuotes = regexp.MustCompile("[$`\"“”„%]|\\\\$")
	singleQuote    = regexp.MustCompile(`['‘’‚‛]`)
)

// Join makes a command line of words. It suits both cmd and PowerShell where it can, and else PowerShell.
func Join(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		switch {
		case plainWord.MatchString(word):
			quoted[i] = word
		case activeInQuotes.MatchString(word):
			quoted[i] = "'" + singleQuote.ReplaceAllString(word, "$0$0") + "'"
		default:
			quoted[i] = `"` + word + `"`
		}
	}
	return strings.Join(quoted, " ")
}
