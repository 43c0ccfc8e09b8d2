package serve

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/internal/data/linked"
	"github.com/unshuffle/unshuffle/internal/pipe"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// request reads a client's fields. Clients see to their form, and the server to their content.
type request struct{ pipe.Message }

// matrix takes a vector for one column. It is nil if the field is absent or empty.
func (r request) matrix(name string) *mat.Dense {
	f, _ := r.Find(name)
	dims := append(slices.Clone(f.Dims), 1, 1)
	m, _ := (&wire.Matrix{Rows: uint32(dims[0]), Cols: uint32(dims[1]), Data: f.Numbers}).Dense()
	return m
}

// finite is matrix for an array that may have no missing values.
func (r request) finite(name string) (*mat.Dense, error) {
	m := r.matrix(name)
	if m == nil {
		return nil, nil
	}
	for _, v := range m.RawMatrix().Data {
		if !(math.Abs(v) <= math.MaxFloat64) {
			return nil, fmt.Errorf("%s holds %v; every value must be a finite number", name, v)
		}
	}
	return m, nil
}

func (r request) numbers(name string) []float64 {
	f, _ := r.Find(name)
	return f.Values()
}

func (r request) number(name string, standard float64) float64 {
	return append(r.numbers(name), standard)[0]
}

func (r request) wholes(name string) (values []int) {
	for _, v := range r.numbers(name) {
		values = append(values, int(v))
	}
	return values
}

func (r request) setting(name string) setting.Value {
	if _, ok := r.Find(name); !ok {
		return setting.Value{}
	}
	return setting.Value{Text: r.Text(name), Origin: name}
}

// named has the scripts that carry the user's functions, by label.
func (r request) named() map[string]string {
	labels, scripts := r.Texts("labels"), r.Texts("scripts")
	if len(labels) == 0 {
		return nil
	}
	named := map[string]string{}
	for i, label := range labels {
		named[label] = scripts[i]
	}
	return named
}

// arrays is nil unless the request has data.
func (r request) arrays() *linked.Arrays {
	if r.matrix("X") == nil {
		return nil
	}
	return &linked.Arrays{
		X: r.matrix("X"), Y: r.matrix("Y"), XNames: r.Texts("x_names"), YNames: r.Texts("y_names"),
		WithY: r.wholes("with_y"), RowNumbers: r.wholes("row_numbers"),
		Blocks: r.matrix("blocks"), Trusted: r.matrix("trusted"), Scores: r.matrix("scores"),
		Probability: r.matrix("probability"), Audit: r.matrix("audit"), Cluster: r.matrix("cluster"),
		Weights: r.matrix("weights"),
	}
}
