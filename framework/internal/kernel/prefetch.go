//go:build amd64 || arm64

package kernel

import "unsafe"

// Prefetch asks for the 256 bytes from an address to be brought into the cache. It does not wait, and cannot fault.
//
//go:noescape
func Prefetch(address unsafe.Pointer)
