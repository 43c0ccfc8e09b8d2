package linked

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/internal/data"
)

// checkResponses refuses what the family cannot have.
func (d *Data) checkResponses(y []column) error {
	family, event := d.Option(framework.Family)+" "+d.Family.Name, d.Option(framework.Event)
	isCox := d.Family.Name == framework.Cox
	switch {
	case isCox && !d.Has(framework.Event):
		return fmt.Errorf("%s needs %s: true where the time is that of an event, false where it is censored",
			family, event)
	case !isCox && d.Has(framework.Event):
		return fmt.Errorf("%s is for times that may be censored; give %s cox too", event, d.Option(framework.Family))
	case isCox && len(y) > 1:
		return fmt.Errorf("%s takes one column of times, not %d", family, len(y))
	}
	for _, c := range y {
		if i := slices.IndexFunc(c.values, func(v float64) bool { return !d.Family.Allows(v) }); i >= 0 {
			return fmt.Errorf("row %d has %g in %s, where %s needs %s; mend it, or make it missing",
				d.RowNumber(d.Used[i]), c.values[i], c.name, family, d.Family.Wants)
		}
		if d.Family.IsLinear() || isCox {
			continue
		}
		if floats.Max(c.values) == 0 {
			return fmt.Errorf("%s is 0 in every row that is used, so there are no events to fit", c.name)
		}
		if d.Family.Name == framework.Binomial && constant(c) {
			return fmt.Errorf("%s is 1 in every row that is used, so there are no odds to fit", c.name)
		}
	}
	return nil
}

// takeOffset subtracts it from a linear model's responses, with which it stays, so that every estimator heeds it.
func (d *Data) takeOffset(y []column) {
	if !d.Family.IsLinear() || !d.Has(framework.Offset) {
		return
	}
	for _, c := range y {
		floats.Sub(c.values, d.Numbers(framework.Offset))
	}
	d.Side = d.With(framework.Offset, nil)
}

// likelyFamily takes whole numbers for counts only if they reach 0, which a rounded measurement seldom does.
func likelyFamily(y []column) string {
	for _, name := range []string{framework.Binomial, framework.Poisson} {
		unlike := func(c column) bool {
			isOther := func(v float64) bool { return !data.FindFamily(name).Allows(v) }
			return floats.Min(c.values) > 0 || slices.ContainsFunc(c.values, isOther)
		}
		if !slices.ContainsFunc(y, unlike) {
			return name
		}
	}
	return ""
}

// checkNoSeparation names a predictor that alone sends its coefficient to infinity. The estimators find
// the combinations that do.
func (d *Data) checkNoSeparation(x, y []column) error {
	if d.Family.IsLinear() || !d.centred {
		return nil
	}
	for _, response := range y {
		events := response.values
		if d.Has(framework.Event) {
			events = d.Numbers(framework.Event)
		}
		for _, c := range x {
			if d.separates(c.values, events) {
				return fmt.Errorf("%s separates the rows with an event in %s from those without, so its "+
					"coefficient has no finite estimate; leave it out, or merge a rare level with another",
					c.name, response.name)
			}
		}
	}
	return nil
}

// separates is true if no row lies beyond the events on one side. For 0/1 responses, only the 0s must not.
func (d *Data) separates(x, events []float64) bool {
	var with, against []float64
	for i, event := range events {
		if event > 0 {
			with = append(with, x[i])
		}
		if event == 0 || d.Family.Name != framework.Binomial {
			against = append(against, x[i])
		}
	}
	return floats.Min(with) >= floats.Max(against) || floats.Max(with) <= floats.Min(against)
}
