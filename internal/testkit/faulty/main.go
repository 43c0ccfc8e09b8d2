// Command faulty is a plugin that misbehaves on request. Otherwise it answers
// that no row has moved.
package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
)

var (
	fault   = framework.Parameter{Name: "fault", Default: "none"}
	trigger = framework.Parameter{Name: "on", Default: "always", Summary: "the Problem.Seed on which to misbehave"}
	needs   = framework.Parameter{Name: "needs", Summary: "any of the letters b, p, s and h"}
	pids    = framework.Parameter{Name: "pids", Summary: "a file that gets the process ID of each fit"}
)

func main() {
	if slices.Contains(os.Args, "sleep") {
		time.Sleep(10 * time.Minute)
		return
	}
	fmt.Println("a banner before the handshake")
	framework.Serve(estimator{})
}

type estimator struct{}

func (estimator) Describe(params framework.Params) (framework.Info, error) {
	wants := func(letter string) bool { return strings.Contains(params.Text(needs), letter) }
	return framework.Info{
		Name:       "faulty",
		Parameters: []framework.Parameter{fault, trigger, needs, pids},
		Needs:      framework.Needs{B: wants("b"), Permutation: wants("p"), Sigma: wants("s"), H: wants("h")},
	}, nil
}

func (estimator) Fit(_ context.Context, p framework.Problem, params framework.Params) (framework.Estimate, error) {
	n, cols := p.X.Dims()
	_, m := p.Y.Dims()
	answer := framework.Estimate{Permutation: make([]int, n), Coefficients: mat.NewDense(cols, m, nil)}
	for i := range answer.Permutation {
		answer.Permutation[i] = i
	}
	logPID(params, os.Getpid())
	if on := params.Text(trigger); on != "always" && on != strconv.FormatUint(p.Seed, 10) {
		return answer, nil
	}
	fmt.Fprintln(os.Stderr, "last words")
	err := misbehave(params, p, &answer)
	return answer, err
}

func misbehave(params framework.Params, p framework.Problem, answer *framework.Estimate) error {
	switch params.Text(fault) {
	case "panic":
		panic("on purpose")
	case "exit":
		os.Exit(7)
	case "exit-if-asked":
		if os.Getenv("FAULTY_EXIT") != "" {
			os.Exit(7)
		}
	case "reverse-if-asked":
		if os.Getenv("FAULTY_REVERSE") != "" {
			slices.Reverse(answer.Permutation)
		}
	case "error":
		return errors.New("gave up")
	case "busy":
		spin()
	case "stop":
		signalSelf("STOP")
	case "term":
		signalSelf("TERM")
	case "flood":
		for {
			fmt.Print(strings.Repeat("x", 1<<17), "last words")
		}
	case "chatter":
		fmt.Print(strings.Repeat("x", 20<<20))
	case "child":
		leaveChild(params)
	case "child-exit":
		leaveChild(params)
		os.Exit(7)
	case "child-busy":
		leaveChild(params)
		spin()
	case "repeat":
		answer.Permutation[0] = 1
	case "short":
		answer.Permutation = answer.Permutation[1:]
	case "transpose":
		answer.Coefficients = mat.DenseCopyOf(answer.Coefficients.T())
	case "nan":
		answer.Coefficients.Set(0, 0, math.NaN())
	case "empty":
		*answer = framework.Estimate{}
	case "decline":
		answer.NotApplicable = "not today"
	case "bytes":
		answer.Warnings = []string{"\xff"}
	case "scribble":
		scribble(p, answer)
	case "report":
		t := p.Truth
		answer.Warnings = []string{
			fmt.Sprintf("b=%t p=%t s=%t h=%t", t.B != nil, t.Permutation != nil, t.Sigma != nil, t.H != nil),
			os.Getenv("GOMAXPROCS") + " " + os.Getenv("OPENBLAS_NUM_THREADS"),
		}
	}
	return nil
}

// kept has the matrices of the last fit.
var kept []*mat.Dense

// scribble clears the last fit's matrices, answers with XᵀY, and then overwrites this fit's.
func scribble(p framework.Problem, answer *framework.Estimate) {
	for _, m := range kept {
		m.Zero()
	}
	answer.Coefficients.Mul(p.X.T(), p.Y)
	kept = []*mat.Dense{p.X, p.Y}
	for _, m := range kept {
		m.Scale(-3, m)
	}
}

func spin() {
	for x := 0.0; x < 2; {
		x = math.Cos(x)
	}
}

func signalSelf(name string) {
	must(exec.Command("/bin/sh", "-c", "kill -s "+name+" $PPID").Run())
	spin()
}

// leaveChild starts a process that holds the plugin's output open.
func leaveChild(params framework.Params) {
	child := exec.Command(os.Args[0], "sleep")
	child.Stderr = os.Stderr
	must(child.Start())
	logPID(params, child.Process.Pid)
}

func logPID(params framework.Params, pid int) {
	if path := params.Text(pids); path != "" {
		file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
		must(err)
		fmt.Fprintln(file, pid)
		must(file.Close())
	}
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}
