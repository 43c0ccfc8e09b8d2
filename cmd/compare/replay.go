package main

import (
	"errors"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/unshuffle/unshuffle/internal/output/export"
	"github.com/unshuffle/unshuffle/internal/output/report"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/plugin/uses"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/runner"
	"github.com/unshuffle/unshuffle/internal/study"
)

func newReplayCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "replay [RESULTS...] --estimator LABEL --trial N",
		Short: "Run one trial again, showing the plugin's output",
		Long: `Run one trial again, showing the plugin's output. It stores nothing.

Give enough flags to single out one stored cell. Without RESULTS, the flags describe the cell.
Without --estimator, --export only writes the trial's data.`,
		Example: `  compare replay results --estimator ./mine.py --snr 2 --trial 17
  compare replay results --snr 2 --trial 17 --export trial17`,
		RunE: replay,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.String("estimator", "", "`label` of the estimator")
	flags.String("trial", "", "`number` of the trial, from 0")
	flags.String("export", "", "write X, Y, B and the permutation to this `folder`, as CSV and .npy")
	flags.String("plugin", "", "`path` of the stored estimator's plugin, if it has moved")
	flags.String("timeout", "", "longest `time` for the fit (default: as stored)")
	flags.String("threads", "", "`number` of threads (default: as stored)")
	addInterpreterFlags(flags)
	addFilterFlags(flags)
	addReadingFlags(flags)
	return cmd
}

func replay(cmd *cobra.Command, dirs []string) error {
	f, err := newFilter(cmd.Flags())
	if err != nil {
		return err
	}
	label := f.Options["estimator"].Text
	exportDir := f.Options["export"].Text
	if f.Options["trial"].Text == "" || label == "" && exportDir == "" {
		return errors.New("give --trial, and --estimator or --export; see compare replay --help")
	}
	number, err := f.Options["trial"].Int(0, math.MaxInt32)
	if err != nil {
		return err
	}
	t, err := findTrial(dirs, f, label, number)
	if err != nil {
		return err
	}
	data := t.Files.Draw(t.Cells[0], t.Seed, number)
	if exportDir != "" {
		if err := export.Dataset(exportDir, data); err != nil {
			return err
		}
		fmt.Fprintf(cmd.ErrOrStderr(), "%s: wrote X, Y, B and permutation as .csv and .npy; σ is %v\n", exportDir, data.Sigma)
	}
	if label == "" {
		return nil
	}

	estimators, err := resolveEstimators(cmd.Context(), t.spec)
	if err != nil {
		return err
	}
	if len(estimators) > 1 {
		return fmt.Errorf("--estimator %s is several estimators; name one, such as %s", label, estimators[0].Label)
	}
	e := estimators[0]
	session := host.NewSession(host.Options{Threads: t.Threads, Timeout: t.Timeout, Echo: cmd.ErrOrStderr()})
	outcome, err := runner.Fit(cmd.Context(), session, e, host.NewTask(data))
	session.Close()
	if err != nil {
		return err
	}
	section := report.Replay(fmt.Sprintf("%s on trial %d of %v (seed %d)", label, number, t.Cells[0], t.Seed), e.Estimator, t.stored, outcome)
	change, err := t.change(e)
	if err != nil {
		return err
	}
	if change != "" {
		section.Notes = append(section.Notes, report.Note{Text: "the plugin has changed since the record was stored (" + change + ")"})
	}
	if err := (report.Document{section}).Write(cmd.OutOrStdout(), report.Table); err != nil {
		return err
	}
	if outcome.Status == record.Failed {
		return exitError{exitFailed, "the fit failed"}
	}
	return nil
}

// trial is a study of one cell, and what is stored of the trial to be replayed.
type trial struct {
	*study.Study
	spec       study.Spec
	stored     *record.Outcome
	identity   record.Identity
	used       uses.Set
	storedFile string
}

// change says how the estimator differs from the one that made the stored record, or returns "".
func (t trial) change(e *host.Estimator) (string, error) {
	if t.stored == nil {
		return "", nil
	}
	if e.Hash() != t.identity.Hash() {
		return fmt.Sprintf("%s, was %s", e.Fingerprint, t.identity.Fingerprint), nil
	}
	path, err := t.used.Changed(e.Plugin.File)
	if path == "" {
		return "", err
	}
	return path + " differs", nil
}
