package framework

// Families of the response. Each but Gaussian is a task, and goes only to an estimator whose [Info.Uses] has it.
// X·B is then the linear predictor, and Y is not centred or scaled.
const (
	Gaussian = "gaussian"
	// Binomial has responses of 0 and 1, and a logit link.
	Binomial = "binomial"
	// Poisson has counts, and Gamma positive responses. Both have a log link.
	Poisson = "poisson"
	Gamma   = "gamma"
	// Cox has times in Y, and [Event] beside them. It has no intercept.
	Cox = "cox"
)

// Families lists them, in the order of their numbers under [Family].
var Families = []string{Gaussian, Binomial, Poisson, Gamma, Cox}

// These inputs come with a family. The last two have an entry for each row of Y and stay with it, and a
// problem that has one goes only to an estimator that uses it.
const (
	// Family is the input behind [Problem.Family].
	Family = "family"
	// Event is 1 where the time in Y is that of an event, and 0 where it is censored.
	Event = "event"
	// Offset is added to the linear predictor.
	Offset = "offset"
)

// Family is one of [Families].
func (p Problem) Family() string {
	number, _ := p.Number(Family)
	return Families[int(number)]
}
