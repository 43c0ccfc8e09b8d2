package data

import (
	"cmp"
	"math"
	"slices"

	"github.com/unshuffle/unshuffle/framework"
)

// Family is what the host knows of a kind of response. Its likelihood is the estimators' concern.
type Family struct {
	Name string
	// Link is "identity", "logit" or "log". The packages know these words.
	Link string
	// Ratio names the exponential of a coefficient, or is "" if that means nothing.
	Ratio string
	// Allows reports whether a response is possible, and Wants describes those that are.
	Allows func(y float64) bool
	Wants  string
	// Mean is the expected response at a linear predictor. It is nil for a model without an intercept.
	Mean func(linear float64) float64
}

// Families has an entry for each of framework.Families.
var Families = []*Family{
	{
		Name: framework.Gaussian, Link: "identity", Allows: func(float64) bool { return true },
		Mean: func(linear float64) float64 { return linear },
	},
	{
		Name: framework.Binomial, Link: "logit", Ratio: "odds ratio", Wants: "0 or 1",
		Allows: func(y float64) bool { return y == 0 || y == 1 },
		Mean:   func(linear float64) float64 { return 1 / (1 + math.Exp(-linear)) },
	},
	{
		Name: framework.Poisson, Link: "log", Ratio: "rate ratio", Wants: "a count: a whole number, 0 or more",
		Mean:   math.Exp,
		Allows: func(y float64) bool { return y >= 0 && y == math.Trunc(y) },
	},
	{
		Name: framework.Gamma, Link: "log", Ratio: "mean ratio", Wants: "a number above 0", Mean: math.Exp,
		Allows: func(y float64) bool { return y > 0 },
	},
	{
		Name: framework.Cox, Link: "log", Ratio: "hazard ratio", Wants: "a time of 0 or more",
		Allows: func(y float64) bool { return y >= 0 },
	},
}

// FindFamily takes "" for the Gaussian. The name must be known.
func FindFamily(name string) *Family {
	return Families[slices.Index(framework.Families, cmp.Or(name, framework.Gaussian))]
}

// IsLinear reports whether it is the Gaussian.
func (f *Family) IsLinear() bool { return f.Name == framework.Gaussian }

// WithFamily is the side information of a problem in a family.
func (s Side) WithFamily(f *Family) Side {
	if f.IsLinear() {
		return s
	}
	return s.WithNumber(framework.Family, float64(slices.Index(Families, f)))
}

// Family is the name of the problem's.
func (s Side) Family() string { return framework.Problem{Inputs: s}.Family() }

// checkFamily refuses settings of the noise that would have no effect.
func checkFamily(c Cell, written Written) error {
	switch {
	case c.Value(Noise) != Gaussian:
		return written[Noise].Errorf("the family %s has noise of its own; leave this out", c.Text(FamilyAxis))
	case c.Text(FamilyAxis) == framework.Binomial && c.Text(Sigma) != "":
		return written[Sigma].Errorf("a 0/1 response has no level of noise; leave this out")
	}
	return nil
}
