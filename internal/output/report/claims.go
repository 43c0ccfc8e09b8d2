package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/unshuffle/unshuffle/internal/analysis/claims"
	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/study"
)

// ClaimFormats lists what WriteClaims accepts.
var ClaimFormats = []string{Table, Markdown, JSON}

// WriteClaims writes the verdicts.
func WriteClaims(out io.Writer, format string, plan *claims.Plan) error {
	if format == JSON {
		return WriteJSON(out, jsonClaims(plan))
	}
	return Claims(plan).Write(out, format)
}

// Claims has a section for each claim, and a count of the verdicts.
func Claims(plan *claims.Plan) (d Document) {
	for _, c := range plan.Claims {
		d = append(d, claimSection(c))
	}
	return append(d, Section{Notes: []Note{{Text: fmt.Sprintf("%s: %d held, %d failed, %d undecided (seed %d; the intervals share alpha %g)",
		Count(len(plan.Claims), "claim"), plan.Count(claims.Holds), plan.Count(claims.Fails), plan.Count(claims.Undecided), plan.Seed, plan.Alpha)}}})
}

func claimName(c *claims.Claim) string { return cmp.Or(c.Name, c.Subject()) }

func claimSection(c *claims.Claim) Section {
	verdict := strings.ToUpper(c.Verdict())
	if c.Approximate() {
		verdict += " (approximate)"
	}
	s := Section{Title: verdict + ": " + claimName(c), Header: []string{"cell", "estimate", "interval", "bound", "trials", "verdict"}, TextColumns: 1}
	s.Notes = []Note{{Text: c.Subject()}}
	straddles := func(k *claims.Comparison) bool {
		return k.Verdict != claims.Undecided && k.Bound.Value == 0 && k.Low < 0 && k.High > 0
	}
	if c.Metric == record.Recovery && slices.ContainsFunc(c.Comparisons, straddles) {
		s.Notes[0].Text += "; decided by the sign test, which is sharper than the interval"
	}
	unit := c.Metric
	if c.Ratio {
		unit = record.BError // a plain number
	}
	for _, k := range c.Comparisons {
		where := comparisonCell(c, k)
		relation := "≤ "
		if k.Bound.AtLeast {
			relation = "≥ "
		}
		s.Rows = append(s.Rows, []string{
			where, MetricValue(unit, k.Estimate), Span(unit, k.Low, k.High), relation + MetricValue(unit, k.Bound.Value), strconv.Itoa(k.Trials), k.Verdict,
		})
		for _, text := range k.Notes {
			if len(c.Comparisons) > 1 {
				text = where + ": " + text
			}
			s.Notes = append(s.Notes, Note{Text: text})
		}
	}
	return s
}

// comparisonCell shows a trend's two values in the place of one.
func comparisonCell(c *claims.Claim, k *claims.Comparison) string {
	if !c.Along.IsSet() {
		return k.Own.Cell.String()
	}
	before := k.Rival.Cell.Values()
	settings := k.Own.Cell.Settings()
	for i, s := range settings {
		if from := before[slices.Index(synth.Axes, s.Axis)]; from != s.Value {
			settings[i].Value = from + "→" + s.Value
		}
	}
	return synth.Describe(settings)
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
	Cell     synth.Cell  `json:"cell"`
	From     *synth.Cell `json:"from,omitempty"`
	Verdict  string      `json:"verdict"`
	Estimate Float       `json:"estimate"`
	Low      Float       `json:"low"`
	High     Float       `json:"high"`
	AtLeast  *float64    `json:"at_least,omitempty"`
	AtMost   *float64    `json:"at_most,omitempty"`
	Trials   int         `json:"trials"`
	Needed   int         `json:"trials_needed,omitempty"`
	Notes    []string    `json:"notes,omitempty"`
}

func jsonClaims(plan *claims.Plan) claimsJSON {
	out := claimsJSON{Alpha: plan.Alpha, Seed: plan.Seed}
	for _, c := range plan.Claims {
		claim := claimJSON{claimName(c), c.Verdict(), c.Approximate(), c.Estimator.Text, c.Versus.Text, c.Metric.String(), nil}
		if c.Ratio {
			claim.Metric = study.TimeRatio
		}
		for _, k := range c.Comparisons {
			row := comparisonJSON{
				Cell: k.Own.Cell, Verdict: k.Verdict, Estimate: Float(k.Estimate), Low: Float(k.Low), High: Float(k.High),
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
