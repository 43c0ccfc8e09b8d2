package slurm

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Arguments returns all the options for sbatch, one word each.
func (a Array) Arguments() ([]string, error) {
	if strings.Contains(a.Logs, `\`) {
		return nil, fmt.Errorf("the folder %s has a backslash in its path, and Slurm cannot write logs there", a.Logs)
	}
	given, err := attachValues(a.Options)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(given, setsArray) {
		return nil, errors.New("compare sets the array itself; use --tasks")
	}
	own := []string{
		"--job-name=" + a.Name, "--array=" + ranges(a.Shards), "--nodes=1", "--ntasks=1", "--open-mode=append",
		"--output=" + filepath.Join(strings.ReplaceAll(a.Logs, "%", "%%"), "%A_%a.log"),
	}
	arguments := slices.Concat(own, given)
	for _, word := range arguments {
		if strings.ContainsAny(word, "\r\n") {
			return nil, fmt.Errorf("%q has a line break, which sbatch cannot take", word)
		}
	}
	return arguments, nil
}

// setsArray knows that sbatch takes any unambiguous start of an option's name.
func setsArray(option string) bool {
	return strings.HasPrefix(option, "--ar") || strings.HasPrefix(option, "-a")
}

// attachValues joins each value to its option, as in --comment=text and -Alab. On the
// command line, sbatch would take a word that stands alone for the script to submit.
func attachValues(words []string) ([]string, error) {
	var options []string
	open := false // The last option may still take a value.
	for _, word := range words {
		last := len(options) - 1
		switch {
		case strings.HasPrefix(word, "-") && strings.Trim(word, "-") != "":
			options = append(options, word)
			open = !strings.Contains(word, "=")
			continue
		case open && strings.HasPrefix(options[last], "--"):
			options[last] += "=" + word
		case open && word != "":
			options[last] += word
		default:
			return nil, fmt.Errorf("%q is no option for sbatch; write each as --name=value", word)
		}
		open = false
	}
	return options, nil
}

// Variables names those of this environment that sbatch prefers to the lines of a script.
func Variables() []string {
	var names []string
	for _, setting := range os.Environ() {
		name, _, _ := strings.Cut(setting, "=")
		if strings.HasPrefix(name, "SBATCH_") {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
