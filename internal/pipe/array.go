package pipe

import (
	"slices"

	"github.com/unshuffle/unshuffle/internal/wire"
)

// kindOfType is indexed by the type of an array.
var kindOfType = []Kind{wire.Array_REAL: Float, wire.Array_WHOLE: Whole, wire.Array_FLAG: Flag}

// ArrayField keeps the array's shape and type.
func ArrayField(name string, a *wire.Array) Field {
	return NumberField(name, kindOfType[a.Type], a.Dims(), a.Values...)
}

// Array is the inverse of [ArrayField]. An empty list, whose entries have no type, counts as whole numbers.
func (f Field) Array() *wire.Array {
	a := &wire.Array{Type: wire.Array_WHOLE, Values: f.Values()}
	if i := slices.Index(kindOfType, f.Kind); i >= 0 {
		a.Type = wire.Array_Type(i)
	}
	for _, size := range f.Dims {
		a.Shape = append(a.Shape, int64(size))
	}
	return a
}
