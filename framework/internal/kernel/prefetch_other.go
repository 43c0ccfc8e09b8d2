//go:build !amd64 && !arm64

package kernel

import "unsafe"

// Prefetch is only a hint, which plain Go cannot give.
func Prefetch(unsafe.Pointer) {}
