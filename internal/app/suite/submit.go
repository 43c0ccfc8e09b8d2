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

	"github.com/unshuffle/unshuffle/internal/app"
	"github.com/unshuffle/unshuffle/internal/app/bench"

	"github.com/kballard/go-shellquote"

	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/slurm"
	"github.com/unshuffle/unshuffle/internal/store"
	"github.com/unshuffle/unshuffle/internal/study"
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
	benches, command, err := openSubmission(ctx, a, r)
	if err != nil {
		return err
	}
	b := benches[0]
	array, fits, err := benches.jobArray(r, command)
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

// openSubmission also returns the arguments of the command that each task runs.
func openSubmission(ctx context.Context, a app.App, r SubmitRequest) (benches suite, command []string, err error) {
	switch {
	case r.Workers.IsSet():
		return nil, nil, errors.New("--workers follows the CPUs that Slurm grants; ask for them with --cpus")
	case !r.Tasks.IsSet():
		return nil, nil, errors.New("give the size of the job array with --tasks N")
	case r.Print && r.Rerun.IsSet():
		return nil, nil, r.Rerun.Errorf("--print stores nothing, so it cannot set records aside")
	}
	// The check of memory is for this machine, where no task runs.
	r.Workers = setting.Default(1)
	if r.namesSuite() {
		return openSubmittedSuite(ctx, a, r)
	}
	if len(r.Words) != 1 || r.Words[0] == "" {
		return nil, nil, errors.New("name a study file, and only one, or else the word suite and any of its set-ups")
	}
	if r.Quick {
		return nil, nil, errors.New("--quick is for compare submit suite")
	}
	file, err := study.Load(r.Words[0])
	if err != nil {
		return nil, nil, err
	}
	b, err := bench.Open(ctx, a, file, r.Request.Request)
	if err != nil {
		return nil, nil, err
	}
	command = slices.Concat([]string{"run", r.Words[0]}, r.Forwarded, []string{"--expect=" + bench.Digest(b)})
	return suite{b}, command, b.CheckShardable()
}

// namesSuite is false if a study file has that name.
func (r SubmitRequest) namesSuite() bool {
	const word = "suite"
	stat, err := os.Stat(word)
	return len(r.Words) > 0 && r.Words[0] == word && (err != nil || stat.IsDir())
}

func openSubmittedSuite(ctx context.Context, a app.App, r SubmitRequest) (benches suite, command []string, err error) {
	if len(r.Data) > 0 || r.Metrics != nil {
		return nil, nil, errors.New("a set-up's data and metrics are fixed; " +
			"compare suite NAME --print writes one out to edit")
	}
	specs, err := r.SetUps.loadAll(r.Words[1:])
	if err != nil {
		return nil, nil, err
	}
	benches, err = open(ctx, a, specs, r.Request)
	if err != nil {
		return nil, nil, err
	}
	command = slices.Concat(r.Words, r.Forwarded, []string{"--expect=" + bench.Digest(benches...)})
	return benches, command, benches[0].CheckShardable()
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

func (s suite) jobArray(r SubmitRequest, command []string) (array slurm.Array, fits int, err error) {
	b := s[0]
	name := strings.TrimSuffix(filepath.Base(r.Words[0]), filepath.Ext(r.Words[0]))
	array = slurm.Array{Name: "compare-" + name, Tasks: r.Tasks.Is, Threads: b.Host.Threads}
	var errDir, errLogs, errOptions error
	array.Dir, errDir = os.Getwd()
	array.Logs, errLogs = filepath.Abs(filepath.Join(b.Out, "logs"))
	array.Options, errOptions = r.sbatchOptions(b.Host.Threads)
	self, errSelf := lastingExecutable()
	if err := cmp.Or(errDir, errLogs, errSelf, errOptions); err != nil {
		return array, 0, err
	}
	array.Command = append([]string{self}, command...)
	array.Shards, fits = s.unfinished(array.Tasks)
	return array, fits, nil
}

func lastingExecutable() (string, error) {
	self, err := os.Executable()
	if strings.HasPrefix(self, filepath.Join(os.TempDir(), "go-build")) {
		return "", errors.New("go run deletes this compare before a task can start; use go install")
	}
	return self, err
}

func (r SubmitRequest) sbatchOptions(threads int) (words []string, err error) {
	if r.CPUs.Or(threads) < threads {
		return nil, r.CPUs.Errorf("use a whole number, %d or more", threads)
	}
	add := func(option, value string) {
		if value != "" {
			words = append(words, option+"="+value)
		}
	}
	add("--cpus-per-task", strconv.Itoa(r.CPUs.Or(threads)))
	add("--partition", r.Partition)
	add("--time", r.Time)
	add("--mem", r.Memory)
	return append(words, r.More...), nil
}
