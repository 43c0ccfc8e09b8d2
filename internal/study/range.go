package study

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// rangeDigits keeps a range's values short, and the same on every processor.
const rangeDigits = 6

// spread expands {from, to, points, scale}. Both ends may be shares of n.
func (n node) spread(whole bool) ([]Value, error) {
	fields, err := n.keyed("from", "to", "points", "scale")
	if err != nil {
		return nil, err
	}
	set := map[string]Value{"scale": {Text: "linear"}}
	for key, field := range fields {
		if set[key], err = field.value(); err != nil {
			return nil, err
		}
	}
	if len(set) < 4 {
		return nil, n.errorf("a range needs from, to and points, as in {from: 1, to: 10, points: 8, scale: log}")
	}
	points, err := set["points"].Int(2, MaxCells)
	if err != nil {
		return nil, err
	}
	scale, err := set["scale"].oneOf("linear", "log")
	if err != nil {
		return nil, err
	}
	suffix := ""
	if strings.HasSuffix(set["from"].Text, "n") {
		suffix, whole = "n", false
	}
	var ends [2]float64
	for i, end := range []Value{set["from"], set["to"]} {
		text, ok := strings.CutSuffix(end.Text, suffix)
		if ends[i] = (Value{Text: text}).Float(); !ok || math.IsNaN(ends[i]) || math.IsInf(ends[i], 0) {
			return nil, end.Errorf("use finite numbers at both ends, or shares of n at both, such as 0.1n and 1n")
		}
		if scale == "log" && ends[i] <= 0 {
			return nil, end.Errorf("a log scale needs both ends above 0")
		}
	}
	var values []Value
	for _, v := range spaced(ends[0], ends[1], points, scale == "log", whole) {
		values = append(values, Value{strconv.FormatFloat(v, 'f', -1, 64) + suffix, n.position() + ": " + n.key})
	}
	return values, nil
}

func spaced(from, to float64, points int, logarithmic, whole bool) []float64 {
	values := make([]float64, points)
	for digits := rangeDigits; ; digits += 3 {
		for i := range values {
			t := float64(i) / float64(points-1)
			v := (from*float64(points-1-i) + to*float64(i)) / float64(points-1)
			if logarithmic {
				v = from * math.Pow(to/from, t)
			}
			if values[i], _ = strconv.ParseFloat(strconv.FormatFloat(v, 'g', digits, 64), 64); whole {
				values[i] = math.Round(v)
			}
		}
		values[0], values[points-1] = from, to
		// A narrow range needs more digits to keep its points apart.
		if distinct := slices.Compact(slices.Clone(values)); whole || digits >= 15 || len(distinct) == points {
			return distinct
		}
	}
}
