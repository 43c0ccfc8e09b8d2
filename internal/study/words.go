package study

import (
	"maps"
	"slices"
	"strings"

	"github.com/unshuffle/unshuffle/internal/data/synth"
)

// gridWords lists the fixed words that a grid's keys take.
var gridWords = map[string][]string{
	"design":    {synth.Gaussian, synth.Rademacher, synth.StudentT, synth.Correlated},
	"b":         {synth.Diagonal, synth.Gaussian, synth.StableRank},
	"noise":     {synth.Gaussian, synth.StudentT},
	"decimal":   {"point", "comma"},
	"delimiter": {"comma", "semicolon", "tab", "space"},
	"header":    {"none"},
	"formulas":  {"saved"},
}

// usualSpelling returns the word that text is in some letter case, or else text.
func usualSpelling(text string, words []string) string {
	for _, word := range words {
		if strings.EqualFold(text, word) {
			return word
		}
	}
	return text
}

// oneOf returns the choice that the value is, in any letter case.
func (v Value) oneOf(choices ...string) (string, error) {
	word := usualSpelling(v.Text, choices)
	if !slices.Contains(choices, word) {
		return "", v.Errorf("use one of %s", strings.Join(choices, ", "))
	}
	return word, nil
}

// respelled returns a copy in which fixed words, and the n of a share, have their usual spelling.
func (g Grid) respelled() Grid {
	usual := maps.Clone(g)
	for key, values := range g {
		usual[key] = slices.Clone(values)
		for i, v := range values {
			usual[key][i].Text = usualSpelling(v.Text, gridWords[key])
			share, ok := v.share()
			if ok && slices.Contains(wholeAxes, key) {
				usual[key][i].Text = share + "n"
			}
		}
	}
	return usual
}

// respellBesideNames gives their usual spelling to the fixed words that stand where a name
// of the user's could. A label or a parameter that is spelled exactly so keeps its meaning.
func (s Spec) respellBesideNames() {
	labels := map[string]bool{}
	parameters := map[string]bool{}
	for _, e := range s.Estimators {
		labels[e.Label] = true
		labels[e.Plugin] = true
		for _, p := range e.Params {
			parameters[p.Name] = true
		}
	}
	for i, c := range s.Claims {
		if !labels[c.Versus.Text] {
			s.Claims[i].Versus.Text = usualSpelling(c.Versus.Text, []string{Baseline})
		}
	}
	for _, f := range s.Figures {
		for _, key := range []string{"plot", "metric", "log"} {
			f.respell(key, strings.ToLower)
		}
		for _, key := range []string{"against", "lines"} {
			f.respell(key, func(name string) string {
				if parameters[name] {
					return name
				}
				return usualSpelling(name, figureAxes)
			})
		}
	}
}

var figureAxes = append(slices.Clone(synth.Axes), "logdet")

// respell changes each item of a setting's list.
func (f Figure) respell(key string, usual func(string) string) {
	v, ok := f[key]
	if !ok {
		return
	}
	var items []string
	for item := range strings.SplitSeq(v.Text, ",") {
		items = append(items, usual(strings.TrimSpace(item)))
	}
	v.Text = strings.Join(items, ",")
	f[key] = v
}
