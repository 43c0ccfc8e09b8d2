package scaffold

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

const module = "github.com/unshuffle/unshuffle"

// goModule starts from the checkout's own requirements, so that the plugin builds
// with the modules that are already on this machine.
func goModule(name, checkout string) (map[string][]byte, error) {
	checkout, err := findCheckout(checkout)
	if err != nil {
		return nil, err
	}
	sums, err := os.ReadFile(filepath.Join(checkout, "go.sum"))
	mod := fmt.Appendf(nil, "module example.com/%s\n\nrequire %s v0.0.0\n\nreplace %[2]s => %q%s",
		name, module, checkout, requirements(checkout))
	return map[string][]byte{"go.mod": mod, "go.sum": sums}, err
}

// requirements is the checkout's go.mod after its first line; nil if dir is no checkout.
func requirements(dir string) []byte {
	text, _ := os.ReadFile(filepath.Join(dir, "go.mod"))
	if rest, ok := bytes.CutPrefix(text, []byte("module "+module)); ok && bytes.IndexAny(rest, "\r\n") == 0 {
		return rest
	}
	return nil
}

// findCheckout tries the current folder and those above it, then where compare was built.
func findCheckout(named string) (string, error) {
	if named != "" {
		if requirements(named) == nil {
			return "", fmt.Errorf("--checkout %s: that folder has no go.mod of %s", named, module)
		}
		return filepath.Abs(named)
	}
	here, _ := os.Getwd()
	_, source, _, _ := runtime.Caller(0)
	for _, dir := range []string{here, source} {
		for ; filepath.IsAbs(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if requirements(dir) != nil {
				return dir, nil
			}
		}
	}
	return "", errors.New("a Go plugin builds against a checkout of Unshuffle; name it with --checkout PATH")
}
