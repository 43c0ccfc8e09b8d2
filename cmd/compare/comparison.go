package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/unshuffle/unshuffle/internal/host"
	"github.com/unshuffle/unshuffle/internal/progress"
	"github.com/unshuffle/unshuffle/internal/report"
	"github.com/unshuffle/unshuffle/internal/runner"
	"github.com/unshuffle/unshuffle/internal/study"
	"github.com/unshuffle/unshuffle/internal/summary"
)

// comparison is the main job.
type comparison struct {
	format *string
}

func addComparisonFlags(cmd *cobra.Command) comparison {
	addStudyFlags(cmd.Flags())
	return comparison{format: addFormatFlag(cmd.Flags(), report.Formats)}
}

func (c comparison) run(cmd *cobra.Command, file study.Spec) error {
	if err := report.CheckFormat(*c.format, report.Formats); err != nil {
		return err
	}
	s, estimators, err := prepare(cmd, file)
	if err != nil {
		return err
	}
	display := progress.New(cmd.ErrOrStderr())
	r := runner.New(runner.Config{Seed: s.Seed, Workers: s.Workers, Host: host.Options{Threads: s.Threads, Timeout: s.Timeout}, Observer: display})
	var requests []runner.Request
	for _, cell := range s.Cells {
		requests = append(requests, runner.Request{Cell: cell, Estimators: estimators, Trials: s.Trials})
	}
	series, runErr := r.Run(cmd.Context(), requests)
	r.Close()
	display.Clear()
	result := summary.Summarize(series, summary.Options{})
	if err := errors.Join(runErr, report.Write(cmd.OutOrStdout(), cmd.ErrOrStderr(), *c.format, result)); err != nil {
		return err
	}
	if labels := result.AlwaysFailed(); len(labels) > 0 {
		return exitError{exitFailed, strings.Join(labels, ", ") + " failed every trial"}
	}
	return nil
}

// prepare finds everything that is wrong with a study before any work starts.
func prepare(cmd *cobra.Command, file study.Spec) (*study.Study, []*host.Estimator, error) {
	flags, err := specFromFlags(cmd.Flags())
	if err != nil {
		return nil, nil, err
	}
	s, err := file.Override(flags).Resolve()
	if err != nil {
		return nil, nil, err
	}
	if s.Estimators == nil {
		if s.Estimators, err = parseEstimators(defaultEstimators); err != nil {
			return nil, nil, err
		}
	}
	c, err := newCatalog()
	if err != nil {
		return nil, nil, err
	}
	estimators, err := c.Resolve(cmd.Context(), s.Estimators)
	if err != nil {
		return nil, nil, err
	}
	if err := s.CheckSize(len(estimators)); err != nil {
		return nil, nil, err
	}
	return s, estimators, runner.CheckMemory(s.Cells, len(estimators), min(s.Workers, len(s.Cells)*s.Trials))
}
