package study

import (
	"cmp"
	"slices"

	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/setting"
)

const tuneKey, tuneTrialsKey = "tune", "tune_trials"

// defaultTuneTrials does not follow the study's trials, so that adding trials changes no choice.
const defaultTuneTrials = 50

// withTuning makes the spec a candidate, if its entry asks for tuning. The label then belongs to the chosen one.
func withTuning(spec catalog.Spec, entry map[string]setting.Value) (catalog.Spec, error) {
	metric, trials := entry[tuneKey], entry[tuneTrialsKey]
	if !metric.IsSet() && trials.IsSet() {
		return spec, trials.Errorf("this goes with tune, which names the metric to tune by")
	}
	if !metric.IsSet() {
		return spec, nil
	}
	label := cmp.Or(spec.Label, spec.String()+" (tuned)")
	spec.Label = ""
	spec.Tune = &catalog.Tune{Label: label, Metric: metric, Trials: defaultTuneTrials}
	var err error
	if trials.IsSet() {
		spec.Tune.Trials, err = setting.Whole(1, maxRecords)(trials)
	}
	return spec, err
}

// untuned reads generators or metrics, which are written as estimators are.
func (n node) untuned() ([]catalog.Spec, error) {
	specs, err := n.estimators()
	if i := slices.IndexFunc(specs, func(s catalog.Spec) bool { return s.Tune != nil }); i >= 0 {
		return nil, specs[i].Tune.Metric.Errorf("only an estimator can be tuned")
	}
	return specs, err
}
