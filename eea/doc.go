// Package eea predicts exactly how an LMS adaptive filter behaves: its learning curve,
// its steady state, the largest step size at which it is stable, and the best sequence
// of step sizes.
//
// Textbooks assume that the weights are independent of the input (IA). They are not, and
// exact expectation analysis does without that assumption: it closes the joint moments
// of weights and samples into y(k+1) = A(beta) y(k) + b. The method is that of Lara,
// Haddad and Tarrataca, "Advances on the Analysis of the LMS Algorithm with a Colored
// Measurement Noise", after Douglas and Pan, "Exact Expectation Analysis of the LMS
// Adaptive Filter".
//
// # Asking a question
//
// Describe a filter with package eea/eea/model, and put a [Request] to [Ask]. That is all
// that the command does, so the answer is the command's, with its notes and its figure.
//
//	answer, err := eea.Ask(ctx, eea.Request{Question: eea.AskStability, Model: model.New(32)})
//	fmt.Println(answer.Float("beta_max"), answer.Standing)
//
// Every answer has a standing: exact, an estimate, or an approximation with its assumptions.
// The method is chosen for you, unless [Options] name one. Where none can answer, the error
// is a [Refusal], which holds a request that can be answered.
//
// # Computing with the results
//
// An [Analysis] gives the same results as plain Go values, and keeps its equations from one
// call to the next. [New] makes one for a model, and [FromRecursion] for an algorithm that
// you have written with a moments.Builder.
//
// # Terms
//
// The deviation is w* - w, and MSD is its mean square. MSE is E e^2. EMSE is the MSE less the
// power of the noise or, without a plant, less the Wiener MSE. beta is MATLAB's mu.
package eea
