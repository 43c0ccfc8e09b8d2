//go:build unix

package system

import (
	"io/fs"
	"os"
	"time"
)

const (
	// IsUnix is false on Windows.
	IsUnix = true
	// TimingMark follows a processor's name, since times taken under different systems are not comparable.
	TimingMark = ""
	// VenvPython is where a virtual environment has its interpreter.
	VenvPython = "bin/python"
)

// Pythons are the names of its interpreter, the usual one first.
var Pythons = []string{"python3", "python"}

// Folders describe the machine, and hold nothing of a user's.
var Folders = []string{
	"/proc", "/sys", "/etc", "/private/etc", "/System",
	"/bin", "/sbin", "/lib", "/lib64", "/usr/bin", "/usr/sbin", "/usr/lib", "/usr/lib64", "/usr/share",
}

// ProgramName returns the name by which a file is run, if it is a program.
func ProgramName(file fs.FileInfo) (string, bool) { return file.Name(), file.Mode()&0o111 != 0 }

// longestPrivateRoot leaves room for the rest of a socket's path, which may have 104 bytes.
const longestPrivateRoot = 56

// PrivateRoot is where a plugin's private folder goes. It avoids a TMPDIR so long that a socket's path would overflow.
func PrivateRoot() string {
	if dir := os.TempDir(); len(dir) <= longestPrivateRoot {
		return dir
	}
	return "/tmp"
}

var started = time.Now()

func uptime() time.Duration { return time.Since(started) }
