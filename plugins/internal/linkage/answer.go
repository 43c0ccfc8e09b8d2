package linkage

import (
	"context"
	"math"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/plugins/internal/evidence"
)

// Uses lists the side information that the model takes.
var Uses = []string{framework.Blocks, framework.Trusted}

// NoSignal is the warning where the model finds no relation at all.
const NoSignal = "found no rows in place: nearly all have moved, " +
	"or X predicts Y too weakly or not linearly; this is plain least squares"

// These are the other warnings.
const (
	weakSignal = "the signal is too weak to re-link rows; only the coefficients can be trusted"
	someSignal = "the signal is too weak to re-link every row; the coefficients rest on the rows in place"
	onlySums   = "found too few rows in place; the coefficients rest on the sums over blocks and any trusted rows"
	unsure     = "the signal is too weak to be sure of most links; the coefficients rest on the likeliest ones"
	fewRows    = "there are too few rows for so many predictors to show a wrong link; this is plain least squares"
	fewValues  = "the responses take few values, so noise cannot be told from wrong links; this is plain least squares"
)

// Answer is an estimate with its standing.
type Answer struct {
	framework.Estimate
	// Evidence is the log odds of the fit against chance, beyond what the model asks for.
	Evidence float64
	// Unsuited means that no search for links could mean anything on these data.
	Unsuited bool
}

// Answer learns which rows are in place, and then finds partners for the others if it is to relink.
// Where the model does not apply, it warns and returns plain least squares.
func (d *Data) Answer(ctx context.Context, relink bool) (Answer, error) {
	if d.fewRows() {
		return Answer{Estimate: d.warned(d.Unmoved(), fewRows), Unsuited: true}, nil
	}
	if d.discrete() {
		return Answer{Estimate: d.warned(d.Unmoved(), fewValues), Unsuited: true}, nil
	}
	m, err := d.learn(ctx)
	if err != nil {
		return Answer{}, err
	}
	answer, confident, err := m.fromRowsInPlace(ctx, relink)
	found := answer.Evidence > 0
	if err != nil || found && (confident || !m.mostlyMoved()) {
		return answer, err
	}
	// With few rows in place, what is told may be the only way in.
	if relink && d.told() {
		matched, err := d.matchFromSums(ctx)
		switch {
		case err != nil:
			return Answer{}, err
		case matched != nil && matched.confident:
			return Answer{Estimate: d.warned(matched.Estimate(), ""), Evidence: math.Inf(1)}, nil
		case matched != nil && !found:
			return Answer{Estimate: d.warned(matched.Estimate(), unsure), Evidence: math.Inf(1)}, nil
		}
	}
	if found {
		return answer, nil
	}
	return d.fromSums(ctx, relink)
}

// fromRowsInPlace has no evidence if it found none. It reports whether most wrong links are repaired.
func (m *Model) fromRowsInPlace(ctx context.Context, relink bool) (answer Answer, confident bool, _ error) {
	if m.collapsed() {
		return answer, false, nil
	}
	answer.Evidence = m.evidence()
	if !relink {
		answer.Estimate = m.warned(m.weighted(), "")
		return answer, false, nil
	}
	links, err := m.relink(ctx)
	if err != nil {
		return answer, false, err
	}
	warning := weakSignal
	switch {
	case links.confident:
		warning = ""
		// Rows in place that are too few to convince may still have led to links that do.
		if answer.Evidence < evidence.Convincing {
			answer.Evidence = max(answer.Evidence, m.Evidence(links.perm)-evidence.Convincing)
		}
	case links.movedShare() > 0:
		warning = someSignal
	}
	answer.Estimate = m.warned(links.Estimate(), warning)
	return answer, links.confident, nil
}

// warned gives a fit the design's warnings, and one more unless that is "".
func (d *Data) warned(fit framework.Estimate, warning string) framework.Estimate {
	fit.Warnings = d.Plain.Warnings()
	if warning != "" {
		fit.Warnings = append(fit.Warnings, warning)
	}
	return fit
}
