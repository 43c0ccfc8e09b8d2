package conformance_test

import (
	"context"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/internal/plugin/conformance"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
)

// With the argument "serve", the test binary is a plugin.
func TestMain(m *testing.M) {
	if slices.Equal(os.Args[1:], []string{"serve"}) {
		framework.Serve(&oracle{})
		return
	}
	os.Exit(m.Run())
}

// oracle returns the truth, but for one mistake.
type oracle struct{ calls float64 }

func (*oracle) Describe(framework.Params) (framework.Info, error) {
	return framework.Info{
		Name: "oracle", Parameters: []framework.Parameter{mistake}, Needs: framework.Needs{B: true, Permutation: true},
	}, nil
}

var mistake = framework.Parameter{Name: "mistake"}

func (o *oracle) Fit(_ context.Context, p framework.Problem, params framework.Params) (framework.Estimate, error) {
	o.calls++
	b := p.Truth.B
	perm := slices.Clone(p.Truth.Permutation)
	switch params.Text(mistake) {
	case "invert":
		for i, j := range p.Truth.Permutation {
			perm[j] = i
		}
	case "transpose":
		if rows, cols := b.Dims(); rows == cols {
			b = mat.DenseCopyOf(b.T())
		}
	case "chance":
		b.Set(0, 0, float64(os.Getpid()))
	case "state":
		b.Set(0, 0, o.calls)
	case "decline":
		return framework.Estimate{NotApplicable: "never"}, nil
	}
	return framework.Estimate{Permutation: perm, Coefficients: b}, nil
}

func TestEachMistakeFailsItsOwnCheck(t *testing.T) {
	self, err := os.Executable()
	require.NoError(t, err)
	probe, err := host.NewProbe(t.Context(), host.Plugin{Command: []string{self, "serve"}}, time.Minute)
	require.NoError(t, err)
	defer probe.Close()
	for name, want := range map[string][]string{
		"none":      nil,
		"invert":    {"direction of the permutation"},
		"transpose": {"orientation of the coefficients"},
		"chance":    {"same answer for the same seed"},
		"state":     {"no state kept between calls"},
		"decline":   {"answers some problem"},
	} {
		e, err := probe.Describe(t.Context(), "oracle", map[string]string{"mistake": name})
		require.NoError(t, err)
		findings, err := conformance.Check(t.Context(), e, host.Options{Timeout: time.Minute})
		require.NoError(t, err)
		var failed []string
		for _, f := range findings {
			if f.Verdict == conformance.Failed {
				failed = append(failed, f.Check)
			}
		}
		require.Equal(t, want, failed, name)
	}
}
