// Package eea predicts exactly how an LMS adaptive filter behaves: its learning curve,
// its steady state, the largest step size at which it is stable, and the best sequence
// of step sizes.
//
// Textbooks assume that the weights are independent of the input. They are not, and
// exact expectation analysis does without that assumption: it closes the joint moments
// of weights and samples into y(k+1) = A(beta) y(k) + b. The method is that of Lara,
// Haddad and Tarrataca, "Advances on the Analysis of the LMS Algorithm with a Colored
// Measurement Noise", after Douglas and Pan, "Exact Expectation Analysis of the LMS
// Adaptive Filter".
//
// Describe a filter with package eea/eea/model and pass it to New, or write a recursion
// of your own with a moments.Builder and pass it to FromRecursion. The methods of the
// Analysis then give each result.
//
// The deviation is w* - w. MSD is its mean square, MSE is E e^2, and EMSE is the MSE less
// the power of the noise, or without a plant less the Wiener MSE. Coloured noise can make it
// negative. beta is MATLAB's mu.
package eea
