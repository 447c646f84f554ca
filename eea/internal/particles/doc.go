// Package particles estimates beta_max where the moments are too many to close.
//
// rho is the growth rate of E|w|^2 in a recursion that nothing drives. A population of
// runs measures it: each is weighted by its growth, the heavy are copied and the light
// dropped, and log rho is the mean log of the mean weight. Two things make that cheap.
//
// The growth comes from bursts of input that the true law p all but never draws. So samples
// come from a proposal q, and each has a cost, log p/q, that enters the weight. q is a
// hidden Markov model, fitted again and again to the samples of the survivors (the
// cross-entropy method), until bursts are what it draws most of the time.
//
// A sample does its harm over all the steps that it spends in the delay line. So its cost is
// paid in instalments over those steps, and cost and growth nearly cancel at each one.
//
// Neither changes the expected weight of a run. A poor proposal or a small population can
// only miss growth, and so errs towards too high a bound.
package particles
