package study

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/unshuffle/unshuffle/internal/setting"
)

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
	set, _, err := n.scalars([]string{"from", "to", "points", "scale"}, "")
	if err != nil {
		return s, err
	}
	if !set["from"].IsSet() || !set["to"].IsSet() || !set["points"].IsSet() {
		return s, n.errorf("a range needs from, to and points, as in {from: 1, to: 10, points: 8, scale: log}")
	}
	scale, errScale := set["scale"].Or("scale", "linear").OneOf("linear", "log")
	s.logarithmic = scale == "log"
	if strings.HasSuffix(strings.ToLower(set["from"].Text), "n") {
		s.suffix = "n"
	}
	var errPoints, errFrom, errTo error
	s.points, errPoints = set["points"].Int(2, MaxCells)
	s.from, errFrom = s.end(set["from"])
	s.to, errTo = s.end(set["to"])
	return s, cmp.Or(errPoints, errScale, errFrom, errTo)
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
