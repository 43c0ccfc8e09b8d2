package report

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/unshuffle/unshuffle/internal/analysis/claims"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/output/doc"
)

// ClaimFormats lists those that verdicts have.
var ClaimFormats = []string{doc.Table, doc.Markdown, doc.JSON}

// ClaimsOutput is the verdicts in each form.
func ClaimsOutput(plan *claims.Plan) doc.Output {
	return doc.Output{
		Document: func() doc.Document { return Claims(plan) },
		JSON:     func() any { return jsonClaims(plan) },
	}
}

// Claims has a section for each claim, and a count of the verdicts.
func Claims(plan *claims.Plan) (d doc.Document) {
	for _, c := range plan.Claims {
		d = append(d, claimSection(c, plan.GridNames))
	}
	tally := fmt.Sprintf("%s: %d held, %d failed, %d undecided", doc.Count(len(plan.Claims), "claim"),
		plan.Count(claims.Holds), plan.Count(claims.Fails), plan.Count(claims.Undecided))
	closing := fmt.Sprintf("%s (seed %d; the intervals share alpha %g)", tally, plan.Seed, plan.Alpha)
	return append(d, doc.Remarks(closing))
}

func claimName(c *claims.Claim) string { return cmp.Or(c.Name, c.Subject()) }

// claimUnit is what the bounds are on. A ratio of times is a plain number.
func claimUnit(c *claims.Claim) *metric.Metric {
	if c.Ratio {
		return metric.Unknown(metric.TimeRatio)
	}
	return c.Metric
}

func claimSection(c *claims.Claim, names data.GridNames) doc.Section {
	verdict := strings.ToUpper(c.Verdict())
	if c.Approximate() {
		verdict += " (approximate)"
	}
	s := doc.Section{
		Title:       verdict + ": " + claimName(c),
		Header:      []string{"cell", "estimate", "interval", "bound", "trials", "verdict"},
		TextColumns: 1,
	}
	if c.BySignTest() {
		s.Note(c.Subject() + "; decided by the sign test, which is sharper than the interval")
	} else {
		s.Note(c.Subject())
	}
	unit := claimUnit(c)
	for _, k := range c.Comparisons {
		where := comparisonCell(c, k, names)
		relation := "≤ "
		if k.Bound.AtLeast {
			relation = "≥ "
		}
		estimate := MetricValue(unit, k.Estimate)
		bound := relation + MetricValue(unit, k.Bound.Value)
		interval := Span(unit, k.Interval)
		s.Rows = append(s.Rows, []string{where, estimate, interval, bound, strconv.Itoa(k.Trials), k.Verdict})
		for _, text := range k.Notes {
			if len(c.Comparisons) > 1 {
				text = where + ": " + text
			}
			s.Note(text)
		}
	}
	return s
}

// comparisonCell shows a trend's two values in the place of one.
func comparisonCell(c *claims.Claim, k *claims.Comparison, names data.GridNames) string {
	if !c.Along.IsSet() {
		return names.Caption(k.Own.Cell)
	}
	settings := k.Own.Cell.Settings()
	if k.Own.Cell.Text(c.Along.Text) == "" { // A caption leaves out a default, but a trend may end at one.
		settings = append(settings, data.Setting{Axis: c.Along.Text, Value: k.Own.Cell.Value(c.Along.Text)})
	}
	for i, s := range settings {
		if from := k.Rival.Cell.Value(s.Axis); from != s.Value {
			settings[i].Value = from + "→" + s.Value
		}
	}
	return names.Shared(k.Own.Cell, k.Rival.Cell).Describe(settings)
}

func jsonClaims(plan *claims.Plan) object {
	var all []object
	for _, c := range plan.Claims {
		var comparisons []object
		for _, k := range c.Comparisons {
			comparisons = append(comparisons, jsonComparison(c, k))
		}
		all = append(all, object{
			"name": claimName(c), "verdict": c.Verdict(), "approximate": c.Approximate(),
			"estimator": c.Estimator.Text, "metric": claimUnit(c).Name, "comparisons": comparisons,
		}.withOptional(object{"versus": c.Versus.Text}))
	}
	return object{"alpha": plan.Alpha, "seed": plan.Seed, "claims": all}
}

func jsonComparison(c *claims.Claim, k *claims.Comparison) object {
	o := jsonInterval(k.Interval).with(object{"cell": &k.Own.Cell, "verdict": k.Verdict, "trials": k.Trials})
	if k.Bound.AtLeast {
		o["at_least"] = k.Bound.Value
	} else {
		o["at_most"] = k.Bound.Value
	}
	if c.Along.IsSet() {
		o["from"] = &k.Rival.Cell
	}
	return o.withOptional(object{"trials_needed": k.Needed, "notes": k.Notes})
}
