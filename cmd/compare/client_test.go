package main

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"os/exec"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/app/serve"
	"github.com/unshuffle/unshuffle/internal/pipe"
)

// client talks to the program as the packages do.
type client struct {
	t        *testing.T
	server   *exec.Cmd
	input    io.Closer
	requests *bufio.Writer
	replies  *bufio.Reader
}

func newClient(t *testing.T, program string) client {
	server := exec.CommandContext(t.Context(), program, clientCommand)
	input, err := server.StdinPipe()
	require.NoError(t, err)
	output, err := server.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, server.Start())
	c := client{t, server, input, bufio.NewWriter(input), bufio.NewReader(output)}
	greeting, err := c.replies.ReadString('\n')
	require.NoError(t, err)
	require.Equal(t, serve.Greeting, greeting)
	return c
}

func (c client) ask(verb string, fields ...pipe.Field) pipe.Message {
	append(pipe.Message{pipe.TextField("", verb)}, fields...).Write(c.requests)
	require.NoError(c.t, c.requests.Flush())
	for {
		reply, err := pipe.Read(c.replies)
		require.NoError(c.t, err)
		if kind := reply.Text(""); kind == "done" || kind == "error" {
			return reply
		}
	}
}

func column(name string, values ...float64) pipe.Field {
	return pipe.NumberField(name, pipe.Float, []int{len(values)}, values...)
}

func valuesOf(t *testing.T, reply pipe.Message, name string) []float64 {
	f, found := reply.Find(name)
	require.True(t, found, reply.Text("message"))
	return f.Values()
}

// The packages' own tests cover the rest of this interface, but need Python and R.
func TestAClientGetsRepliesUntilItClosesTheInput(t *testing.T) {
	c := newClient(t, "compare")
	ask := c.ask
	values := func(reply pipe.Message, name string) []float64 { return valuesOf(t, reply, name) }

	require.Equal(t, []float64{2, 0, 1}, values(ask("match", column("Y", 9, 1, 5), column("F", 1, 2, 3)), "permutation"))
	told := []pipe.Field{pipe.TextField("estimator", "oracle-b"), column("X", 1, 2), column("Y", 6, 3)}
	require.Contains(t, ask("estimate", told...).Text("message"), "must be told B")
	require.Equal(t, []float64{1, 0}, values(ask("estimate", append(told, column("B", 3))...), "permutation"))

	// On the five complete points the textbook gives y = 2.2 + 0.6x.
	fitted := ask("fit", column("X", 1, 2, 9, 3, 4, 5), column("Y", 2, 4, math.NaN(), 5, 4, 5),
		column("row_numbers", 0, 1, 2, 3, 4, 5), pipe.TextField("x_names", "x"), pipe.TextField("y_names", "y"),
		pipe.TextField("option.estimators", "naive"))
	require.InDeltaSlice(t, []float64{2.2, 0.6}, values(fitted, "estimates"), 1e-12)
	require.Equal(t, []float64{2}, values(fitted, "dropped"))
	// At the mean of x, a prediction's variance is that of the residuals, 0.8, over five.
	atMean := slices.Concat(fitted[1:], []pipe.Field{pipe.NumberField("weights", pipe.Float, []int{1, 2}, 1, 3)})
	require.InDeltaSlice(t, []float64{0.4}, values(ask("combine", atMean...), "standard_errors"), 1e-12)

	small := []pipe.Field{column("option.n", 20, 1e2), column("option.p", 2), column("option.snr", math.Inf(1)), column("option.trials", 2)}
	table := ask("compare", append(small, pipe.TextField("option.estimators", "oracle-b"))...)
	typed := func(name string) pipe.Field {
		f, _ := table.Find(fmt.Sprint("column.", slices.Index(table.Texts("columns"), name)))
		return f
	}
	require.Equal(t, []pipe.Kind{pipe.Text, pipe.Whole, pipe.Float}, []pipe.Kind{typed("metric").Kind, typed("n").Kind, typed("snr").Kind})
	require.Equal(t, []float64{20, 100}, slices.Compact(typed("n").Values()))
	require.Contains(t, ask("compare", column("option.trails", 2)).Text("message"), `did you mean "trials"`)
	require.Equal(t, "trials 0: use a whole number, 1 or more", ask("compare", column("option.trials", 0)).Text("message"))

	require.NoError(t, c.input.Close())
	rest, err := io.ReadAll(c.replies)
	require.NoError(t, err)
	require.Empty(t, rest)
	require.NoError(t, c.server.Wait())
}
