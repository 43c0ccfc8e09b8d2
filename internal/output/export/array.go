package export

import (
	"reflect"

	"github.com/unshuffle/unshuffle/internal/wire"
)

// arrayPart keeps the shape and type of an array that is not empty.
func arrayPart(name string, a *wire.Array) part {
	switch a.Type {
	case wire.Array_WHOLE:
		return part{name, a.Dense(), shaped(a, func(v float64) int64 { return int64(v) }), 'f'}
	case wire.Array_FLAG:
		return part{name, a.Dense(), shaped(a, func(v float64) bool { return v != 0 }), 'f'}
	default:
		return part{name, a.Dense(), shaped(a, func(v float64) float64 { return v }), 'g'}
	}
}

// shaped returns a value, a slice, or a slice of rows.
func shaped[T any](a *wire.Array, convert func(float64) T) any {
	values := make([]T, len(a.Values))
	for i, v := range a.Values {
		values[i] = convert(v)
	}
	switch dims := a.Dims(); len(dims) {
	case 0:
		return values[0]
	case 1:
		return values
	default:
		// The .npy writer takes rows only as arrays, whose length is part of their type.
		rowType := reflect.ArrayOf(dims[1], reflect.TypeFor[T]())
		rows := reflect.MakeSlice(reflect.SliceOf(rowType), dims[0], dims[0])
		for i := range dims[0] {
			reflect.Copy(rows.Index(i), reflect.ValueOf(values[i*dims[1]:]))
		}
		return rows.Interface()
	}
}
