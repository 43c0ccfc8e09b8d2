package data

import (
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strconv"
)

// Columns lists the axes for a table of these cells: all of [Axes], and then any others that the cells
// have. An axis that no cell sets gives way to another of the table's columns that has its name.
func Columns(cells []Cell, taken ...string) []string {
	used := map[string]bool{}
	for _, c := range cells {
		for _, s := range c.Settings() {
			used[s.Axis] = true
		}
	}
	known := Names(func(a *Axis) bool { return used[a.Name] || !slices.Contains(taken, a.Name) })
	maps.DeleteFunc(used, func(name string, _ bool) bool { return Find(name) != nil })
	return append(known, slices.Sorted(maps.Keys(used))...)
}

// JSON has the cell's value on each of its Columns. A number that does not apply is null.
func (c Cell) JSON() map[string]any {
	values := map[string]any{}
	for _, name := range Columns([]Cell{c}) {
		axis, text := Find(name), c.Value(name)
		number, err := strconv.ParseFloat(text, 64)
		switch {
		case axis != nil && !axis.Numeric():
			values[name] = text
		case text == "":
			values[name] = nil
		case err == nil && math.Abs(number) <= math.MaxFloat64:
			values[name] = number
		default:
			values[name] = text
		}
	}
	return values
}

// MarshalJSON implements json.Marshaler.
func (c Cell) MarshalJSON() ([]byte, error) { return json.Marshal(c.JSON()) }
