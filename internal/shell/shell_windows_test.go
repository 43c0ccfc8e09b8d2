package shell

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAUsersTextStaysText(t *testing.T) {
	for word, want := range map[string]string{
		`C:\work\mine.py:c=4`: `C:\work\mine.py:c=4`,
		`.\mine.py`:           `.\mine.py`,
		`C:\my work\mine.py`:  `"C:\my work\mine.py"`,
		`a,b&c;(d)#e`:         `"a,b&c;(d)#e"`,
		``:                    `""`,
		`$(it's) ‘x’`:         `'$(it''s) ‘‘x’’'`,
		`%PATH%`:              `'%PATH%'`,
	} {
		assert.Equal(t, "cd "+want, Join("cd", word))
	}
}
