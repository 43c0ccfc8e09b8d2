package suite

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/unshuffle/unshuffle/internal/app"
	"github.com/unshuffle/unshuffle/internal/app/bench"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/slurm"
	"github.com/unshuffle/unshuffle/internal/store"
	"github.com/unshuffle/unshuffle/internal/study"
	"github.com/unshuffle/unshuffle/internal/system"
)

// SubmitRequest is that of compare submit.
type SubmitRequest struct {
	Request
	// Words are a study file, or the word suite and the names of any set-ups.
	Words []string
	// Forwarded spells what was given of the TaskOptions as flags, for the command that each task runs.
	Forwarded []string

	Tasks, CPUs             setting.Typed[int]
	Partition, Time, Memory string
	// More are further words for sbatch.
	More []string
}

// SlurmOptions lists those that describe the job array.
func (r *SubmitRequest) SlurmOptions() []setting.Option {
	count := setting.Whole(1, bench.MaxShards)
	return []setting.Option{
		setting.Optional(&r.Tasks, count, "tasks", "", "`number` of shards in the array"),
		setting.Text(&r.Partition, "partition", "Slurm's `name` for the queue"),
		setting.Text(&r.Time, "time", "longest `time` for a task, as sbatch takes it: 2:00:00"),
		setting.Text(&r.Memory, "mem", "`memory` for a task, such as 4G"),
		setting.Optional(&r.CPUs, count, "cpus", "", "`number` of CPUs for a task (default: --threads)"),
		setting.Toggle(&r.Print, "print", "show the script and submit nothing"),
	}
}

// TaskOptions lists those that describe the study.
func (r *SubmitRequest) TaskOptions(defaults app.Defaults) []setting.Option {
	quick := setting.Toggle(&r.Quick, "quick", "with suite in place of a study file: as for compare suite")
	return slices.Concat([]setting.Option{quick}, r.StudyOptions(defaults), r.RunOptions("precision"))
}

// Submit runs a study's missing trials as a Slurm job array.
func Submit(ctx context.Context, a app.App, r SubmitRequest) error {
	if !system.IsUnix {
		return errors.New("submit needs Slurm, which Windows lacks; run it on a cluster's login node, " +
			"or split the study here with --shard")
	}
	benches, err := openSubmission(ctx, a, r)
	if err != nil {
		return err
	}
	b := benches[0]
	array, fits, err := benches.jobArray(r)
	if err != nil {
		return err
	}
	if fits == 0 {
		b.AnnounceStored()
		a.Sayf("%s has every record; there is nothing to submit", b.Out)
		return nil
	}
	arguments, err := array.Arguments()
	if err != nil {
		return err
	}
	if r.Print {
		return printScript(a, array, arguments)
	}
	return benches.submit(ctx, array, fits)
}

func openSubmission(ctx context.Context, a app.App, r SubmitRequest) (suite, error) {
	isSuite := r.namesSuite()
	switch {
	case r.Workers.IsSet():
		return nil, errors.New("--workers follows the CPUs that Slurm grants; ask for them with --cpus")
	case !r.Tasks.IsSet():
		return nil, errors.New("give the size of the job array with --tasks N")
	case r.Print && r.Rerun.IsSet():
		return nil, r.Rerun.Errorf("--print stores nothing, so it cannot set records aside")
	case isSuite && (len(r.Data) > 0 || r.Metrics != nil):
		return nil, errors.New("a set-up's data and metrics are fixed; " +
			"compare suite NAME --print writes one out to edit")
	case !isSuite && (len(r.Words) != 1 || r.Words[0] == ""):
		return nil, errors.New("name a study file, and only one, or else the word suite and any of its set-ups")
	case !isSuite && r.Quick:
		return nil, errors.New("--quick is for compare submit suite")
	}
	// The check of memory is for this machine, where no task runs.
	r.Workers = setting.Default(1)
	if isSuite {
		specs, err := loadAll(r.Words[1:])
		if err != nil {
			return nil, err
		}
		return open(ctx, a, specs, r.Request)
	}
	file, err := study.Load(r.Words[0])
	if err != nil {
		return nil, err
	}
	return bench.OpenAll(ctx, a, []study.Spec{file}, r.Request.Request)
}

