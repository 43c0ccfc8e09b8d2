package app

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

	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/slurm"
	"github.com/unshuffle/unshuffle/internal/study"
)

// SubmitOptions are those of compare submit.
type SubmitOptions struct {
	StudyOptions
	File string
	// Forwarded spells the StudyOptions as flags, for the command that each task runs.
	Forwarded []string

	Tasks, CPUs             setting.Value
	Partition, Time, Memory setting.Value
	// More are further words for sbatch.
	More  []string
	Print bool
}

// Submit runs a study's missing trials as a Slurm job array.
func (a App) Submit(ctx context.Context, o SubmitOptions) error {
	b, err := a.openSubmission(ctx, o)
	if err != nil {
		return err
	}
	array, fits, err := b.jobArray(o)
	if err != nil {
		return err
	}
	if fits == 0 {
		b.announceStored()
		a.sayf("%s has every record; there is nothing to submit", b.out)
		return nil
	}
	arguments, err := array.Arguments()
	if err != nil {
		return err
	}
	if o.Print {
		return a.printScript(array, arguments)
	}
	return b.submit(ctx, array, fits)
}

func (a App) openSubmission(ctx context.Context, o SubmitOptions) (*bench, error) {
	switch {
	case o.Workers.IsSet():
		return nil, errors.New("--workers follows the CPUs that Slurm grants; ask for them with --cpus")
	case !o.Tasks.IsSet():
		return nil, errors.New("give the size of the job array with --tasks N")
	case o.Print && o.Rerun.IsSet():
		return nil, o.Rerun.Errorf("--print stores nothing, so it cannot set records aside")
	}
	file, err := study.Load(o.File)
	if err != nil {
		return nil, err
	}
	// The check of memory is for this machine, where no task runs.
	file.Workers = setting.Value{}.Or("workers", "1")
	b, err := a.newBench(ctx, file, o.StudyOptions)
	if err != nil {
		return nil, err
	}
	return b, b.checkShardable()
}

func (b *bench) submit(ctx context.Context, array slurm.Array, fits int) error {
	if err := os.MkdirAll(array.Logs, 0o777); err != nil {
		return err
	}
	// The tasks learn from the stored run which records are set aside, so it must be there first.
	rerun := b.options.Rerun.IsSet()
	if rerun {
		if err := b.storeEmptyRun(); err != nil {
			return err
		}
	}
	if err := array.Submit(ctx, b.Stdout, b.Stderr); err != nil {
		return err
	}
	b.sayf("%s to do, in %d of %s; logs go to %s",
		doc.Count(fits, "fit"), len(array.Shards), doc.Count(array.Tasks, "task"), array.Logs)
	if rerun {
		return nil
	}
	return b.storeEmptyRun()
}

// storeEmptyRun lets a report know what is missing before any task starts.
func (b *bench) storeEmptyRun() error {
	if err := b.begin(false); err != nil {
		return err
	}
	return b.writer.Close()
}

// printScript also says what someone who submits the script by hand must do besides.
func (a App) printScript(array slurm.Array, arguments []string) error {
	script, err := array.Script()
	if err != nil {
		return err
	}
	if _, err := os.Stat(array.Logs); err != nil {
		a.sayf("to give this to sbatch yourself, first create the folder %s", array.Logs)
	}
	if variables := slurm.Variables(); len(variables) > 0 {
		a.sayf("sbatch prefers %s to the #SBATCH lines; to keep them, submit with: sbatch %s SCRIPT",
			strings.Join(variables, ", "), shellquote.Join(arguments...))
	}
	_, err = io.WriteString(a.Stdout, script)
	return err
}

func (b *bench) jobArray(o SubmitOptions) (array slurm.Array, fits int, err error) {
	name := strings.TrimSuffix(filepath.Base(o.File), filepath.Ext(o.File))
	array = slurm.Array{Name: "compare-" + name, Threads: b.Threads}
	var errTasks, errDir, errLogs, errOptions error
	array.Tasks, errTasks = o.Tasks.Int(1, maxShards)
	array.Dir, errDir = os.Getwd()
	array.Logs, errLogs = filepath.Abs(filepath.Join(b.out, "logs"))
	array.Options, errOptions = o.sbatchOptions(b.Threads)
	self, errSelf := lastingExecutable()
	if err := cmp.Or(errTasks, errDir, errLogs, errSelf, errOptions); err != nil {
		return array, 0, err
	}
	array.Command = slices.Concat([]string{self, "run", o.File}, o.Forwarded, []string{"--expect=" + b.digest()})
	array.Shards, fits = b.runner.Unfinished(b.requests(), array.Tasks)
	return array, fits, nil
}

func lastingExecutable() (string, error) {
	self, err := os.Executable()
	if strings.HasPrefix(self, filepath.Join(os.TempDir(), "go-build")) {
		return "", errors.New("go run deletes this compare before a task can start; use go install")
	}
	return self, err
}

func (o SubmitOptions) sbatchOptions(threads int) (words []string, err error) {
	add := func(option string, v setting.Value) {
		if v.IsSet() {
			words = append(words, option+"="+v.Text)
		}
	}
	cpus := o.CPUs.Or("cpus", strconv.Itoa(threads))
	_, err = cpus.Int(threads, maxShards)
	add("--cpus-per-task", cpus)
	add("--partition", o.Partition)
	add("--time", o.Time)
	add("--mem", o.Memory)
	return append(words, o.More...), err
}
