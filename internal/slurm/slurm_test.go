package slurm_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/slurm"
	"github.com/unshuffle/unshuffle/internal/testkit"
)

func TestArgumentsAreOneWordEach(t *testing.T) {
	array := slurm.Array{
		Name: "job", Shards: []int{1, 2, 3, 5, 7, 8}, Logs: "/100%",
		Options: []string{"--comment", "two words", "-A", "lab", "--exclusive", "--mem=1G"},
	}
	arguments, err := array.Arguments()
	require.NoError(t, err)
	require.Subset(t, arguments, []string{
		"--array=1-3,5,7-8", "--output=/100%%/%A_%a.log", "--comment=two words", "-Alab", "--exclusive", "--mem=1G",
	})
	for want, options := range map[string][]string{
		"use --tasks": {"--arr", "1-2"},
		"no option":   {"--mem=1G", "other.sh"},
		"line break":  {"--comment=a\nb"},
	} {
		array.Options = options
		_, err := array.Arguments()
		require.ErrorContains(t, err, want)
	}
}

func TestScriptRunsItsShardOnTheCoresThatItHas(t *testing.T) {
	script, err := slurm.Array{
		Shards: []int{3}, Tasks: 16, Threads: 2, Dir: t.TempDir(), Command: []string{"printf", "%s|", "it's $HOME"},
	}.Script()
	require.NoError(t, err)
	t.Setenv("SLURM_ARRAY_TASK_ID", "3")
	for cores, workers := range map[string]string{"7": "3", "1": "1"} {
		t.Setenv("SLURM_CPUS_ON_NODE", cores)
		result := testkit.Start(t, "sh", "-c", script).Result()
		require.Equal(t, testkit.Result{Stdout: "it's $HOME|--shard|3/16|--workers|" + workers + "|"}, result)
	}
}
