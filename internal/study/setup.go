package study

import (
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

func (n node) setUp() (SetUp, error) {
	set, quick, err := n.scalars([]string{"version", "about", "follows", "differs", "score", "quick"}, "quick")
	s := SetUp{
		Version: set["version"], About: set["about"], Follows: set["follows"], Differs: set["differs"],
		Score: set["score"],
	}
	if err != nil || quick == nil {
		return s, err
	}
	const trialsKey = "trials"
	s.QuickData, err = quick.grid(trialsKey)
	if trials := s.QuickData[trialsKey]; trials != nil {
		delete(s.QuickData, trialsKey)
		err = s.QuickSettings.Options(trialsKey)[0].Set(trials[0])
	}
	return s, err
}

// Quick is the study on the points and trials of a quick run.
func (s Spec) Quick() Spec {
	return s.Override(Spec{Grids: []Grid{s.SetUp.QuickData}, Settings: s.SetUp.QuickSettings})
}
