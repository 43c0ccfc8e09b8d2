package lineage

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/runner"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// These bound what the checks cost. More would catch rarer changes.
const (
	// checkTime is how long a plugin is given further questions that are not required.
	checkTime = time.Second
	// longestWitness keeps a slow plugin's trials from being fitted over and over.
	longestWitness = 5 * time.Second
	// fewestWitnesses are taken from further trials if the study has fewer cells.
	fewestWitnesses = 4
)

// member is a plugin with its parameters, and the witnesses that it answered alike in two processes.
type member struct {
	*host.Estimator
	witnesses []witness
	// unsteady has the extras that differ between two fits of a trial, as a time does.
	unsteady sync.Map
}

type witness struct {
	question
	observation
}

// questions lists the warm-up problem, and the first trial of each cell. Every shard has the same.
func (c *Config) questions(subject *host.Estimator) (questions []question) {
	kind := subject.Plugin.Kind
	cells := c.Cells
	if kind == wire.KindGenerator {
		drawnByOther := func(cell data.Cell) bool { return c.generatorOf(cell) != subject }
		cells = slices.DeleteFunc(slices.Clone(cells), drawnByOther)
	}
	for trial := 0; trial < c.Trials && len(cells) > 0 && len(questions) < fewestWitnesses; trial++ {
		for _, cell := range runner.Scattered(cells) {
			q := question{subject: subject, seed: c.Source.Seed, cell: cell, trial: trial}
			switch kind {
			case wire.KindEstimator:
				q.estimator = subject
			case wire.KindMetric:
				q.estimator = c.Estimators[len(questions)%len(c.Estimators)]
			}
			questions = append(questions, q)
		}
	}
	switch kind {
	case wire.KindEstimator:
		return slices.Insert(questions, 0, question{subject: subject, estimator: subject})
	case wire.KindMetric:
		return slices.Insert(questions, 0, question{subject: subject})
	default:
		return questions
	}
}

// takeWitnesses asks each plugin in one process, and in the opposite order in another. Chance makes
// their answers differ, and so does anything that is kept from one call to the next.
func (c *Config) takeWitnesses(ctx context.Context, members []*member, options host.Options) error {
	hurried := options
	hurried.LoadTimeout = options.Timeout
	hurried.Timeout = min(options.Timeout, longestWitness)
	if err := inNewProcesses(ctx, hurried, c.Workers, members, c.askFirst); err != nil {
		return err
	}
	return inNewProcesses(ctx, options, c.Workers, members, c.askAgain)
}

func (c *Config) askFirst(ctx context.Context, session *host.Session, m *member) error {
	var spent time.Duration
	for _, q := range c.questions(m.Estimator) {
		o, took, err := c.timed(ctx, session, q)
		if err != nil {
			return err
		}
		if took < min(c.Host.Timeout, longestWitness) && !o.crashed {
			m.witnesses = append(m.witnesses, witness{q, o})
		}
		spent += took
		// Each failure costs a new process.
		if !q.isWarmUp() && (spent > checkTime || o.failed()) {
			break
		}
	}
	return nil
}

// timed is observe, with the time that it took once the plugins were running.
func (c *Config) timed(ctx context.Context, session *host.Session, q question) (observation, time.Duration, error) {
	for _, e := range []*host.Estimator{q.subject, q.estimator, c.generatorOf(q.cell)} {
		if e == nil {
			continue
		}
		if err := session.Start(ctx, e); err != nil {
			return observation{}, 0, err
		}
	}
	start := time.Now()
	o, err := c.observe(ctx, session, q)
	return o, time.Since(start), err
}

func (o observation) failed() bool { return o.found[record.FoundStatus] == float64(record.Failed) }

func (c *Config) askAgain(ctx context.Context, session *host.Session, m *member) error {
	var steady []witness
	for _, w := range slices.Backward(m.witnesses) {
		again, err := c.observe(ctx, session, w.question)
		if err != nil {
			return err
		}
		repeated, err := m.repeats(w.question, w.observation, again)
		if err != nil {
			return err
		}
		if repeated {
			steady = append(steady, w)
		}
	}
	m.witnesses = steady
	return nil
}

// repeats compares the answers of two processes, and notes any extras that differ. A failure in only one
// of them may be the machine's, and proves nothing. Any other difference is an error.
func (m *member) repeats(q question, first, second observation) (bool, error) {
	if first.failed() != second.failed() || len(first.found) == 0 || len(second.found) == 0 {
		return false, nil
	}
	for _, name := range first.differences(second) {
		if !record.IsExtra(name) {
			return false, fmt.Errorf("%s is not repeatable: given %v twice, it gave another %s; "+
				"draw random numbers only from the seed that it is given, and keep nothing from one call to the next; "+
				"if that cannot be helped, give --unrepeatable %[1]s", m.Label, q, name)
		}
		m.unsteady.Store(name, true)
	}
	return true, nil
}

func (m *member) isUnsteady(name string) bool {
	_, found := m.unsteady.Load(name)
	return found
}

// ErrMixed means that a run's results may come from two versions of a plugin.
var ErrMixed = errors.New("this run's results of it are not used")

// confirm has a worker's process answer the witnesses once more.
func (c *Config) confirm(ctx context.Context, session *host.Session, m *member) error {
	for _, w := range m.witnesses {
		if w.failed() || !session.Runs(m.Estimator) {
			continue
		}
		again, err := c.observe(ctx, session, w.question)
		if err != nil {
			return err
		}
		changed := slices.DeleteFunc(w.differences(again), record.IsExtra)
		if len(changed) > 0 && !again.failed() {
			return fmt.Errorf("%s changed during the run: in %v it now gives another %s, so %w; "+
				"if a file or anything else that it reads has changed, run again; if it keeps something "+
				"from one call to the next, mend that, or give --unrepeatable %[1]s",
				m.Label, w.question, changed[0], ErrMixed)
		}
	}
	return nil
}
