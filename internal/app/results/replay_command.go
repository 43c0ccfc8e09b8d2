package results

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/plugin/bridge"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/shell"
	"github.com/unshuffle/unshuffle/internal/study"
)

// ReplayCommand is what a report prints beside a failure, and findSeries reads back.
func ReplayCommand(dirs []string, label string, source record.Source, trial int, more ...string) string {
	words := slices.Concat([]string{shell.Program, "replay"}, dirs, []string{"--estimator", label})
	for _, s := range drawnSettings(source.Cell) {
		words = append(words, "--"+data.FlagName(s.Axis), s.Value)
	}
	words = append(words, "--seed", fmt.Sprint(source.Seed), "--trial", strconv.Itoa(trial))
	return shell.Join(append(words, more...)...)
}

// drawnSettings leaves out what a data file settles, and writes a generator with its parameters.
func drawnSettings(cell data.Cell) []data.Setting {
	generator := catalog.Spec{Plugin: cell.Generator()}
	parameters := cell.Parameters()
	for _, name := range slices.Sorted(maps.Keys(parameters)) {
		generator.Params = append(generator.Params, catalog.Param{Name: name, Value: parameters[name]})
	}
	settings := cell.With(data.GeneratorAxis, generator.String()).Settings()
	return slices.DeleteFunc(settings, func(s data.Setting) bool {
		axis := data.Find(s.Axis)
		settled := axis != nil && (axis.Type == data.Found || cell.File() != "" && !axis.WithFile)
		return settled || data.IsParameter(s.Axis)
	})
}

// ReplayedFlags spells out the given settings that can change how a fit ends.
func ReplayedFlags(settings study.Settings) (words []string) {
	add := func(name string, v setting.Value) {
		if v.IsSet() {
			words = append(words, "--"+name, v.Text)
		}
	}
	add("timeout", settings.Timeout.Value)
	add("threads", settings.Threads.Value)
	for _, language := range bridge.Languages {
		add(language.Setting, settings.Interpreters[language])
	}
	return words
}
