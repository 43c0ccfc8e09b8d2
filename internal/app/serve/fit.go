package serve

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/internal/app/fitting"
	"github.com/unshuffle/unshuffle/internal/data/linked"
	"github.com/unshuffle/unshuffle/internal/fit"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/output/fitreport"
	"github.com/unshuffle/unshuffle/internal/pipe"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
)

var statuses = []string{fit.Kept, fit.Doubtful, fit.Relinked, fit.Dropped, fit.Duplicate}

func (c *call) fit(ctx context.Context) error {
	r := fitting.Request{Source: linked.Source{File: linked.ArraysName, Given: c.request.arrays()}}
	if err := c.request.set(r.Options(c.app.Defaults)); err != nil {
		return err
	}
	result, err := fitting.Fit(ctx, c.app, r)
	if err != nil {
		return err
	}
	return c.addFit(result)
}

// addFit follows the rows and the columns as the client gave them.
func (c *call) addFit(r fit.Result) error {
	if len(r.Fits) != 1 {
		return errors.New("estimator: name one, not several")
	}
	f := r.Fits[0]
	switch {
	case f.Failure != nil:
		return fmt.Errorf("%s failed: %w", f.Label, &host.Failure{Detail: *f.Failure})
	case f.NotApplicable != "":
		return fmt.Errorf("%s is not applicable: %s", f.Label, f.NotApplicable)
	case f.Terms == nil:
		return fmt.Errorf("%s gives no coefficients, so it can be used only to estimate", f.Label)
	}
	if f.Doubts != nil {
		reasons := strings.TrimSuffix(strings.Join(append(slices.Clone(f.Doubts), r.Remedy(f)), "; "), "; ")
		c.notes.add(plugin.Doubt.Notes("doubtful: " + f.Caution() + " Why: " + reasons)...)
	}
	c.notes.add(plugin.Remark.Notes(slices.Concat(r.Notes, r.RowNotes)...)...)
	c.notes.add(slices.DeleteFunc(f.Notes(), func(note plugin.Note) bool { return note.Kind == plugin.Doubt })...)
	share := f.Share()
	c.add(
		pipe.TextField("estimator", f.Label), pipe.TextField("method", f.Method), pipe.TextField("trust", f.Trust()),
		pipe.TextField("intervals", f.Intervals()), texts("doubts", f.Doubts), vector("sigma", f.Sigma),
		vector("moved_share", []float64{share.Estimate, share.Low, share.High}), number("level", &r.Level),
		number("ceiling", f.Ceiling), pipe.FlagField("gaussian", f.Errors != nil && f.Errors.Gaussian),
		pipe.TextField("family", r.Family.Name), pipe.TextField("link", r.Family.Link),
		pipe.TextField("ratio", r.Family.Ratio),
	)
	c.addTerms(r, f)
	c.addAliases(r)
	c.addLinks(r, f)
	return c.addSummary(r)
}

// addTerms puts any intercept first. A column that was left out has NaN.
func (c *call) addTerms(r fit.Result, f *fit.Fit) {
	count, responses := f.Terms.Dims()
	first := count - len(r.XNames)
	own := slices.Repeat([]int{-1}, first+len(c.request.Texts("x_names")))
	copy(own, assign.Identity(first))
	for j, given := range r.XColumns {
		own[first+given] = first + j
	}
	terms := func(at func(term, response int) float64) *mat.Dense {
		return tabulate(len(own), responses, func(i, response int) float64 {
			if own[i] < 0 {
				return math.NaN()
			}
			return at(own[i], response)
		})
	}
	c.addParts(terms, func(i, response int) fit.Term { return f.Term(i, response, r.Level) })
	var shares []float64
	for i, assumed := range f.Sensitivity {
		shares = append(shares, assumed.Share)
		c.add(matrix(fmt.Sprint("sensitivity.", i), terms(assumed.Terms.At)))
	}
	c.add(vector("assumed_shares", shares))
	addErrors := func(prefix string, e *fit.Errors) {
		c.add(vector(prefix+"freedom", mat.Col(nil, 0, terms(func(i, _ int) float64 { return e.Freedom[i] }))))
		if e.Covariance == nil {
			return
		}
		size := len(own) * responses
		c.add(matrix(prefix+"covariance", tabulate(size, size, func(a, b int) float64 {
			i, j := own[a%len(own)], own[b%len(own)]
			if i < 0 || j < 0 {
				return math.NaN()
			}
			return e.Covariance.At(a/len(own)*count+i, b/len(own)*count+j)
		})))
	}
	if f.Errors != nil {
		addErrors("", f.Errors)
	}
	// An open range has only one end, and gives no interval for a sum of terms.
	for i := 0; len(f.Range) > 1 && i < len(f.Range); i++ {
		end := f.Range[i]
		prefix := rangePrefix(i)
		c.add(matrix(prefix+"estimates", terms(end.Terms.At)))
		c.add(matrix(prefix+"standard_errors", terms(end.Errors.Standard.At)))
		addErrors(prefix, end.Errors)
	}
}

// rangePrefix starts the fields of one fit in a doubtful fit's range. A client sends them back unread.
func rangePrefix(i int) string { return fmt.Sprint("range.", i, ".") }