// namesSuite is false if a study file has that name.
func (r SubmitRequest) namesSuite() bool {
	const word = "suite"
	stat, err := os.Stat(word)
	return len(r.Words) > 0 && r.Words[0] == word && (err != nil || stat.IsDir())
}

func (s suite) submit(ctx context.Context, array slurm.Array, fits int) error {
	b := s[0]
	if err := os.MkdirAll(array.Logs, 0o777); err != nil {
		return err
	}
	// The tasks learn from the stored runs which records are set aside, so those must be there first.
	var writers []*store.Writer
	submit := func() error {
		for _, own := range s {
			writer, err := store.Create(own.Out, own.Provenance(false))
			if err != nil {
				return err
			}
			writers = append(writers, writer)
			if err := writer.Close(); err != nil {
				return err
			}
		}
		return array.Submit(ctx, b.Stdout, b.Stderr)
	}
	if err := submit(); err != nil {
		for _, writer := range writers {
			err = errors.Join(err, writer.Withdraw())
		}
		return err
	}
	for _, own := range s {
		own.AnnounceStored()
	}
	b.Sayf("%s to do, in %d of %s; logs go to %s",
		doc.Count(fits, "fit"), len(array.Shards), doc.Count(array.Tasks, "task"), array.Logs)
	return nil
}

// printScript also says what someone who submits the script by hand must do besides.
func printScript(a app.App, array slurm.Array, arguments []string) error {
	script, err := array.Script()
	if err != nil {
		return err
	}
	if _, err := os.Stat(array.Logs); err != nil {
		a.Sayf("to give this to sbatch yourself, first create the folder %s", array.Logs)
	}
	if variables := slurm.Variables(); len(variables) > 0 {
		a.Sayf("sbatch prefers %s to the #SBATCH lines; to keep them, submit with: sbatch %s SCRIPT",
			strings.Join(variables, ", "), shellquote.Join(arguments...))
	}
	_, err = io.WriteString(a.Stdout, script)
	return err
}

// jobArray has the shards with fits to do, and counts those fits.
func (s suite) jobArray(r SubmitRequest) (array slurm.Array, fits int, err error) {
	b := s[0]
	dir, errDir := os.Getwd()
	logs, errLogs := filepath.Abs(filepath.Join(b.Out, "logs"))
	self, errSelf := os.Executable()
	cpus := r.CPUs.Or(b.Host.Threads)
	switch err := cmp.Or(b.CheckShardable(), errDir, errLogs, errSelf); {
	case err != nil:
		return array, 0, err
	case strings.HasPrefix(self, filepath.Join(os.TempDir(), "go-build")):
		return array, 0, errors.New("go run deletes this compare before a task can start; use go install")
	case cpus < b.Host.Threads:
		return array, 0, r.CPUs.Errorf("use a whole number, %d or more", b.Host.Threads)
	}
	name := strings.TrimSuffix(filepath.Base(r.Words[0]), filepath.Ext(r.Words[0]))
	array = slurm.Array{Name: "compare-" + name, Tasks: r.Tasks.Is, Threads: b.Host.Threads, Dir: dir, Logs: logs}

	command := []string{self}
	if !r.namesSuite() {
		command = append(command, "run")
	}
	array.Command = slices.Concat(command, r.Words, r.Forwarded, []string{"--expect=" + bench.Digest(s)})
	add := func(option, value string) {
		if value != "" {
			array.Options = append(array.Options, option+"="+value)
		}
	}
	add("--cpus-per-task", strconv.Itoa(cpus))
	add("--partition", r.Partition)
	add("--time", r.Time)
	add("--mem", r.Memory)
	array.Options = append(array.Options, r.More...)

	for _, own := range s {
		shards, ownFits := own.Runner.Unfinished(own.Requests(), array.Tasks)
		array.Shards = append(array.Shards, shards...)
		fits += ownFits
	}
	slices.Sort(array.Shards)
	array.Shards = slices.Compact(array.Shards)
	return array, fits, nil
}
