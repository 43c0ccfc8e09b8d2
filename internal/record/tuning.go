package record

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/plugin"
)

// MaxTimeouts in a row make a run skip an estimator for the rest of a cell.
const MaxTimeouts = 3

// firstTuningSeed is above every seed that a study may have.
const firstTuningSeed = 1 << 53

// TuningSeed draws the trials on which a study's estimators are tuned. It is even, so a float holds it exactly.
func TuningSeed(seed uint64) uint64 { return firstTuningSeed + 2*seed }

// ForTuning reports whether the source's trials only serve to choose parameters. They are never reported.
func (s Source) ForTuning() bool { return s.Seed >= firstTuningSeed }

// Tuning is an estimator whose parameters are chosen in each cell. The choice is never stored: it follows from the
// candidates' records under the [TuningSeed], so a run and a report make the same one.
type Tuning struct {
	Label, Metric string
	// Trials is the number on which each candidate is judged.
	Trials     int
	Candidates []plugin.Estimator
	// Scorers are those that may give the metric.
	Scorers []*metric.Scorer
}

// Choice is the outcome of a tuning in one cell.
type Choice struct {
	*Tuning
	// Index is the place of the best candidate, and Tied counts the later ones that did just as well.
	Index, Tied int
	// Missing counts the fits that are needed before a choice can be made.
	Missing int
	// Failed counts the fits that failed, since they may have kept a good candidate from winning.
	Failed int
	// Problem says why the metric cannot choose.
	Problem error
	// Unmeasured means that no candidate gave an answer to judge.
	Unmeasured bool
}

// Made reports whether there is a best candidate.
func (c *Choice) Made() bool { return c.Missing == 0 && c.Problem == nil }

// Choose finds the best candidate for the trials of a source, and looks at none of those trials.
func (t *Tuning) Choose(known *Set, source Source) *Choice {
	c := &Choice{Tuning: t}
	source.Seed = TuningSeed(source.Seed)
	var all []Series
	for _, e := range t.Candidates {
		s := Series{Source: source, Estimator: e.In(source.Cell), Scorers: t.Scorers}
		s.Outcomes = Between(known.Outcomes(s.Key()), 0, t.Trials)
		all = append(all, s)
	}
	m := metric.Find(Metrics(all), t.Metric)
	for _, s := range all {
		c.Missing += t.missing(s, m)
		c.Failed += s.Count(Failed)
	}
	if c.Missing > 0 {
		return c
	}
	c.Unmeasured = !slices.ContainsFunc(all, func(s Series) bool { return s.Count(OK) > 0 })
	if c.Unmeasured {
		return c
	}
	c.Problem = t.check(all, m)
	if c.Problem != nil {
		return c
	}
	var standings []standing
	for _, s := range all {
		standings = append(standings, t.standingOf(s, m))
	}
	best := slices.MinFunc(standings, compareStandings)
	c.Index = slices.Index(standings, best)
	for _, later := range standings[c.Index+1:] {
		if later == best {
			c.Tied++
		}
	}
	return c
}

// missing counts the trials that a candidate has yet to be fitted or scored in. It does not wait for those
// that a run skips after time-outs. The metric is nil if no record has it.
func (t *Tuning) missing(s Series, m *metric.Metric) (count int) {
	timeouts := 0
	for _, o := range s.Outcomes {
		if o.Status == Failed && o.Detail.Cause == plugin.CauseTimeout {
			timeouts++
		}
		if o.Status == OK && m != nil && m.Scorer != "" {
			if _, seen := o.Values.ScoredBy(m.Scorer); !seen {
				count++
			}
		}
	}
	if timeouts < MaxTimeouts {
		count += t.Trials - len(s.Outcomes)
	}
	return count
}

// check refuses a metric that cannot rank the candidates, some of which have answered.
func (t *Tuning) check(all []Series, m *metric.Metric) error {
	measured := func(s Series) bool { return s.Count(OK) > 0 && s.Measures(m) }
	switch {
	case m == nil || !slices.ContainsFunc(all, measured):
		if problem := ScoringProblem(all...); problem != "" {
			return fmt.Errorf("no answer has a value of %s; the metric %s", t.Metric, problem)
		}
		return fmt.Errorf("no answer has a value of %s; tune by a metric that the estimator's rows show", t.Metric)
	case m.Unranked:
		return fmt.Errorf("nothing says whether a higher or a lower %s is better; "+
			"tune by a built-in metric, or by a metric plugin's", t.Metric)
	}
	return nil
}

// standing ranks a candidate. A mean over fewer trials would flatter one that fails on the hard ones, so the
// number of trials without a value comes first.
type standing struct {
	gaps int
	// loss is the metric's mean, negated if higher is better.
	loss float64
}

func compareStandings(a, b standing) int {
	return cmp.Or(cmp.Compare(a.gaps, b.gaps), cmp.Compare(a.loss, b.loss))
}

func (t *Tuning) standingOf(s Series, m *metric.Metric) standing {
	var values []float64
	for _, o := range s.Outcomes {
		if v := o.Value(m); !math.IsNaN(v) {
			values = append(values, v)
		}
	}
	own := standing{gaps: t.Trials - len(values)}
	if len(values) > 0 {
		own.loss = stat.Mean(values, nil)
	}
	if m.HigherIsBetter {
		own.loss = -own.loss
	}
	return own
}

// Series returns the chosen candidate's records under the tuning's label. It has none until a choice is made.
func (t *Tuning) Series(known *Set, source Source) Series {
	choice := t.Choose(known, source)
	s := Series{Source: source, Estimator: t.Candidates[choice.Index].In(source.Cell), Choice: choice}
	s.Label = t.Label
	if choice.Made() {
		s.Outcomes = known.Outcomes(s.Key())
	}
	return s
}

// Varied lists the parameters in which the candidates differ.
func (t *Tuning) Varied() []string {
	varied := map[string]bool{}
	first := parameters(t.Candidates[0])
	for _, e := range t.Candidates[1:] {
		own := parameters(e)
		for _, name := range slices.Concat(slices.Collect(maps.Keys(first)), slices.Collect(maps.Keys(own))) {
			if own[name] != first[name] {
				varied[name] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(varied))
}

// Setting spells the chosen parameters, as in c=2:sigma=known. It is "" if nothing was chosen.
func (c *Choice) Setting() string {
	if c == nil || !c.Made() {
		return ""
	}
	values := parameters(c.Candidates[c.Index])
	var pairs []string
	for _, name := range c.Varied() {
		pairs = append(pairs, name+"="+cmp.Or(values[name], "default")) // A key may leave a default out.
	}
	return strings.Join(pairs, ":")
}

func parameters(e plugin.Estimator) (values map[string]string) {
	_ = json.Unmarshal([]byte(e.Params), &values) // An identity's are valid.
	return values
}
