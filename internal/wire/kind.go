package wire

import "cmp"

// The kinds of thing that a plugin serves.
const (
	KindEstimator = ""
	KindGenerator = "generator"
	KindMetric    = "metric"
)

// Kinds lists them all.
var Kinds = []string{KindEstimator, KindGenerator, KindMetric}

// Noun is what messages call a kind.
func Noun(kind string) string { return cmp.Or(kind, "estimator") }
