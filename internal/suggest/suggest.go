// Package suggest words the error for a name that is not known.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Unknown names the closest of the known names, or all of them if none is close.
func Unknown(kind, name string, known []string) error {
	closest, least := "", min(3, len(name))
	for _, candidate := range known {
		if d := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate)); d < least {
			closest, least = candidate, d
		}
	}
	switch {
	case closest != "":
		return fmt.Errorf("unknown %s %q; did you mean %q?", kind, name, closest)
	case len(known) == 0:
		return fmt.Errorf("unknown %s %q; there are none", kind, name)
	default:
		return fmt.Errorf("unknown %s %q; use one of %s", kind, name, strings.Join(known, ", "))
	}
}
