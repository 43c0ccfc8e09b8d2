package bridge

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/unshuffle/unshuffle/internal/pipe"
)

// traceKey is an answer's key for its trace. Fields do not nest, so each vector comes as trace.NAME.
const traceKey = "trace"

// takeTrace separates an answer's trace from its other fields.
func takeTrace(answer pipe.Message) (others pipe.Message, trace map[string][]float64, _ error) {
	trace = map[string][]float64{}
	for _, f := range answer {
		name, isTrace := strings.CutPrefix(f.Name, traceKey+".")
		switch {
		case f.Name == traceKey:
			return nil, nil, errors.New("fit's trace must be vectors of numbers, each under a name")
		case !isTrace:
			others = append(others, f)
		case len(f.Texts) > 0:
			return nil, nil, fmt.Errorf("fit's trace %.40q must be numbers", name)
		case len(f.Dims) > 1 && len(f.Numbers) > 0 && slices.Max(f.Dims) != len(f.Values()):
			return nil, nil, fmt.Errorf("fit's trace %.40q has the shape %v; give one number an iteration",
				name, f.Dims)
		default:
			trace[name] = f.Values()
		}
	}
	return others, trace, nil
}
