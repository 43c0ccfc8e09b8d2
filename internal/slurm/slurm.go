// Package slurm writes and submits a job array.
package slurm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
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

// Script returns what sbatch reads.
func (a Array) Script() (string, error) {
	if strings.Contains(a.Logs, `\`) {
		return "", fmt.Errorf("the folder %s has a backslash in its path, and Slurm cannot write logs there", a.Logs)
	}
	var script strings.Builder
	script.WriteString("#!/bin/sh\n")
	own := []string{
		"--job-name=" + a.Name, "--array=" + ranges(a.Shards), "--nodes=1", "--ntasks=1", "--open-mode=append",
		"--output=" + filepath.Join(strings.ReplaceAll(a.Logs, "%", "%%"), "%A_%a.log"),
	}
	for i, word := range append(own, a.Options...) {
		if strings.ContainsAny(word, "\r\n") {
			return "", fmt.Errorf("%q has a line break, which sbatch cannot take", word)
		}
		if i >= len(own) && (strings.HasPrefix(word, "--array") || strings.HasPrefix(word, "-a")) {
			return "", errors.New("compare sets the array itself; use --tasks")
		}
		if i > 0 && !strings.HasPrefix(word, "-") { // the value of the option before it
			script.WriteString(" " + directiveWord(word))
		} else {
			script.WriteString("\n#SBATCH " + directiveWord(word))
		}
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
		first, part := i, strconv.Itoa(numbers[i])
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

// Submit hands a script to sbatch, and passes on what that prints.
func Submit(ctx context.Context, script string, stdout, stderr io.Writer) error {
	var complaint bytes.Buffer
	cmd := exec.CommandContext(ctx, "sbatch")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(script), stdout, &complaint
	switch err := cmd.Run(); {
	case errors.Is(err, exec.ErrNotFound):
		return errors.New("sbatch is not on PATH; submit from a cluster's login node, or see the script with --print")
	case err != nil:
		return fmt.Errorf("sbatch refused the job (%w): %s", err, strings.TrimSpace(complaint.String()))
	}
	_, err := complaint.WriteTo(stderr)
	return err
}
