package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/unshuffle/unshuffle/internal/analysis/leaderboard"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/group"
	"github.com/unshuffle/unshuffle/internal/output/doc"
)

const leaderboardKey = "A score is the share of successes over all of a set-up's points; " +
	"a trial without an answer is a miss. " +
	"Tied are those that a paired test at 5%, corrected for all pairs, cannot tell from the best. " +
	"A time is the mean over the points of the median fit."

// Leaderboard is each set-up's table, and the verdicts.
func Leaderboard(l leaderboard.Leaderboard) doc.Output {
	return doc.Output{
		Document: func() doc.Document { return leaderboardLayout(l) },
		JSON:     func() any { return jsonLeaderboard(l) },
		Frame:    func() *doc.Frame { return leaderboardFrame(l) },
	}
}

func leaderboardLayout(l leaderboard.Leaderboard) (d doc.Document) {
	for _, b := range l.Boards {
		d = append(d, BoardSection(b))
	}
	return append(d, Verdicts(l)...)
}

// BoardSection is one set-up's table.
func BoardSection(b leaderboard.Board) doc.Section {
	s := doc.Section{
		Title:       boardTitle(b),
		Header:      []string{"estimator", "told", "standing", b.Score.Heading, "95% interval", "time"},
		TextColumns: 3, Best: map[doc.Entry]bool{},
	}
	const scoreColumn = 3
	for _, e := range b.Entries {
		if e.Standing == leaderboard.NotApplicable {
			continue
		}
		time := doc.Duration(e.Seconds)
		if e.OtherMachine {
			time += "*"
		}
		s.Best[doc.Entry{Row: len(s.Rows), Column: scoreColumn}] = isBest(e)
		s.Rows = append(s.Rows, []string{
			e.Label, e.Told.Symbols(), standingWord(e),
			MetricValue(b.Score, e.Score.Estimate), Span(b.Score, e.Score), time,
		})
	}
	addBoardNotes(&s, b)
	return s
}

func boardTitle(b leaderboard.Board) string {
	title := b.Name
	if b.Version != "" {
		title += ", version " + b.Version
	}
	if b.Quick {
		title += ", quick"
	}
	return fmt.Sprintf("%s (%s of %s, seed %d)",
		title, doc.Count(len(b.Report.Blocks), "point"), doc.Count(b.Trials, "trial"), b.Seed)
}

func isBest(e leaderboard.Entry) bool {
	return e.Standing == leaderboard.Wins || e.Standing == leaderboard.Ties
}

func standingWord(e leaderboard.Entry) string {
	words := map[leaderboard.Standing]string{
		leaderboard.Wins: "best", leaderboard.Ties: "tied", leaderboard.Oracle: "oracle",
	}
	return cmp.Or(words[e.Standing], doc.Absent)
}

func addBoardNotes(s *doc.Section, b leaderboard.Board) {
	if b.About != "" {
		s.Note(b.About)
	}
	if len(b.Unsolved) == len(b.Report.Blocks) {
		s.Note("No estimator succeeds in half of the trials at any point, oracles aside.")
	} else if b.Unsolved != nil {
		s.Note("No estimator succeeds in half of the trials, oracles aside, at " + pointNames(b, b.Unsolved) + ".")
	}
	if b.Entries[0].Standing == leaderboard.Undecided {
		s.Note("With so few trials the test can tell no two estimators apart, so none is ranked.")
	}
	for _, e := range b.Entries {
		addEntryNotes(s, b, e)
	}
	// Estimators that declined as often for the same reason share a note.
	declined := slices.DeleteFunc(slices.Clone(b.Entries), func(e leaderboard.Entry) bool { return e.Declined == 0 })
	for _, alike := range group.By(declined, func(e leaderboard.Entry) string { return whyDeclined(b, e) }) {
		labels := group.Keys(alike, func(e leaderboard.Entry) string { return e.Label })
		s.Note(strings.Join(labels, ", ") + ": " + whyDeclined(b, alike[0]))
	}
}

