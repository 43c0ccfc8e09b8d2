// Package slurm writes and submits a job array. Start reading at [Array]: its shards, command and options go in,
// and a script for sbatch comes out.
package slurm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"
)

// Array runs some shards of one command.
type Array struct {
	Name string
	// Shards lists those to run, of so many Tasks, in rising order from 1.
	Shards []int
	Tasks  int
	// Options are words for sbatch.
	Options []string
	// Dir and Logs are absolute paths.
	Dir, Logs string
	// Command gets --shard and --workers added.
	Command []string
	Threads int
}

// Script returns what sbatch reads. It holds the Arguments too, so that it can stand alone.
func (a Array) Script() (string, error) {
	arguments, err := a.Arguments()
	if err != nil {
		return "", err
	}
	var script strings.Builder
	script.WriteString("#!/bin/sh\n")
	for _, word := range arguments {
		script.WriteString("\n#SBATCH " + directiveWord(word))
	}
	fmt.Fprintf(&script, `

cd %s || exit 2
workers=$((${SLURM_CPUS_ON_NODE:-${SLURM_CPUS_PER_TASK:-1}} / %d))
exec %s \
  --shard "$SLURM_ARRAY_TASK_ID/%d" --workers "$((workers > 0 ? workers : 1))"
`, shellquote.Join(a.Dir), a.Threads, shellquote.Join(a.Command...), a.Tasks)
	return script.String(), nil
}

var plainWord = regexp.MustCompile(`^[\w%+,./:=@-]+$`)

// directiveWord quotes for sbatch, which reads these lines itself, without a shell.
func directiveWord(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(word) + `"`
}

func ranges(numbers []int) string {
	var parts []string
	for i := 0; i < len(numbers); i++ {
		first := i
		part := strconv.Itoa(numbers[i])
		for i+1 < len(numbers) && numbers[i+1] == numbers[i]+1 {
			i++
		}
		if i > first {
			part += "-" + strconv.Itoa(numbers[i])
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ",")
}

// Submit hands the array to sbatch, and passes on what that prints. The options go on its
// command line, which beats SBATCH_* variables; those beat the lines of a script.
func (a Array) Submit(ctx context.Context, stdout, stderr io.Writer) error {
	arguments, err := a.Arguments()
	if err != nil {
		return err
	}
	script, err := a.Script()
	if err != nil {
		return err
	}
	var complaint bytes.Buffer
	cmd := exec.CommandContext(ctx, "sbatch", arguments...)
	cmd.Stdin = strings.NewReader(script)
	cmd.Stdout = stdout
	cmd.Stderr = &complaint
	err = cmd.Run()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return errors.New("sbatch is not on PATH; submit from a cluster's login node, or see the script with --print")
	case err != nil:
		return fmt.Errorf("sbatch refused the job (%w): %s", err, strings.TrimSpace(complaint.String()))
	}
	_, err = complaint.WriteTo(stderr)
	return err
}
