package system

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

const (
	// IsUnix is false on Windows.
	IsUnix = false
	// TimingMark follows a processor's name, since times taken under different systems are not comparable.
	TimingMark = " under Windows"
	// VenvPython is where a virtual environment has its interpreter.
	VenvPython = "Scripts/python.exe"
)

// Pythons are the names of its interpreter, the usual one first. Here python3 is often only a link to the Store.
var Pythons = []string{"python", "py"}

// Folders describe the machine, and hold nothing of a user's.
var Folders = []string{filepath.Join(os.Getenv("SystemRoot"), "System32")}

// ProgramName returns the name by which a file is run, if it is a program.
func ProgramName(file fs.FileInfo) (string, bool) {
	extension := filepath.Ext(file.Name())
	return strings.TrimSuffix(file.Name(), extension), strings.EqualFold(extension, ".exe")
}

// PrivateRoot is where a plugin's private folder goes.
func PrivateRoot() string { return os.TempDir() }

var (
	kernel32     = windows.NewLazySystemDLL("kernel32.dll")
	queryCounter = kernel32.NewProc("QueryPerformanceCounter")
	queryRate    = kernel32.NewProc("QueryPerformanceFrequency")
	counterRate  = sync.OnceValue(func() int64 { return query(queryRate) })
)

// uptime reads the performance counter. Go's own clock moves here in steps of up to 16 ms, which many fits do not last.
func uptime() time.Duration {
	count, rate := query(queryCounter), counterRate()
	return time.Duration(count/rate)*time.Second + time.Duration(count%rate)*time.Second/time.Duration(rate)
}

func query(procedure *windows.LazyProc) (value int64) {
	_, _, _ = procedure.Call(uintptr(unsafe.Pointer(&value))) // Neither can fail.
	return value
}
