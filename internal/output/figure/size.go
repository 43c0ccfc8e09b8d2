package figure

import (
	"regexp"
	"strings"

	"gonum.org/v1/plot/vg"

	"github.com/unshuffle/unshuffle/internal/setting"
)

const (
	// A side is from shortestSide to longestSide, which keeps a PNG's pixels within memory.
	shortestSide, longestSide = 1.5 * vg.Inch, 20 * vg.Inch
	// A smaller panel than this has no room for its axes and their labels.
	leastPanelWidth, leastPanelHeight = 85, 70
)

var (
	sizePattern = regexp.MustCompile(`^([\d.]+) *(in|cm|mm|pt)? *[x×] *([\d.]+) *(in|cm|mm|pt)$`)
	units       = map[string]vg.Length{"in": vg.Inch, "cm": vg.Centimeter, "mm": vg.Millimeter, "pt": 1}
)

// parseSize gives 0 by 0 for an unset value.
func parseSize(v setting.Value) (size vg.Point, err error) {
	if !v.IsSet() {
		return size, nil
	}
	parts := sizePattern.FindStringSubmatch(strings.ToLower(strings.TrimSpace(v.Text)))
	if parts == nil || parts[2] != "" && parts[2] != parts[4] {
		return size, v.Errorf("write a width, a height and one unit, as in 3.5x2.5in or 85x60mm")
	}
	size = vg.Point{X: vg.Length(number(parts[1])), Y: vg.Length(number(parts[3]))}.Scale(units[parts[4]])
	if !(min(size.X, size.Y) >= shortestSide && max(size.X, size.Y) <= longestSide) {
		return size, v.Errorf("each side must be from 1.5 to 20 inches (39 to 508 mm)")
	}
	return size, nil
}
