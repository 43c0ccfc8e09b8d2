package store

import (
	"fmt"
	"math"
	"strconv"

	"github.com/unshuffle/unshuffle/internal/record"
)

// step is a value of a trace. A fit that diverges must stay in the figure, so files hold "inf" and "-inf", and null
// for no value.
type step float64

// MarshalJSON implements json.Marshaler.
func (s step) MarshalJSON() ([]byte, error) {
	switch v := float64(s); {
	case math.IsNaN(v):
		return []byte("null"), nil
	case math.IsInf(v, 1):
		return []byte(`"inf"`), nil
	case math.IsInf(v, -1):
		return []byte(`"-inf"`), nil
	default:
		return strconv.AppendFloat(nil, v, 'g', -1, 64), nil
	}
}

// UnmarshalJSON implements json.Unmarshaler.
func (s *step) UnmarshalJSON(text []byte) error {
	switch string(text) {
	case "null":
		*s = step(math.NaN())
	case `"inf"`:
		*s = step(math.Inf(1))
	case `"-inf"`:
		*s = step(math.Inf(-1))
	default:
		v, err := strconv.ParseFloat(string(text), 64)
		if err != nil {
			return fmt.Errorf("a trace holds %.40s, which is no number", text)
		}
		*s = step(v)
	}
	return nil
}

func encodeTrace(trace record.Trace) map[string][]step { return convertTrace[step](trace) }

func decodeTrace(stored map[string][]step) record.Trace { return convertTrace[float64](stored) }

func convertTrace[To, From ~float64](trace map[string][]From) map[string][]To {
	if len(trace) == 0 {
		return nil
	}
	converted := map[string][]To{}
	for name, values := range trace {
		for _, v := range values {
			converted[name] = append(converted[name], To(v))
		}
	}
	return converted
}
