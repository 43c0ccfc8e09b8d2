package serve

import (
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/internal/pipe"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// These make the fields of a reply. A value that is nil gives a field without a name, which is not sent.

func texts(name string, values []string) pipe.Field {
	return pipe.Field{Name: name, Dims: []int{len(values)}, Texts: values}
}

func whole(name string, value int) pipe.Field {
	return pipe.NumberField(name, pipe.Whole, nil, float64(value))
}

func number(name string, value *float64) pipe.Field {
	if value == nil {
		return pipe.Field{}
	}
	return pipe.NumberField(name, pipe.Float, nil, *value)
}

func vector(name string, values []float64) pipe.Field {
	if values == nil {
		return pipe.Field{}
	}
	return pipe.NumberField(name, pipe.Float, []int{len(values)}, values...)
}

func wholes(name string, values []int) pipe.Field {
	return column(name, pipe.Whole, wire.Column(values))
}

func flags(name string, values []bool) pipe.Field {
	return column(name, pipe.Flag, wire.FlagColumn(values))
}

func column(name string, kind pipe.Kind, m *mat.Dense) pipe.Field {
	f := matrix(name, m)
	f.Kind = kind
	f.Dims = f.Dims[:min(len(f.Dims), 1)]
	return f
}

func matrix(name string, m *mat.Dense) pipe.Field {
	if m == nil {
		return pipe.Field{}
	}
	rows, columns := m.Dims()
	return pipe.Field{Name: name, Kind: pipe.Float, Dims: []int{rows, columns}, Numbers: wire.NewMatrix(m).Data}
}

// tabulate makes a matrix of a function's values.
func tabulate(rows, columns int, at func(i, j int) float64) *mat.Dense {
	m := mat.NewDense(rows, columns, nil)
	m.Apply(func(i, j int, _ float64) float64 { return at(i, j) }, m)
	return m
}
