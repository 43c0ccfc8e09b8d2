package study

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/unshuffle/unshuffle/internal/setting"
)

var rangeKeys = []string{"from", "to", "points", "scale"}

// rangeDigits keeps a range's values short, and the same on every processor.
const rangeDigits = 6

// rangePointBytes is charged for each point before it is computed, since points that round
// to the same value take time but leave no text.
const rangePointBytes = 4

// span is a checked range.
type span struct {
	from, to    float64
	points      int
	logarithmic bool
	// suffix is "n" if the ends are shares of n.
	suffix string
}

// spread expands {from, to, points, scale}. Both ends may be shares of n.
func (n node) spread(whole bool) ([]setting.Value, error) {
	s, err := n.span()
	if err != nil {
		return nil, err
	}
	if err := n.spend(s.points * rangePointBytes); err != nil {
		return nil, err
	}
	var values []setting.Value
	origin := n.written("")
	for _, v := range s.spaced(whole && s.suffix == "") {
		if math.IsNaN(v) || math.IsInf(v, 0) || s.logarithmic && v == 0 && !whole {
			return nil, n.errorf("the points of this range cannot be computed; bring its ends closer to 1")
		}
		text := strconv.FormatFloat(v, 'f', -1, 64) + s.suffix
		if err := n.spend(len(text)); err != nil {
			return nil, err
		}
		values = append(values, origin.WithText(text))
	}
	return values, nil
}

func (n node) span() (s span, err error) {
	fields, err := n.keyed(rangeKeys...)
	if err != nil {
		return s, err
	}
	set := map[string]setting.Value{"scale": {Text: "linear"}}
	for _, key := range rangeKeys {
		field, ok := fields[key]
		if !ok {
			continue
		}
		set[key], err = field.value()
		if err != nil {
			return s, err
		}
	}
	if len(set) < len(rangeKeys) {
		return s, n.errorf("a range needs from, to and points, as in {from: 1, to: 10, points: 8, scale: log}")
	}
	s.points, err = set["points"].Int(2, MaxCells)
	if err != nil {
		return s, err
	}
	scale, err := set["scale"].OneOf("linear", "log")
	if err != nil {
		return s, err
	}
	s.logarithmic = scale == "log"
	if strings.HasSuffix(strings.ToLower(set["from"].Text), "n") {
		s.suffix = "n"
	}
	s.from, err = s.end(set["from"])
	if err != nil {
		return s, err
	}
	s.to, err = s.end(set["to"])
	return s, err
}

func (s span) end(v setting.Value) (float64, error) {
	text, ok := strings.CutSuffix(strings.ToLower(v.Text), s.suffix)
	end := setting.Value{Text: text}.Float()
	if !ok || math.IsNaN(end) || math.IsInf(end, 0) {
		return 0, v.Errorf("use finite numbers at both ends, or shares of n at both, such as 0.1n and 1n")
	}
	if s.logarithmic && end <= 0 {
		return 0, v.Errorf("a log scale needs both ends above 0")
	}
	return end, nil
}

func (s span) spaced(whole bool) []float64 {
	values := make([]float64, s.points)
	last := s.points - 1
	for digits := rangeDigits; ; digits += 3 {
		for i := range values {
			v := (s.from*float64(last-i) + s.to*float64(i)) / float64(last)
			if s.logarithmic {
				v = s.from * math.Pow(s.to/s.from, float64(i)/float64(last))
			}
			if whole {
				values[i] = math.Round(v)
			} else {
				values[i], _ = strconv.ParseFloat(strconv.FormatFloat(v, 'g', digits, 64), 64)
			}
		}
		values[0] = s.from
		values[last] = s.to
		// A narrow range needs more digits to keep its points apart.
		distinct := slices.Compact(slices.Clone(values))
		if whole || digits >= 15 || len(distinct) == s.points {
			return distinct
		}
	}
}
