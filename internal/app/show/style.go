package show

import (
	"cmp"
	"slices"

	"github.com/unshuffle/unshuffle/internal/group"
	"github.com/unshuffle/unshuffle/internal/output/figure"
	"github.com/unshuffle/unshuffle/internal/output/tex"
	"github.com/unshuffle/unshuffle/internal/store"
	"github.com/unshuffle/unshuffle/internal/study"
)

// StyleOf is that of one study file.
func StyleOf(spec study.Spec) (style figure.Style) {
	style.Add(spec)
	return style
}

// StoredStyle takes the looks from the latest run of each study. It takes names from earlier runs too,
// since their records are still shown.
func StoredStyle(runs []store.Run) (style figure.Style) {
	latest := map[string]string{}
	for _, run := range runs {
		latest[run.Study] = run.StudyText
		for _, e := range run.Estimators {
			style.Others = append(style.Others, e.Label)
		}
	}
	style.Others = group.Distinct(style.Others)
	type file struct{ path, text string }
	for _, f := range group.Keys(runs, func(run store.Run) file { return file{run.Study, run.StudyText} }) {
		spec, err := study.Parse(f.path, []byte(f.text))
		switch {
		case err != nil: // The run was from flags, or from a study that this version cannot read.
		case latest[f.path] == f.text:
			style.Add(spec)
		default:
			style.Names = append(style.Names, spec.Names()...)
		}
	}
	return style
}

// Styled returns the figures with a study's style.
func Styled(specs []figure.Spec, style figure.Style) []figure.Spec {
	specs = slices.Clone(specs)
	for i := range specs {
		specs[i].Style = style
	}
	return specs
}

// CheckStyle refuses, before any work, looks and highlights that are badly written. If the study's names will be
// drawn or go into LaTeX, as they do in any figure, it also refuses maths in them that cannot be set.
func CheckStyle(style figure.Style, specs []figure.Spec, labels []string, typeset bool) error {
	err := style.Check(labels)
	for _, spec := range specs {
		err = cmp.Or(err, spec.CheckHighlight(labels))
	}
	if typeset || len(specs) > 0 {
		err = cmp.Or(err, tex.Check(style.Names...))
	}
	return err
}
