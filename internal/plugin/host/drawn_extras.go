package host

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// plainName suits a key in every language, and a file's name too.
var plainName = regexp.MustCompile(`^\pL[\pL\d_.-]*$`)

const longestName = 80

// checkExtras wants finite numbers, vectors and matrices, under names that a metric's data do not have already.
func checkExtras(extras map[string]*wire.Array) error {
	for _, name := range slices.Sorted(maps.Keys(extras)) {
		array := extras[name]
		size := int64(1)
		for _, length := range array.Shape {
			size *= max(length, 0)
		}
		switch {
		case !plainName.MatchString(name) || utf8.RuneCountInString(name) > longestName:
			return fmt.Errorf("%.80q is no name for a key; use a letter, then letters, digits, _, . or -", name)
		case name == data.H || slices.Contains(data.DrawKeys(), name):
			return fmt.Errorf("metrics get %s from the host; give this value another name", name)
		case len(array.Shape) > 2 || size != int64(len(array.Values)):
			return fmt.Errorf("%s has the shape %v, and must be a number, a vector or a matrix", name, array.Shape)
		}
		if err := checkEntries(name, array.Values); err != nil {
			return err
		}
	}
	return nil
}

func checkEntries(name string, values []float64) error {
	for _, v := range values {
		if !(math.Abs(v) <= largestEntry) {
			return fmt.Errorf("%s holds %v; its entries must be finite, and within ±%g", name, v, largestEntry)
		}
	}
	return nil
}

func sameExtras(a, b data.Generated) bool {
	return maps.EqualFunc(a.Extras, b.Extras, func(x, y *wire.Array) bool { return nearlySame(x.Values, y.Values) })
}
