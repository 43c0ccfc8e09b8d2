package serve

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/data/linked"
	"github.com/unshuffle/unshuffle/internal/pipe"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/suggest"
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

// set gives the request's options to those of a command.
func (r request) set(options []setting.Option) error {
	for _, f := range r.Message {
		name, isOption := strings.CutPrefix(f.Name, "option.")
		if !isOption {
			continue
		}
		option := setting.Find(options, name)
		if option == nil {
			return suggest.Unknown("option", name, setting.Names(options))
		}
		if err := option.Set(setting.Value{Text: r.spell(f), Origin: name}); err != nil {
			return err
		}
	}
	return nil
}

// spell writes a list or a matrix as an option reads it.
func (r request) spell(f pipe.Field) string {
	if len(f.Dims) == 2 && f.Kind != pipe.Text && f.Name == "option."+data.B {
		return data.FormatEntries(r.matrix(f.Name))
	}
	items := f.Texts
	for _, v := range f.Values() {
		item := setting.FormatNumber(v)
		if f.Name == "option.timeout" {
			item = strconv.FormatFloat(v, 'f', -1, 64) + "s"
		} else if v == math.Trunc(v) && math.Abs(v) < 1<<53 {
			item = strconv.Itoa(int(v))
		}
		items = append(items, item)
	}
	return strings.Join(items, ",")
}

// side has the roles that the request has.
func (r request) side() data.Side {
	side := data.Side{}
	for _, role := range data.Roles {
		side = side.With(role.Name, r.matrix(role.Name))
	}
	return side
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
		WithY: r.wholes("with_y"), RowNumbers: r.wholes("row_numbers"), Side: r.side(),
	}
}
