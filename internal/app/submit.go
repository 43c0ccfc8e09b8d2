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
	"github.com/unshuffle/unshuffle/internal/store"
	"github.com/unshuffle/unshuffle/internal/study"
)

// SubmitOptions are those of compare submit.
type SubmitOptions struct {
	StudyOptions
	// Words are a study file, or the word suite and the names of any set-ups. Quick is for a suite.
	Words []string
	Quick bool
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
	benches, command, err := a.openSubmission(ctx, o)
	if err != nil {
		return err
	}
	b := benches[0]
	array, fits, err := benches.jobArray(o, command)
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
	return benches.submit(ctx, array, fits)
}

// openSubmission also returns the arguments of the command that each task runs.
func (a App) openSubmission(ctx context.Context, o SubmitOptions) (benches suite, command []string, err error) {
	switch {
	case o.Workers.IsSet():
		return nil, nil, errors.New("--workers follows the CPUs that Slurm grants; ask for them with --cpus")
	case !o.Tasks.IsSet():
		return nil, nil, errors.New("give the size of the job array with --tasks N")
	case o.Print && o.Rerun.IsSet():
		return nil, nil, o.Rerun.Errorf("--print stores nothing, so it cannot set records aside")
	}
	// The check of memory is for this machine, where no task runs.
	o.Workers = setting.Value{}.Or("workers", "1")
	if o.namesSuite() {
		return a.openSubmittedSuite(ctx, o)
	}
	if len(o.Words) != 1 || o.Words[0] == "" {
		return nil, nil, errors.New("name a study file, and only one, or else the word suite and any of its set-ups")
	}
	if o.Quick {
		return nil, nil, errors.New("--quick is for compare submit suite")
	}
	file, err := study.Load(o.Words[0])
	if err != nil {
		return nil, nil, err
	}
	b, err := a.newBench(ctx, file, o.StudyOptions)
	if err != nil {
		return nil, nil, err
	}
	command = slices.Concat([]string{"run", o.Words[0]}, o.Forwarded, []string{"--expect=" + b.digest()})
	return suite{b}, command, b.checkShardable()
}

// namesSuite is false if a study file has that name.
func (o SubmitOptions) namesSuite() bool {
	const word = "suite"
	stat, err := os.Stat(word)
	return len(o.Words) > 0 && o.Words[0] == word && (err != nil || stat.IsDir())
}

func (a App) openSubmittedSuite(ctx context.Context, o SubmitOptions) (benches suite, command []string, err error) {
	if len(o.Data) > 0 || o.Metrics.IsSet() {
		return nil, nil, errors.New("a set-up's data and metrics are fixed; " +
			"compare suite NAME --print writes one out to edit")
	}
	specs, err := a.loadSetUps(o.Words[1:])
	if err != nil {
		return nil, nil, err
	}
	options := SuiteOptions{CompareOptions: CompareOptions{StudyOptions: o.StudyOptions}, Quick: o.Quick}
	benches, err = a.openSuite(ctx, specs, options)
	if err != nil {
		return nil, nil, err
	}
	command = slices.Concat(o.Words, o.Forwarded, []string{"--expect=" + benches.digest()})
	return benches, command, benches[0].checkShardable()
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
			writer, err := store.Create(own.out, own.provenance(false))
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
		own.announceStored()
	}
	b.sayf("%s to do, in %d of %s; logs go to %s",
		doc.Count(fits, "fit"), len(array.Shards), doc.Count(array.Tasks, "task"), array.Logs)
	return nil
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

func (s suite) jobArray(o SubmitOptions, command []string) (array slurm.Array, fits int, err error) {
	b := s[0]
	name := strings.TrimSuffix(filepath.Base(o.Words[0]), filepath.Ext(o.Words[0]))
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
