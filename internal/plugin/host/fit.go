package host

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"

	"google.golang.org/grpc"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// maxPausedFits bounds the repeats on a host that is suspended again and again.
const maxPausedFits = 3

// Fit returns a checked answer. The error is a *Failure if the plugin is at fault, after which
// the next Fit starts it afresh. Any other error but ErrCutShort means that the run cannot go on.
func (s *Session) Fit(ctx context.Context, e *Estimator, task *Task) (Answer, error) {
	if reason := plugin.Undeclared(e.Info, task.Problem); reason != "" {
		return Answer{Estimate: framework.Estimate{NotApplicable: reason}}, nil
	}
	answer, err := s.fitAwake(ctx, e, task)
	first, ok := errors.AsType[*Failure](err)
	if !ok || !first.signalled {
		return answer, err
	}

	// An exit status does not say who sent a signal. A plugin that kills itself does so again.
	killsBefore := memoryKills()
	answer, err = s.fitAwake(ctx, e, task)
	if err == nil {
		answer.Warnings = append(answer.Warnings, "fitted again, after "+first.Message)
	}
	if second, ok := errors.AsType[*Failure](err); ok && second.signalled && memoryKills() != killsBefore {
		return Answer{}, fmt.Errorf("the machine ran out of memory while %s was fitting; no trial is held against it; "+
			"use fewer --workers, a smaller problem or more memory", e.Label)
	}
	return answer, err
}

// fitAwake repeats a fit during which the host was suspended. Its time may include the pause, or
// it may have overrun its time-out unseen.
func (s *Session) fitAwake(ctx context.Context, e *Estimator, task *Task) (Answer, error) {
	for fits := 1; ; fits++ {
		proc, err := s.process(ctx, e)
		if err != nil {
			return Answer{}, err
		}
		elapsed := stopwatch()
		answer, err := proc.fit(ctx, e, task)
		if failure, ok := errors.AsType[*Failure](err); ok {
			task.explain(e, failure)
		}
		if err != nil || !elapsed().spoilsTiming() {
			return answer, err
		}
		if fits == maxPausedFits {
			const warning = "the host was suspended during the fit, so its time may be too long"
			answer.Warnings = append(answer.Warnings, warning)
			return answer, nil
		}
	}
}

// fit is one attempt. It stops the process unless that gives a valid answer.
func (p *process) fit(ctx context.Context, e *Estimator, task *Task) (Answer, error) {
	p.group.output.reset(false)
	response, err := p.requestFit(ctx, e, task)
	if err != nil {
		return Answer{}, err
	}
	if response.Error != "" {
		return Answer{}, p.reject(plugin.CauseError, clip(response.Error))
	}
	answer, err := check(response, task.Problem, e.Info.Uses)
	if err != nil {
		return Answer{}, p.reject(plugin.CauseInvalid, err.Error())
	}
	// In Go an unset Converged is false, so it counts only beside iterations. The bridge
	// sends false only when a script says so.
	answer.Capped = !answer.Converged && (answer.Iterations > 0 || e.Plugin.Script)
	return answer, nil
}

func (p *process) requestFit(ctx context.Context, e *Estimator, task *Task) (*wire.FitResponse, error) {
	return ask(ctx, p, e, p.Fit, task.request(e, e.Told.On(task.Problem)), grpc.ForceCodecV2(wire.Codec))
}

var memoryKillCount = regexp.MustCompile(`(?m)^oom_kill \d+$`)

// memoryKills changes whenever Linux kills a process for want of memory, in any cgroup.
// It is "" on other systems.
var memoryKills = func() string {
	counters, _ := os.ReadFile("/proc/vmstat")
	return string(memoryKillCount.Find(counters))
}
