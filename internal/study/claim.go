package study

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/suggest"
)

// Baseline is the rival that stands for the same estimator's stored results.
const Baseline = "baseline"

var claimKeys = []string{
	"name", "where", "estimator", "versus", "metric",
	"at_least", "at_most", "rises_with", "falls_with", "no_worse_than", "margin",
}

// Claim is a statement about a metric in some cells.
type Claim struct {
	Name string
	// Origin is the file and line.
	Origin string
	Where  Grid
	// Versus and Along may be unset, and are never both set.
	Estimator, Versus, Along setting.Value
	Metric                   *metric.Metric
	// Ratio makes it a claim on time over the rival's time, not on the difference.
	Ratio  bool
	Bounds []Bound

	// written is set only for a late claim.
	written map[string]setting.Value
}

// Bound is a limit on the metric, or on its difference from a rival or from the
// previous value along an axis.
type Bound struct {
	Value   float64
	AtLeast bool
}

func (n node) claim() (Claim, error) {
	c := Claim{Origin: n.position()}
	set, where, err := n.scalars(claimKeys, "where")
	if err == nil && where != nil {
		c.Where, err = where.grid()
	}
	if err := cmp.Or(err, c.Where.checkNoReading()); err != nil {
		return c, err
	}
	c.Where = c.Where.respelled()
	c.Name = set["name"].Text
	c.Estimator = set["estimator"]
	c.Versus = set["versus"]
	if !c.Estimator.IsSet() || !set["metric"].IsSet() {
		return c, n.errorf("a claim needs an estimator and a metric")
	}
	if err := c.setMetric(set["metric"]); err != nil {
		return c, err
	}
	if c.Metric == nil {
		c.Metric = metric.Unknown(set["metric"].Text)
		c.written = set
	}
	if err := c.setKind(set); err != nil {
		return c, err
	}
	if c.Ratio && !c.Versus.IsSet() {
		return c, n.errorf("a claim on %s needs versus, and at_least or at_most", metric.TimeRatio)
	}
	return c, nil
}

func builtinMetrics() []string {
	return slices.Concat(metric.Names(metric.Table), []string{metric.TimeRatio}, metric.Optional)
}

// setMetric leaves it nil unless it is built in.
func (c *Claim) setMetric(v setting.Value) error {
	name := setting.UsualSpelling(v.Text, builtinMetrics())
	switch {
	case name == metric.TimeRatio:
		c.Metric = metric.Seconds
		c.Ratio = true
	case metric.IsOptional(name):
		scorer, err := metric.Parse(name)
		if err != nil {
			return v.Errorf("%w", err)
		}
		c.Metric = scorer.Builtin
	default:
		c.Metric = metric.Find(metric.Table, name)
	}
	return nil
}

// Late reports whether its metric is a plugin's, so that only scores can say what kind that is.
func (c *Claim) Late() bool { return c.written != nil }

// Bind finds a late claim's metric, and checks the bounds against it. Their number stays the same.
func (c *Claim) Bind(metrics []*metric.Metric) error {
	name := c.written["metric"]
	found := metric.Find(metrics, name.Text)
	if found == nil {
		known := slices.Concat(builtinMetrics(), metric.Names(metrics))
		slices.Sort(known)
		return name.Errorf("%w", suggest.Unknown("metric", name.Text, slices.Compact(known)))
	}
	if found.Unranked && c.written["no_worse_than"].IsSet() {
		return name.Errorf("nothing says which way this metric is better; use versus with at_least or at_most")
	}
	c.Metric = found
	c.Bounds = nil
	return c.setKind(c.written)
}

func (c *Claim) errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %s", c.Origin, fmt.Sprintf(format, args...))
}

func (c *Claim) setKind(set map[string]setting.Value) error {
	has := func(keys ...string) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return set[key].IsSet() })
	}
	kinds := []bool{has("at_least", "at_most"), has("rises_with"), has("falls_with"), has("no_worse_than")}
	switch {
	case len(slices.DeleteFunc(kinds, func(used bool) bool { return !used })) != 1:
		return c.errorf("a claim needs exactly one of: " +
			"at_least or at_most (or both), rises_with, falls_with, no_worse_than")
	case has("margin") != has("no_worse_than"):
		return c.errorf("no_worse_than and margin go together, as in {no_worse_than: baseline, margin: 0.05}")
	case has("at_least", "at_most"):
		return c.setBounds(set["at_least"], set["at_most"])
	case has("versus") || c.Ratio:
		return c.errorf("versus and %s go only with at_least or at_most", metric.TimeRatio)
	case has("no_worse_than"):
		return c.setMargin(set["no_worse_than"], set["margin"])
	case has("rises_with"):
		return c.setTrend(set["rises_with"], Bound{AtLeast: true})
	default:
		return c.setTrend(set["falls_with"], Bound{})
	}
}

func (c *Claim) setMargin(rival, v setting.Value) error {
	margin := v.Float()
	if !(margin > 0 && margin < c.Metric.Width()) {
		return v.Errorf("use a number above 0 and below %v, in the units of %v", c.Metric.Width(), c.Metric)
	}
	c.Versus = rival
	c.Bounds = []Bound{{Value: margin}}
	if c.Metric.HigherIsBetter {
		c.Bounds = []Bound{{Value: -margin, AtLeast: true}}
	}
	return nil
}

func (c *Claim) setTrend(along setting.Value, bound Bound) error {
	axes := data.Names((*data.Axis).Numeric)
	if data.IsParameter(along.Text) {
		axes = append(axes, along.Text)
	}
	axis, err := along.OneOf(axes...)
	c.Along = setting.Value{Text: axis, Origin: along.Origin}
	c.Bounds = []Bound{bound}
	return err
}

// setBounds refuses a bound at the edge of the metric's range, which either cannot
// fail or cannot be shown by any number of trials.
func (c *Claim) setBounds(atLeast, atMost setting.Value) error {
	lowest := c.Metric.Low
	highest := c.Metric.High
	if c.Versus.IsSet() && !c.Ratio {
		highest = c.Metric.Width()
		lowest = -highest
	}
	for i, v := range []setting.Value{atLeast, atMost} {
		if !v.IsSet() {
			continue
		}
		bound := v.Float()
		switch {
		case bound > lowest && bound < highest:
			c.Bounds = append(c.Bounds, Bound{bound, i == 0})
		case math.IsInf(lowest, -1) && c.Late():
			return v.Errorf("use a finite number")
		case math.IsInf(highest, 1):
			return v.Errorf("use a finite number above %v", lowest)
		default:
			return v.Errorf("use a share strictly between %v and %v, such as 0.95; "+
				"no number of trials can test the ends", lowest, highest)
		}
	}
	if len(c.Bounds) == 2 && c.Bounds[0].Value >= c.Bounds[1].Value {
		return atMost.Errorf("it must be above at_least")
	}
	return nil
}
