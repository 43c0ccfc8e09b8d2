// Package suggest words the error for a name that is not known. [Unknown] takes it with the known names.
package suggest

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

const (
	// maxEdits is how far a name may be from the one that is suggested.
	maxEdits = 2
	// maxLength is the most characters of a name that are compared or shown. The cost
	// of a comparison grows with its square.
	maxLength = 200
	// maxListed is the most names that an error offers.
	maxListed = 50
)

// Unknown names the closest of the known names, or lists them if none is close.
func Unknown(kind, name string, known []string) error {
	unknown := fmt.Sprintf("unknown %s %q", kind, shortened(name))
	if len(known) == 0 {
		return fmt.Errorf("%s; there are none", unknown)
	}
	meant := Closest(name, known)
	if meant != "" {
		return fmt.Errorf("%s; did you mean %q?", unknown, meant)
	}
	var listed []string
	for _, candidate := range known[:min(len(known), maxListed)] {
		listed = append(listed, shortened(candidate))
	}
	if len(known) > maxListed {
		listed = append(listed, fmt.Sprintf("or %d more", len(known)-maxListed))
	}
	return fmt.Errorf("%s; use one of %s", unknown, strings.Join(listed, ", "))
}

// Closest returns "" if no name is close.
func Closest(name string, known []string) string {
	length := utf8.RuneCountInString(name)
	if length > maxLength {
		return ""
	}
	best := ""
	least := min(maxEdits+1, len(name))
	for _, candidate := range known {
		if utf8.RuneCountInString(candidate) > length+maxEdits {
			continue
		}
		edits := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate))
		if edits < least {
			best = candidate
			least = edits
		}
	}
	return best
}

func shortened(name string) string {
	if utf8.RuneCountInString(name) <= maxLength {
		return name
	}
	return fmt.Sprintf("%.*s…", maxLength, name)
}

// Join lists names as a sentence does: a, b and c.
func Join(names []string) string {
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " and " + names[last]
}
