package lineage

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/plugin/uses"
	"github.com/unshuffle/unshuffle/internal/store"
)

// slowdown is how many times longer than before a stored trial may take on this machine.
const slowdown = 10

// objection says why a plugin is not a stored version.
type objection string

func (o objection) Error() string { return string(o) }

// verify returns an objection if the family is not this stored version.
func (f *family) verify(ctx context.Context, code *store.Code) error {
	changed, err := code.Used.Changed(f.plugin.File)
	if err != nil {
		return err
	}
	if changed != "" {
		return objection(changed + " differs")
	}
	if name := code.Witnesses.Conflict(f.witnesses()); name != "" {
		return objection("in the same trial it gives another " + name)
	}
	// A ledger of their own shows what the stored trials use, apart from the witnesses.
	refits := newLedger(f.Config)
	if err := f.refit(ctx, code, refits.Following(f.Host)); err != nil {
		return err
	}
	// Other code may agree in the trials that were fitted again, and differ in the rest.
	now := refits.familyOf(f.members[0].Estimator).used()
	for _, path := range f.unhashed(now).Code() {
		if code.Used.Files[path] == "" {
			return objection("it uses " + path + ", which the stored records do not account for")
		}
	}
	f.entry.Add(uses.Set{Packages: now.Packages})
	return nil
}

// refit repeats some of the version's stored trials. The error is an objection if one comes out otherwise.
func (f *family) refit(ctx context.Context, code *store.Code, options host.Options) error {
	var samples []sample
	for _, m := range f.checked() {
		samples = append(samples, f.samples(m, code)...)
	}
	if len(samples) == 0 {
		return nil
	}
	var total time.Duration
	spent := map[*member]*atomic.Int64{}
	for _, s := range samples {
		if s.required {
			total += s.took
		}
		spent[s.member] = new(atomic.Int64)
	}
	longest := slices.MaxFunc(samples, func(a, b sample) int { return cmp.Compare(a.took, b.took) })
	options.Timeout = max(options.Timeout, slowdown*longest.took)
	workers := min(f.Workers, 1+int(total/checkTime))
	repeat := func(ctx context.Context, session *host.Session, s sample) error {
		if !s.required && time.Duration(spent[s.member].Load()) > checkTime {
			return nil
		}
		now, took, err := f.timed(ctx, session, s.question)
		if err != nil {
			return err
		}
		spent[s.member].Add(int64(took))
		return f.compare(ctx, options, s, now)
	}
	if wait := total / time.Duration(workers); wait > longestWitness {
		f.Notef("checking that %s has not changed, by fitting stored trials again (about %v)",
			f.members[0].Label, wait.Round(time.Second))
	}
	return inNewProcesses(ctx, options, workers, samples, repeat)
}

// compare holds a difference against the plugin only if a second process shows it too.
func (f *family) compare(ctx context.Context, options host.Options, s sample, now observation) error {
	changed := slices.DeleteFunc(s.stored.differences(now), s.member.isUnsteady)
	if len(changed) == 0 {
		return nil
	}
	session := host.NewSession(options)
	defer session.Close()
	again, err := f.observe(ctx, session, s.question)
	if err != nil {
		return err
	}
	repeated, err := s.member.repeats(s.question, now, again)
	changed = slices.DeleteFunc(changed, s.member.isUnsteady)
	if !repeated || len(changed) == 0 {
		return err
	}
	return objection(fmt.Sprintf("%v now gives another %s", s.question, changed[0]))
}
