package serve

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/pipe"
	"github.com/unshuffle/unshuffle/internal/setting"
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

// links is a vector, or a matrix of Y's shape if each column has its own permutation.
func links(shared []int, columns [][]int) pipe.Field {
	if columns != nil {
		return pipe.ArrayField("permutation", wire.SideBySide(columns))
	}
	return wholes("permutation", shared)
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

func roleField(role *data.Role, values *mat.Dense) pipe.Field {
	switch role.Holds {
	case data.Labels:
		return column(role.Name, pipe.Whole, values)
	case data.Truths:
		return column(role.Name, pipe.Flag, values)
	default:
		return matrix(role.Name, values)
	}
}

// frameColumn is text if any value is. Otherwise it is numbers, with NaN for a missing one.
func frameColumn(name string, values []any) pipe.Field {
	kind := pipe.Whole
	numbers, words := make([]float64, len(values)), make([]string, len(values))
	isText := false
	for i, value := range values {
		numbers[i] = math.NaN()
		switch v := value.(type) {
		case string:
			words[i], isText = v, isText || v != ""
		case doc.Numeral:
			words[i] = string(v)
			numbers[i] = setting.Value{Text: words[i]}.Float()
			isText = isText || v != "" && math.IsNaN(numbers[i])
		case int:
			numbers[i] = float64(v)
		case float64:
			numbers[i], kind = v, pipe.Float
		}
		if numbers[i] != math.Trunc(numbers[i]) || math.Abs(numbers[i]) > 1<<53 {
			kind = pipe.Float
		}
	}
	if isText {
		return texts(name, words)
	}
	return pipe.NumberField(name, kind, []int{len(numbers)}, numbers...)
}
