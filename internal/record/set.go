package record

import (
	"cmp"
	"slices"
)

// Set holds outcomes by key. The zero value is empty. It is not safe for
// concurrent use.
type Set struct {
	lists map[Key]*list
	keys  []Key
}

type list struct {
	outcomes []Outcome
	untidy   bool
}

// Add stores an outcome.
func (s *Set) Add(key Key, o Outcome) {
	l := s.lists[key]
	if l == nil {
		if s.lists == nil {
			s.lists = map[Key]*list{}
		}
		l = &list{}
		s.lists[key] = l
		s.keys = append(s.keys, key)
	} else if l.outcomes[len(l.outcomes)-1].Trial >= o.Trial {
		l.untidy = true
	}
	l.outcomes = append(l.outcomes, o)
}

// Keys lists the keys in the order they were first added.
func (s *Set) Keys() []Key { return s.keys }

// Outcomes returns a key's outcomes in order of trial. A trial that was added
// twice counts once: the first success, or else the latest failure. A later success with the same
// accuracy adds its scores to the first.
func (s *Set) Outcomes(key Key) []Outcome {
	l := s.lists[key]
	if l == nil {
		return nil
	}
	if l.untidy {
		tidy := slices.Clone(l.outcomes) // earlier callers may still hold the old order
		slices.SortStableFunc(tidy, func(a, b Outcome) int {
			return cmp.Or(cmp.Compare(a.Trial, b.Trial), cmp.Compare(a.Status, b.Status))
		})
		l.outcomes, l.untidy = tidy[:0], false
		for _, o := range tidy {
			if last := len(l.outcomes) - 1; last < 0 || l.outcomes[last].Trial != o.Trial {
				l.outcomes = append(l.outcomes, o)
			} else if l.outcomes[last].Status == Failed {
				l.outcomes[last] = o
			} else if o.Status == OK {
				l.outcomes[last].absorb(o)
			}
		}
	}
	return l.outcomes
}

func (o *Outcome) absorb(again Outcome) {
	if !o.Values.Agrees(&again.Values) {
		return
	}
	for _, scored := range again.Values.Scores() {
		o.Values.AddScores(scored)
	}
	o.Kept = cmp.Or(again.Kept, o.Kept)
}
