package study

import (
	"cmp"

	"github.com/unshuffle/unshuffle/internal/setting"
)

const setUpKey = "suite"

// SetUp is what a study file says of itself as a part of a suite. Only compare suite reads it.
type SetUp struct {
	Version, About, Follows, Differs setting.Value
	// Score names the share by which estimators are ranked.
	Score setting.Value
	// QuickData and QuickTrials take the place of the study's own in a quick run.
	QuickData     Grid
	QuickSettings Settings
}

func (n node) setUp() (s SetUp, err error) {
	const quickKey = "quick"
	options := []setting.Option{
		setting.Written(&s.Version, "version", "", ""), setting.Written(&s.About, "about", "", ""),
		setting.Written(&s.Follows, "follows", "", ""), setting.Written(&s.Differs, "differs", "", ""),
		setting.Written(&s.Score, "score", "", ""),
	}
	fields, err := n.fields(append(setting.Names(options), quickKey))
	for _, field := range fields {
		err = cmp.Or(err, field.set(options))
		if field.key == quickKey {
			err = cmp.Or(err, s.setQuick(field))
		}
	}
	return s, err
}

func (s *SetUp) setQuick(n node) (err error) {
	const trialsKey = "trials"
	s.QuickData, err = n.grid(trialsKey)
	if trials := s.QuickData[trialsKey]; trials != nil {
		delete(s.QuickData, trialsKey)
		return s.QuickSettings.Options(trialsKey)[0].Set(trials[0])
	}
	return err
}

// Quick is the study on the points and trials of a quick run.
func (s Spec) Quick() Spec {
	return s.Override(Spec{Grids: []Grid{s.SetUp.QuickData}, Settings: s.SetUp.QuickSettings})
}
