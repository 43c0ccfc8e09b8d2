package app

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/kballard/go-shellquote"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/plugin/bridge"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/study"
)

// replayCommand is what a report prints beside a failure, and findTrial reads back.
func replayCommand(dirs []string, label string, source record.Source, trial int, more ...string) string {
	words := slices.Concat([]string{"compare", "replay"}, dirs, []string{"--estimator", label})
	for _, s := range drawnSettings(source.Cell) {
		words = append(words, "--"+data.FlagName(s.Axis), s.Value)
	}
	words = append(words, "--seed", fmt.Sprint(source.Seed), "--trial", strconv.Itoa(trial))
	return shellquote.Join(append(words, more...)...)
}

// drawnSettings leaves out what a data file settles.
func drawnSettings(cell data.Cell) []data.Setting {
	return slices.DeleteFunc(cell.Settings(), func(s data.Setting) bool {
		axis := data.Find(s.Axis)
		return cell.File() != "" && axis != nil && !axis.WithFile
	})
}

func (b *bench) replayCommand(s record.Series, trial int) string {
	more := replayedFlags(b.spec.Settings)
	if b.out != "" {
		return replayCommand([]string{b.out}, s.Label, s.Source, trial, more...)
	}
	if reading, ok := b.Readings[s.Cell.File()]; ok {
		s.Cell = s.Cell.With(data.FileAxis, reading.File.Text)
		for _, key := range reading.Keys() {
			more = appendFlag(more, key.Name, *key.Value)
		}
	}
	return replayCommand(nil, b.labelled(s.Label).Spec, s.Source, trial, more...)
}

// replayedFlags spells out the given settings that can change how a fit ends.
func replayedFlags(settings study.Settings) (words []string) {
	words = appendFlag(words, "timeout", settings.Timeout)
	words = appendFlag(words, "threads", settings.Threads)
	for _, language := range bridge.Languages {
		words = appendFlag(words, language.Setting, settings.Interpreters[language])
	}
	return words
}

func appendFlag(words []string, name string, v setting.Value) []string {
	if !v.IsSet() {
		return words
	}
	if name == study.RawKey {
		return append(words, "--"+name+"="+v.Text)
	}
	return append(words, "--"+name, v.Text)
}
