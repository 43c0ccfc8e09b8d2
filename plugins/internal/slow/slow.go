// Package slow lets an estimator decline a problem that would take it minutes. It judges by the sizes
// alone, so the same problems are declined on every machine.
// An expected time goes into [Declined], and the answer that declines comes out.
package slow

import "github.com/unshuffle/unshuffle/framework"

// Parameter is the one that lifts the limit.
var Parameter = framework.Parameter{
	Name: "slow", Default: "decline", Summary: "decline, or allow, a problem that could take minutes",
}

// mostSeconds is on a usual core. A study fits each problem many times over.
const mostSeconds = 30

// Read reports whether slow problems are allowed.
func Read(params framework.Params) (allowed bool, err error) {
	choice, err := params.Choice(Parameter, "decline", "allow")
	return choice == "allow", err
}

// Declined returns the answer to a problem that is expected to take so many seconds, if that is too many.
func Declined(seconds float64, allowed bool) (answer framework.Estimate, declined bool) {
	if allowed || seconds <= mostSeconds {
		return answer, false
	}
	answer.NotApplicable = "a fit of this size could take minutes; the parameter slow=allow runs it"
	return answer, true
}
