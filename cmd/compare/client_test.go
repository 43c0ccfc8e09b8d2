package main

import (
	"bufio"
	"io"
	"math"
	"os/exec"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/app/serve"
	"github.com/unshuffle/unshuffle/internal/pipe"
)

// The packages' own tests cover the rest of this interface, but need Python and R.
func TestAClientGetsRepliesUntilItClosesTheInput(t *testing.T) {
	server := exec.CommandContext(t.Context(), "compare", clientCommand)
	input, err := server.StdinPipe()
	require.NoError(t, err)
	output, err := server.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, server.Start())
	requests, replies := bufio.NewWriter(input), bufio.NewReader(output)
	greeting, err := replies.ReadString('\n')
	require.NoError(t, err)
	require.Equal(t, serve.Greeting, greeting)

	ask := func(verb string, fields ...pipe.Field) pipe.Message {
		append(pipe.Message{pipe.TextField("", verb)}, fields...).Write(requests)
		require.NoError(t, requests.Flush())
		for {
			reply, err := pipe.Read(replies)
			require.NoError(t, err)
			if kind := reply.Text(""); kind == "done" || kind == "error" {
				return reply
			}
		}
	}
	column := func(name string, values ...float64) pipe.Field {
		return pipe.NumberField(name, pipe.Float, []int{len(values)}, values...)
	}
	values := func(reply pipe.Message, name string) []float64 {
		f, found := reply.Find(name)
		require.True(t, found, reply.Text("message"))
		return f.Values()
	}

	require.Equal(t, []float64{2, 0, 1}, values(ask("match", column("Y", 9, 1, 5), column("F", 1, 2, 3)), "permutation"))
	told := []pipe.Field{pipe.TextField("estimator", "oracle-b"), column("X", 1, 2), column("Y", 6, 3)}
	require.Contains(t, ask("estimate", told...).Text("message"), "must be told B")
	require.Equal(t, []float64{1, 0}, values(ask("estimate", append(told, column("B", 3))...), "permutation"))

	// On the five complete points the textbook gives y = 2.2 + 0.6x.
	fitted := ask("fit", column("X", 1, 2, 9, 3, 4, 5), column("Y", 2, 4, math.NaN(), 5, 4, 5),
		column("row_numbers", 0, 1, 2, 3, 4, 5), pipe.TextField("x_names", "x"), pipe.TextField("y_names", "y"),
		pipe.TextField("flags", "--estimators=naive"))
	require.InDeltaSlice(t, []float64{2.2, 0.6}, values(fitted, "estimates"), 1e-12)
	require.Equal(t, []float64{2}, values(fitted, "dropped"))
	// At the mean of x, a prediction's variance is that of the residuals, 0.8, over five.
	atMean := slices.Concat(fitted[1:], []pipe.Field{pipe.NumberField("weights", pipe.Float, []int{1, 2}, 1, 3)})
	require.InDeltaSlice(t, []float64{0.4}, values(ask("combine", atMean...), "standard_errors"), 1e-12)

	require.NoError(t, input.Close())
	rest, err := io.ReadAll(replies)
	require.NoError(t, err)
	require.Empty(t, rest)
	require.NoError(t, server.Wait())
}
