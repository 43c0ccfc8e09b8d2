package study

import (
	"maps"
	"slices"
	"strings"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/setting"
)

// respelled returns a copy in which fixed words, and the n of a share, have their usual spelling.
func (g Grid) respelled() Grid {
	usual := maps.Clone(g)
	for key, values := range g {
		axis := data.Find(key)
		if axis == nil {
			continue
		}
		usual[key] = slices.Clone(values)
		for i, v := range values {
			usual[key][i].Text = setting.UsualSpelling(v.Text, axis.Words)
			if share, ok := v.Share(); ok && axis.Whole() {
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
			s.Claims[i].Versus.Text = setting.UsualSpelling(c.Versus.Text, []string{Baseline})
		}
	}
	figureAxes := append(data.Names(nil), "logdet")
	asAxis := func(name string) string {
		if parameters[name] {
			return name
		}
		return setting.UsualSpelling(name, figureAxes)
	}
	for i := range s.Figures {
		f := &s.Figures[i]
		for _, v := range []*setting.Value{&f.Plot, &f.Log} {
			respellItems(v, strings.ToLower)
		}
		f.Metric.Text = setting.UsualSpelling(f.Metric.Text, builtinMetrics())
		respellItems(&f.Against, asAxis)
		respellItems(&f.Lines, asAxis)
	}
}

// respellItems changes each item of a setting's list.
func respellItems(list *setting.Value, usual func(string) string) {
	var items []string
	for _, item := range list.Items() {
		items = append(items, usual(item.Text))
	}
	list.Text = strings.Join(items, ",")
}