func whyDeclined(b leaderboard.Board, e leaderboard.Entry) string {
	if e.Standing == leaderboard.NotApplicable {
		return "not applicable: " + e.Reason
	}
	return fmt.Sprintf("not applicable in %d of %d trials, which count as misses: %s",
		e.Declined, len(b.Report.Blocks)*b.Trials, e.Reason)
}

func addEntryNotes(s *doc.Section, b leaderboard.Board, e leaderboard.Entry) {
	notef := func(format string, args ...any) { s.Note(e.Label + ": " + fmt.Sprintf(format, args...)) }
	fits := len(b.Report.Blocks) * b.Trials
	if e.Failure != nil {
		notef("%d of %d fits failed, first (%s): %s", e.Failed, fits, e.Failure.Cause, e.Failure.Message)
		s.Notes[len(s.Notes)-1].Verbatim = failureLines(*e.Failure)
	}
	if e.Standing == leaderboard.NotApplicable && e.Reason == "" {
		notef("its answers have no %s", b.Score.Name)
	}
	if e.Missing > 0 {
		notef("%d of %d trials were skipped after time-outs, and count as misses", e.Missing, fits)
	}
	if e.OtherMachine {
		notef("* timed on another machine, or with other numbers of threads or workers")
	}
}

// pointNames gives only the settings in which a board's points differ.
func pointNames(b leaderboard.Board, cells []data.Cell) string {
	var settings []data.Setting
	for _, cell := range b.Report.Cells() {
		settings = append(settings, cell.Settings()...)
	}
	var names []string
	for _, cell := range cells {
		var own []data.Setting
		for _, s := range settings {
			hasAnother := func(c data.Cell) bool { return c.Value(s.Axis) != s.Value }
			differs := slices.ContainsFunc(b.Report.Cells(), hasAnother)
			s.Value = cell.Value(s.Axis)
			if differs && s.Value != "" && !slices.Contains(own, s) {
				own = append(own, s)
			}
		}
		names = append(names, data.Describe(own))
	}
	return strings.Join(names, "; ")
}

func jsonLeaderboard(l leaderboard.Leaderboard) object {
	verdicts := object{}
	for _, label := range l.Yours {
		verdicts[label] = l.Verdict(label)
	}
	var setUps []object
	for _, b := range l.Boards {
		var entries []object
		for _, e := range b.Entries {
			entries = append(entries, object{
				"estimator": e.Label, "told": e.Told.Names(), "standing": e.Standing,
				"score": doc.Float(e.Score.Estimate), "low": doc.Float(e.Score.Low), "high": doc.Float(e.Score.High),
				"p_holm": doc.Float(e.HolmP), "seconds": doc.Float(e.Seconds),
				"failed": e.Failed, "not_applicable": e.Declined, "missing": e.Missing,
			})
		}
		setUps = append(setUps, object{
			"name": b.Name, "version": b.Version, "about": b.About, "follows": b.Follows, "differs": b.Differs,
			"quick": b.Quick, "metric": b.Score.Name, "trials": b.Trials, "seed": b.Seed,
			"estimators": entries, "cells": jsonCells(b.Report),
		})
	}
	return object{"setups": setUps, "verdicts": verdicts}
}

func leaderboardFrame(l leaderboard.Leaderboard) *doc.Frame {
	f := doc.NewFrame(
		"setup", "version", "quick", "estimator", "told", "standing", "metric", "score", "low", "high", "p_holm",
		"seconds", "points", "trials", "seed", "failed", "not_applicable", "missing",
	)
	for _, b := range l.Boards {
		for _, e := range b.Entries {
			f.Add(
				b.Name, b.Version, b.Quick, e.Label, string(e.Told), string(e.Standing), b.Score.Name,
				e.Score.Estimate, e.Score.Low, e.Score.High, e.HolmP,
				e.Seconds, len(b.Report.Blocks), b.Trials, b.Seed, e.Failed, e.Declined, e.Missing,
			)
		}
	}
	return f
}
