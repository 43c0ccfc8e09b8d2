//go:build unix

package shell

import "github.com/kballard/go-shellquote"

// Program is what a user types to run compare.
const Program = "compare"

// Join makes a command line of words.
func Join(words ...string) string { return shellquote.Join(words...) }
