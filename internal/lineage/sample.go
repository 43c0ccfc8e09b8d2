package lineage

import (
	"cmp"
	"slices"
	"time"

	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/internal/group"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/runner"
	"github.com/unshuffle/unshuffle/internal/store"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// mostSamples bounds those of a plugin that are not required. They miss a change to a tenth of the
// trials 3% of the time.
const mostSamples = 32

// sample is a stored trial that can be repeated.
type sample struct {
	question
	member *member
	stored observation
	took   time.Duration
	// required samples are repeated however long they take.
	required bool
}

// samples requires a trial in each of the study's cells, and adds quick ones from all that is stored.
// A shard requires only one, since there may be more shards than trials.
func (c *Config) samples(m *member, code *store.Code) []sample {
	if slices.ContainsFunc(c.Rerun, m.sameWork) {
		return nil
	}
	version := plugin.Identity{Name: m.Name, Params: m.Params}
	version.Fingerprint = plugin.Fingerprint(code.Fingerprint, c.reruns(m.Estimator, code.Fingerprint))
	var all [][]sample
	for _, key := range runner.Scattered(c.Stored.Records.Keys()) {
		if series := c.samplesIn(key, m, version); series != nil {
			all = append(all, series)
		}
	}
	slices.SortStableFunc(all, func(a, b []sample) int { return cmp.Compare(a[0].reliance(), b[0].reliance()) })
	if m.Plugin.Kind == wire.KindGenerator {
		// The series of one cell and seed all had the same data, so the first stands for them.
		sourceOf := func(s []sample) record.Source { return record.Source{Seed: s[0].seed, Cell: s[0].cell} }
		bySource := group.By(all, sourceOf)
		all = nil
		for _, alike := range bySource {
			all = append(all, alike[0])
		}
	}

	var required, others []sample
	listed := map[data.Cell]bool{}
	for _, cell := range c.Cells {
		listed[unversioned(cell)] = true
	}
	covered := map[data.Cell]bool{}
	for round := range mostSamples {
		for _, series := range all {
			if round >= len(series) {
				continue
			}
			s := series[round]
			sameSeed := s.seed == c.Source.Seed || s.seed == record.TuningSeed(c.Source.Seed)
			inStudy := sameSeed && (c.Searching || listed[unversioned(s.cell)])
			s.required = inStudy && !covered[s.cell] && (!c.Sharded || required == nil)
			if s.required {
				covered[s.cell] = true
				required = append(required, s)
			} else if s.took < checkTime && len(others) < mostSamples {
				others = append(others, s)
			}
		}
	}
	return append(required, others...)
}

// reliance is lower for a sample that depends less on other plugins.
func (s sample) reliance() int {
	switch {
	case s.estimator == nil:
		return 0
	case s.estimator.Builtin():
		return 1
	default:
		return 2
	}
}

// samplesIn spreads over a series, and begins with its first and last trials.
func (c *Config) samplesIn(key record.Key, m *member, version plugin.Identity) (samples []sample) {
	kind := m.Plugin.Kind
	if !c.canDraw(key.Source, m, version) || kind == wire.KindEstimator && key.Identity != version {
		return nil
	}
	estimator := m.Estimator
	if kind != wire.KindEstimator {
		estimator = c.repeatableEstimator(key.Identity)
	}
	scorer := store.ScorerID(version)
	outcomes := c.Stored.Records.Outcomes(key)
	for _, i := range spread(len(outcomes)) {
		o := outcomes[i]
		s := sample{question: question{m.Estimator, key.Seed, key.Cell, o.Trial, estimator}, member: m}
		// A record from before there were signatures shows its data only through a fit.
		drawSuffices := kind == wire.KindGenerator && o.Drawn != 0
		if drawSuffices {
			s.estimator = nil
		} else if o.Status == record.OK {
			s.took = time.Duration(o.Value(metric.Seconds) * float64(time.Second))
		}
		s.stored = c.read(s.question, o, scorer)
		// A failure may have been the machine's, and --retry-failed is for those.
		if (drawSuffices || estimator != nil) && len(s.stored.found) > 0 && !s.stored.failed() {
			samples = append(samples, s)
		}
		if len(samples) == mostSamples {
			break
		}
	}
	return samples
}

// spread lists the numbers below count: the first, the last, and then the others scattered.
func spread(count int) []int {
	numbers := assign.Identity(count)
	if count <= 2 {
		return numbers
	}
	return slices.Insert(runner.Scattered(numbers[:count-1]), 1, count-1)
}

// canDraw reports whether this run can draw the source's data. A generator's own samples must be its version's.
func (c *Config) canDraw(source record.Source, m *member, version plugin.Identity) bool {
	cell := source.Cell
	hasFile := cell.File() == "" || c.Source.Files[cell.File()] != nil
	if source.Generator != synth.Version || cell.Unknown() != nil || !hasFile {
		return false
	}
	generator := c.generatorOf(cell)
	if m.Plugin.Kind == wire.KindGenerator {
		return generator == m.Estimator && cell.Generator() == version.Tag()
	}
	return cell.Generator() == "" || generator != nil && cell.Generator() == generator.Tag()
}

// repeatableEstimator returns the study's estimator that has the hash of a stored one, or nil.
func (c *Config) repeatableEstimator(stored plugin.Identity) *host.Estimator {
	for _, e := range c.Estimators {
		same := e.Name == stored.Name && e.Params == stored.Params && e.Hash() == stored.Hash()
		if same && !slices.Contains(c.Unrepeatable, e) {
			return e
		}
	}
	return nil
}
