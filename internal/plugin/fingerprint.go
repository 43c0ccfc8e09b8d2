package plugin

import (
	"strconv"
	"strings"
)

// A fingerprint is HASH[+VARIANT][~RUN].
//
// HASH is a built-in's revision, or covers a plugin's own file and its sources. VARIANT tells
// apart plugins with one hash: by the other files that they use, or by their paths. RUN counts
// the times that an estimator was fitted afresh, from 2.
const (
	variantMark = "+"
	rerunMark   = "~"
)

// Code is the fingerprint without its count of reruns.
func (i Identity) Code() string {
	code, _, _ := strings.Cut(i.Fingerprint, rerunMark)
	return code
}

// Hash is the fingerprint without its variant too.
func (i Identity) Hash() string {
	hash, _, _ := strings.Cut(i.Code(), variantMark)
	return hash
}

// Rerun is 1 for an estimator that was never fitted afresh.
func (i Identity) Rerun() int {
	_, text, _ := strings.Cut(i.Fingerprint, rerunMark)
	count, _ := strconv.Atoi(text)
	return max(count, 1)
}

// Fingerprint joins a code and a count of reruns.
func Fingerprint(code string, rerun int) string {
	if rerun <= 1 {
		return code
	}
	return code + rerunMark + strconv.Itoa(rerun)
}

// Variant adds a name to a code. An empty name adds nothing.
func Variant(code, name string) string {
	if name == "" {
		return code
	}
	return code + variantMark + name
}

// FreeVariant returns the first of code, code+2, code+3, … that is free.
func FreeVariant(code string, free func(string) bool) string {
	candidate := code
	for number := 2; !free(candidate); number++ {
		candidate = Variant(code, strconv.Itoa(number))
	}
	return candidate
}

// KindName is the name in the identity of a generator or a metric. It keeps the functions of one
// script apart.
func KindName(kind, name string) string {
	if kind == "" {
		return name
	}
	return kind + ":" + name
}

// Tag names a generator in its cells, and a metric in its scores: NAME#FINGERPRINT.
func (i Identity) Tag() string {
	_, name, _ := strings.Cut(i.Name, ":")
	return name + "#" + strings.TrimPrefix(i.Fingerprint, "sha256:")
}
