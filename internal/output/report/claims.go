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
		Document: func(string) doc.Document { return Claims(plan) },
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
	unit := c.Metric
	if c.Ratio {
		unit = metric.Unknown(metric.TimeRatio) // It is a plain number.
	}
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

type claimsJSON struct {
	Alpha  float64     `json:"alpha"`
	Seed   uint64      `json:"seed"`
	Claims []claimJSON `json:"claims"`
}

type claimJSON struct {
	Name        string           `json:"name"`
	Verdict     string           `json:"verdict"`
	Approximate bool             `json:"approximate"`
	Estimator   string           `json:"estimator"`
	Versus      string           `json:"versus,omitempty"`
	Metric      string           `json:"metric"`
	Comparisons []comparisonJSON `json:"comparisons"`
}

type comparisonJSON struct {
	Cell     data.Cell  `json:"cell"`
	From     *data.Cell `json:"from,omitempty"`
	Verdict  string     `json:"verdict"`
	Estimate doc.Float  `json:"estimate"`
	Low      doc.Float  `json:"low"`
	High     doc.Float  `json:"high"`
	AtLeast  *float64   `json:"at_least,omitempty"`
	AtMost   *float64   `json:"at_most,omitempty"`
	Trials   int        `json:"trials"`
	Needed   int        `json:"trials_needed,omitempty"`
	Notes    []string   `json:"notes,omitempty"`
}

func jsonClaims(plan *claims.Plan) claimsJSON {
	out := claimsJSON{Alpha: plan.Alpha, Seed: plan.Seed}
	for _, c := range plan.Claims {
		claim := claimJSON{
			Name: claimName(c), Verdict: c.Verdict(), Approximate: c.Approximate(),
			Estimator: c.Estimator.Text, Versus: c.Versus.Text, Metric: c.Metric.Name,
		}
		if c.Ratio {
			claim.Metric = metric.TimeRatio
		}
		for _, k := range c.Comparisons {
			row := comparisonJSON{
				Cell: k.Own.Cell, Verdict: k.Verdict,
				Estimate: doc.Float(k.Estimate), Low: doc.Float(k.Low), High: doc.Float(k.High),
				Trials: k.Trials, Needed: k.Needed, Notes: k.Notes,
			}
			if k.Bound.AtLeast {
				row.AtLeast = &k.Bound.Value
			} else {
				row.AtMost = &k.Bound.Value
			}
			if c.Along.IsSet() {
				row.From = &k.Rival.Cell
			}
			claim.Comparisons = append(claim.Comparisons, row)
		}
		out.Claims = append(out.Claims, claim)
	}
	return out
}
