// Package particles estimates beta_max where the moments are too many to close.
//
// rho is the factor by which E|w|^2 grows at each step of a recursion that nothing drives, and
// beta_max is where log rho crosses 0. A particle is one run of that recursion, and a population
// of them measures rho: each is weighted by its growth, the heavy are copied and the light
// dropped, and log rho is the mean log of the mean weight. Two things make that cheap.
//
// The growth comes from bursts: stretches of input, loud or at one frequency, that the true law p
// all but never draws. So samples come from a proposal q, and each has a cost, log p/q, that
// enters the weight. q is a hidden Markov model, fitted again and again to the samples of the
// particles that survive (the cross-entropy method), until bursts are what it draws most of the
// time.
//
// A sample does its harm over its span, the steps that it spends in the delay line. So its cost is
// paid in instalments over those steps, and cost and growth nearly cancel at each one.
//
// Neither changes the expected weight of a run. A poor proposal or a small population can
// only miss growth, and so errs towards too high a bound. The constants that shape the proposal
// and steer the search are tuning, with no one right value: they decide how large a population
// must be to find all the growth. interval.go accounts for those that allow for what it misses.
//
// The files, from the top down:
//
//	bound.go                 the entry points
//	descend.go, refine.go    the search for the crossing, in rounds of several populations
//	beats.go                 further searches, where a late update rings; probe.go finds their starts
//	round.go, reading.go     one round, and the line through its values of log rho
//	interval.go              the 95% interval
//	work.go                  the length and the cost of a round
//	measure.go               the life of one population
//	population.go            its step, and resample.go its copying
//	dynamics.go              the cells and the arithmetic of a particle
//	source.go, draw.go       its samples and their costs, and colour.go their filter
//	path.go                  filtered-x LMS in few states
//	resonance.go             the frequencies at which a complex source is likely to burst
//	proposal.go, fit.go      the hidden Markov model, and how it learns
//	tilt.go                  one state of that model; table.go draws from it, likelihood.go fits it
//	alphabet.go, heavy.go    the finite law that stands in for p
package particles
