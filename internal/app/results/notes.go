package results

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/unshuffle/unshuffle/internal/group"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/store"
)

// These notes say what a report leaves out, or pools.

func outdatedNotes(stored *store.Results, outdated []record.Series) (notes []string) {
	// A series is blamed on its generator if that has changed, and otherwise on its estimator.
	for i, s := range outdated {
		if stored.HasOutdatedGenerator(s.Cell) {
			generator := stored.Generator(s.Cell)
			outdated[i].Label = "the generator " + catalog.Parse(generator.Label).Plugin
			outdated[i].Fingerprint = generator.Fingerprint
		}
	}
	for _, own := range group.By(outdated, labelOf) {
		count := 0
		for _, s := range own {
			count += len(s.Outcomes)
		}
		fingerprints := group.Keys(own, func(s record.Series) string { return s.Fingerprint })
		notes = append(notes, fmt.Sprintf("%s: left out %s of earlier versions (%s); --all-versions shows them",
			own[0].Label, doc.Count(count, "record"), strings.Join(fingerprints, ", ")))
	}
	return notes
}

// packageNotes names the installed packages that had several versions in an estimator's records.
func packageNotes(stored *store.Results, series []record.Series) (notes []string) {
	for _, own := range group.By(series, labelOf) {
		var mixed []string
		packages := stored.Version(own[0].Identity).Packages
		for _, name := range slices.Sorted(maps.Keys(packages)) {
			if versions := packages[name]; len(versions) > 1 {
				mixed = append(mixed, name+" "+strings.Join(versions, " and "))
			}
		}
		if mixed != nil {
			const note = "%s: its records were made with different versions of a package (%s)"
			notes = append(notes, fmt.Sprintf(note, own[0].Label, strings.Join(mixed, "; ")))
		}
	}
	return notes
}

func missingNotes(series []record.Series) []string {
	var stored, missing int
	for _, s := range series {
		stored += len(s.Outcomes)
		missing += s.Missing
	}
	if missing == 0 {
		return nil
	}
	note := fmt.Sprintf("In all, %d of %d records are missing; "+
		"running or submitting the study again does only those.", missing, stored+missing)
	return []string{note}
}
