package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/unshuffle/unshuffle/internal/output/report"
	"github.com/unshuffle/unshuffle/internal/slurm"
	"github.com/unshuffle/unshuffle/internal/study"
)

var sbatchFlags = []struct{ name, option, help string }{
	{"partition", "--partition", "Slurm's `name` for the queue"},
	{"time", "--time", "longest `time` for a task, as sbatch takes it: 2:00:00"},
	{"mem", "--mem", "`memory` for a task, such as 4G"},
	{"cpus", "--cpus-per-task", "`number` of CPUs for a task (default: --threads)"},
}

func newSubmitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "submit STUDY.yaml --out RESULTS --tasks N [flags] [-- SBATCH OPTIONS]",
		Short: "Run a study file as a Slurm job array",
		Long: `Run a study file as a Slurm job array. Submitting again runs only what is missing.
The nodes must see this compare, the study, its plugins and RESULTS at the same paths.`,
		Example: `  compare submit study.yaml --out results --tasks 16 --cpus 4 --time 2:00:00
  compare submit study.yaml --out results --tasks 16 --print -- --account=lab`,
		Args: func(cmd *cobra.Command, args []string) error {
			if dash := cmd.ArgsLenAtDash(); dash >= 0 {
				args = args[:dash]
			}
			return oneArgument("a study file")(cmd, args)
		},
		RunE: submit,
	}
	flags := cmd.Flags()
	flags.String("tasks", "", "`number` of shards in the array")
	for _, f := range sbatchFlags {
		flags.String(f.name, "", f.help)
	}
	flags.Bool("print", false, "show the script and submit nothing")
	addStudyFlags(flags)
	flags.String("precision", "", "")
	for _, refused := range []string{"precision", "workers"} { // known, so that the refusal can say why
		flags.Lookup(refused).Hidden = true
	}
	flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(cmp.Or(map[string]string{"cpus-per-task": "cpus", "memory": "mem"}[name], name))
	})
	return cmd
}

func submit(cmd *cobra.Command, args []string) error {
	if cmd.Flags().Changed("workers") {
		return errors.New("--workers follows the CPUs that Slurm grants; ask for them with --cpus")
	}
	if !cmd.Flags().Changed("tasks") {
		return errors.New("give the size of the job array with --tasks N")
	}
	file, err := study.Load(args[0])
	if err != nil {
		return err
	}
	file.Options["workers"] = study.Value{Text: "1"} // for the check of memory
	b, err := newBench(cmd, file)
	if err != nil {
		return err
	}
	array, fits, err := b.jobArray(cmd.Flags(), args[1:])
	if err != nil {
		return err
	}
	if fits == 0 {
		b.announceStored()
		fmt.Fprintf(b.stderr, "%s has every record; there is nothing to submit\n", b.out)
		return nil
	}
	arguments, err := array.Arguments()
	if err != nil {
		return err
	}
	rerun := b.spec.Options["rerun"]
	if b.spec.Options["print"].Text == "true" {
		if rerun.IsSet() {
			return rerun.Errorf("--print stores nothing, so it cannot set records aside")
		}
		explainScript(b.stderr, array.Logs, arguments)
		return printScript(cmd.OutOrStdout(), array)
	}
	if err := os.MkdirAll(array.Logs, 0o777); err != nil {
		return err
	}
	// The tasks learn from the stored run which records are set aside, so it must be there first.
	if rerun.IsSet() {
		if err := b.storeEmptyRun(); err != nil {
			return err
		}
	}
	if err := array.Submit(cmd.Context(), cmd.OutOrStdout(), b.stderr); err != nil {
		return err
	}
	fmt.Fprintf(b.stderr, "%s to do, in %d of %s; logs go to %s\n",
		report.Count(fits, "fit"), len(array.Shards), report.Count(array.Tasks, "task"), array.Logs)
	if rerun.IsSet() {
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

func printScript(out io.Writer, array slurm.Array) error {
	script, err := array.Script()
	if err != nil {
		return err
	}
	_, err = io.WriteString(out, script)
	return err
}

// explainScript says what someone who submits the script by hand must do besides.
func explainScript(remarks io.Writer, logs string, arguments []string) {
	if _, err := os.Stat(logs); err != nil {
		fmt.Fprintf(remarks, "to give this to sbatch yourself, first create the folder %s\n", logs)
	}
	variables := slurm.Variables()
	if len(variables) > 0 {
		fmt.Fprintf(remarks, "sbatch prefers %s to the #SBATCH lines; to keep them, submit with: sbatch %s SCRIPT\n",
			strings.Join(variables, ", "), shellquote.Join(arguments...))
	}
}

func (b *bench) jobArray(flags *pflag.FlagSet, more []string) (a slurm.Array, fits int, err error) {
	a = slurm.Array{Name: "compare-" + strings.TrimSuffix(filepath.Base(b.spec.Path), filepath.Ext(b.spec.Path)), Threads: b.Threads}
	var errTasks, errDir, errLogs error
	a.Tasks, errTasks = b.spec.Options["tasks"].Int(1, maxShards)
	a.Dir, errDir = os.Getwd()
	a.Logs, errLogs = filepath.Abs(filepath.Join(b.out, "logs"))
	self, errSelf := os.Executable()
	if err := cmp.Or(errTasks, b.checkShardable(), errDir, errLogs, errSelf); err != nil {
		return a, 0, err
	}
	if strings.HasPrefix(self, filepath.Join(os.TempDir(), "go-build")) {
		return a, 0, errors.New("go run deletes this compare before a task can start; use go install")
	}
	if cpus, ok := b.spec.Options["cpus"]; !ok {
		a.Options = append(a.Options, "--cpus-per-task="+strconv.Itoa(b.Threads))
	} else if _, err := cpus.Int(b.Threads, maxShards); err != nil {
		return a, 0, err
	}
	own := []string{"tasks", "print", "rerun"}
	for _, f := range sbatchFlags {
		own = append(own, f.name)
		if b.spec.Options[f.name].IsSet() {
			a.Options = append(a.Options, f.option+"="+b.spec.Options[f.name].Text)
		}
	}
	a.Options = append(a.Options, more...)
	a.Command = []string{self, "run", b.spec.Path}
	flags.Visit(func(flag *pflag.Flag) {
		if !slices.Contains(own, flag.Name) {
			a.Command = append(a.Command, "--"+flag.Name+"="+flag.Value.String())
		}
	})
	a.Command = append(a.Command, "--expect="+b.digest())
	a.Shards, fits = b.runner.Unfinished(b.requests(), a.Tasks)
	return a, fits, nil
}
