package framework

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Parameter declares one setting of an estimator.
type Parameter struct {
	Name    string
	Default string
	Summary string
}

// Params holds settings by name, as in twostage:c=4:sigma=known. The host
// rejects names that [Info] does not declare.
type Params map[string]string

// Text returns the value of p, or its default.
func (params Params) Text(p Parameter) string {
	if text, ok := params[p.Name]; ok {
		return text
	}
	return p.Default
}

// Int returns the value of p, which must be a whole number of at least lowest.
func (params Params) Int(p Parameter, lowest int) (int, error) {
	value, err := strconv.Atoi(params.Text(p))
	if err != nil || value < lowest {
		return 0, params.reject(p, fmt.Sprintf("a whole number, %d or more", lowest))
	}
	return value, nil
}

// Float returns the value of p, which must be a finite number.
func (params Params) Float(p Parameter) (float64, error) {
	value, err := strconv.ParseFloat(params.Text(p), 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return 0, params.reject(p, "a finite number")
	}
	return value, nil
}

// Positive returns the value of p, which must be a finite number above 0.
func (params Params) Positive(p Parameter) (float64, error) {
	value, err := params.Float(p)
	if err != nil || value <= 0 {
		return 0, params.reject(p, "a number above 0")
	}
	return value, nil
}

// Choice returns the value of p, which must be one of choices.
func (params Params) Choice(p Parameter, choices ...string) (string, error) {
	text := params.Text(p)
	if !slices.Contains(choices, text) {
		return "", params.reject(p, strings.Join(choices, " or "))
	}
	return text, nil
}

func (params Params) reject(p Parameter, wanted string) error {
	return fmt.Errorf("%s is %q; use %s", p.Name, params.Text(p), wanted)
}
