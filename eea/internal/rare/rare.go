// Package rare estimates the chance of an event that is too rare to count, and that grows common
// as a parameter beta rises. It knows nothing of filters.
//
// An outcome is a function of a tape z of Gaussian samples. Its margin G(z, beta) is positive if
// the event has happened. A population of tapes is drawn at a beta where that is common. Then beta
// falls in small steps, and the population follows the law
//
//	p(z) phi(G(z, beta)) / Z(beta),
//
// where p is the Gaussian law, and phi is 1 for a positive margin and falls quickly below 0. At each
// step the tapes are weighted by the ratio of the new phi to the old, and the mean weight is the
// ratio of the new Z to the old. Heavy tapes are copied and light ones dropped, and a Markov chain
// that keeps the law then parts the copies. This is the sampler of Del Moral, Doucet and Jasra,
// "Sequential Monte Carlo Samplers". The chance is Z times the share of tapes that have the event.
//
// Lowering beta, where splitting would raise a threshold, lets the cause of the event sharpen by
// degrees, although nothing may show in an outcome until that cause is nearly complete. The edge of
// phi is soft because the event at one beta is not quite a part of that at a higher one.
package rare

// An Event makes the outcomes of a batch of tapes. As in package lanes, a batch is an array with a
// lane for each tape. It need not be safe for concurrent use.
type Event interface {
	Shape() Shape
	// Play sets each tape's margin, and says whether it counts if that is positive.
	Play(beta float64, tapes, margins []float64, counts []bool)
}

// A Shape describes the tapes of an Event.
type Shape struct {
	Rows, Lanes int
	// Choices is the number of first rows on which an outcome does not depend smoothly.
	Choices int
	// Depth is how far below 0 the margin of an ordinary outcome lies.
	Depth float64
}

// Settings say how much work one population does.
type Settings struct {
	Tapes int     // rounded up to whole batches
	Moves int     // of each tape, at each step
	Floor float64 // the chance at which to stop
	// Progress, if set, hears what share of the way down has been gone, to the floor or to the last beta.
	Progress func(done float64)
}

// A Reading is what one population finds at one beta.
type Reading struct {
	// Chance is an estimate with very little bias, but skewed. It is 0 below the floor.
	Chance float64
	// Freedom is the share of tapes that keep the event when their first choice is drawn afresh.
	Freedom float64
	// Reached is the beta of that share: the one that was wanted, or the one at which the floor was met.
	Reached float64
	// MetFloor is false if the population came to that beta, or if no tape could go below it.
	MetFloor bool
}
