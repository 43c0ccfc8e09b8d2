package results

import (
	"fmt"
	"slices"
	"strings"

	"github.com/unshuffle/unshuffle/internal/lineage"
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
	for _, label := range labelsOf(outdated) {
		var fingerprints []string
		count := 0
		for _, s := range outdated {
			if s.Label != label {
				continue
			}
			count += len(s.Outcomes)
			if !slices.Contains(fingerprints, s.Fingerprint) {
				fingerprints = append(fingerprints, s.Fingerprint)
			}
		}
		notes = append(notes, fmt.Sprintf("%s: left out %s of earlier versions (%s); --all-versions shows them",
			label, doc.Count(count, "record"), strings.Join(fingerprints, ", ")))
	}
	return notes
}

func packageNotes(stored *store.Results, series []record.Series) (notes []string) {
	for _, label := range labelsOf(series) {
		s := series[slices.IndexFunc(series, func(s record.Series) bool { return s.Label == label })]
		if mixed := lineage.MixedPackages(stored.Version(s.Identity)); mixed != "" {
			note := fmt.Sprintf("%s: its records were made with different versions of a package (%s)", label, mixed)
			notes = append(notes, note)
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