// earlierFit is one that the client sends back.
func (r request) earlierFit(prefix string) *fit.Fit {
	f := &fit.Fit{Terms: r.matrix(prefix + "estimates")}
	if freedom := r.numbers(prefix + "freedom"); len(freedom) > 0 {
		f.Errors = &fit.Errors{Standard: r.matrix(prefix + "standard_errors"), Freedom: freedom}
		f.Errors.Covariance = r.matrix(prefix + "covariance")
	}
	return f
}

// addAliases sends a row of weights for each column that was left out. A prediction can be estimated only
// if each row's weighted sum of its intercept and predictors is within that row's slack of 0.
func (c *call) addAliases(r fit.Result) {
	if r.Aliases == nil {
		return
	}
	first := len(fit.TermNames(r.Data)) - len(r.XNames)
	weights := mat.NewDense(len(r.Aliases), first+len(c.request.Texts("x_names")), nil)
	var slack []float64
	for i, alias := range r.Aliases {
		if r.Intercept {
			weights.Set(i, 0, alias.Offset)
		}
		for j, weight := range alias.Weights {
			weights.Set(i, first+r.XColumns[j], weight)
		}
		weights.Set(i, first+alias.Column, -1)
		slack = append(slack, alias.Slack)
	}
	c.add(matrix("aliases", weights), vector("alias_slack", slack))
}

// addParts sends a matrix for each part of a Term.
func (c *call) addParts(shape func(func(i, j int) float64) *mat.Dense, at func(i, j int) fit.Term) {
	known := map[[2]int]fit.Term{}
	part := func(name string, of func(fit.Term) float64) pipe.Field {
		return matrix(name, shape(func(i, j int) float64 {
			if _, ok := known[[2]int{i, j}]; !ok {
				known[[2]int{i, j}] = at(i, j)
			}
			return of(known[[2]int{i, j}])
		}))
	}
	c.add(
		part("estimates", func(t fit.Term) float64 { return t.Estimate }),
		part("standard_errors", func(t fit.Term) float64 { return t.Error }),
		part("low", func(t fit.Term) float64 { return t.Low }),
		part("high", func(t fit.Term) float64 { return t.High }),
		part("p_values", func(t fit.Term) float64 { return t.P }),
	)
}

// addLinks leaves a dropped row in its place, with no probabilities.
func (c *call) addLinks(r fit.Result, f *fit.Fit) {
	spread := func(values []float64) (all []float64) {
		if values != nil {
			all = slices.Repeat([]float64{math.NaN()}, len(r.IDs))
		}
		for i, v := range values {
			all[r.Used[i]] = v
		}
		return all
	}
	c.add(vector("in_place", spread(f.InPlace)), vector("link_probability", spread(f.LinkProbability)))
	c.add(wholes("dropped", r.Dropped()))
	if f.Permutation != nil {
		perm := assign.Identity(len(r.IDs))
		for i, j := range f.Permutation {
			perm[r.Used[i]] = r.Used[j]
		}
		c.add(wholes("permutation", perm))
	}
	var codes []int
	var partners, chances []float64
	links, _ := r.Links()
	for _, link := range links {
		codes = append(codes, slices.Index(statuses, link.Status))
		partner, chance := math.NaN(), math.NaN()
		if link.HasPartner() {
			partner, chance = float64(link.Partner), link.PartnerProbability
		}
		partners, chances = append(partners, partner), append(chances, chance)
	}
	c.add(wholes("status", codes), texts("statuses", statuses))
	c.add(vector("partner", partners), vector("partner_probability", chances))
}

func (c *call) addSummary(r fit.Result) error {
	var text, html strings.Builder
	summary := fitreport.Layout(r)
	err := errors.Join(summary.Write(&text, doc.Table), summary.WriteFragment(&html))
	c.add(pipe.TextField("text", text.String()))
	c.add(pipe.TextField("html", html.String()))
	return err
}

// combine gives intervals for weighted sums of an earlier fit's terms, which the client sends back.
func (c *call) combine(context.Context) error {
	r := c.request
	f := r.earlierFit("")
	for r.matrix(rangePrefix(len(f.Range))+"estimates") != nil {
		f.Range = append(f.Range, r.earlierFit(rangePrefix(len(f.Range))))
	}
	level := r.number("level", 0)
	if !(level > 0 && level < 1) {
		return fmt.Errorf("level %v: use a level between 0 and 1, such as 0.9", level)
	}
	weights := r.matrix("weights")
	responses := f.Terms.RawMatrix().Cols
	noise := append(r.numbers("noise"), make([]float64, responses)...)
	shape := func(at func(i, j int) float64) *mat.Dense { return tabulate(weights.RawMatrix().Rows, responses, at) }
	withheld := false
	c.addParts(shape, func(i, response int) fit.Term {
		t := f.Combine(weights.RawRowView(i), response, level, noise[response])
		withheld = withheld || math.IsNaN(t.Low) && !math.IsNaN(t.Estimate)
		return t
	})
	if withheld && f.Errors == nil && f.Range == nil {
		c.notes.add(plugin.Warning.Notes("this fit has no intervals; its summary says why")...)
	} else if withheld {
		c.notes.add(plugin.Warning.Notes("some intervals are missing: a term has none, or the predictors are " +
			"too nearly collinear for their covariance; centring them may help")...)
	}
	return nil
}
