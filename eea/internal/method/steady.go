package method

import (
	"context"
	"math"

	"eea/eea/model"
)

// A SteadyState is the limit of the learning curve at one step size.
type SteadyState struct {
	Beta float64
	// Stable is false at or above beta_max, where there is no limit and the rest is +Inf.
	Stable         bool
	MSE, EMSE, MSD float64
	// Misadjustment is the EMSE over the rest of the MSE. It is NaN if nothing is left.
	Misadjustment float64
	// Digits is how many significant digits are right: 10, or fewer very near beta_max.
	Digits int
	// EMSEDigits is the same for the EMSE, which has fewer near a change of its sign.
	EMSEDigits int

	// The standard errors are 0 unless the state is an estimate. Then a figure that could not be
	// settled is NaN, and Stable is false only if the runs diverge.
	MSEStderr, EMSEStderr, MSDStderr float64
	// Typical says that the step size is above beta_max, or may be. The estimate is then what a typical
	// run does, and the true means are infinite.
	Typical bool
}

// Unstable returns the state of a filter that does not settle.
func Unstable(beta float64) SteadyState {
	inf := math.Inf(1)
	return SteadyState{Beta: beta, MSE: inf, EMSE: inf, MSD: inf, Misadjustment: inf}
}

// SteadyDigits returns those that a relative error leaves, less one and a half for safety.
func SteadyDigits(uncertainty float64) int {
	return int(max(1, min(10, -math.Log10(uncertainty)-1.5)))
}

// A SteadySolver finds steady states by one method.
type SteadySolver interface {
	BetaMax() float64
	// At takes a stable step size, or 0.
	At(ctx context.Context, beta float64) (SteadyState, error)
}

// IsBelow reports whether a step size is below a bound, which is known to 9 digits.
func IsBelow(beta, bound float64) bool { return beta < bound*(1-1e-9) }

// CheckNotTiny refuses a step size whose powers would underflow.
func CheckNotTiny(beta, betaMax float64) error {
	if 0 < beta && beta < 1e-30*betaMax && !math.IsInf(betaMax, 1) {
		return model.Invalid("Beta", "%g is below 1e-30 of beta_max, and too small to compute with", beta)
	}
	return nil
}

// Settles reports whether there is a steady state at a step size, given its bound.
func (s Subject) Settles(beta, bound float64) bool {
	return IsBelow(beta, bound) && (beta > 0 || !s.Drifts())
}

// Sweep returns the steady state at each step size. At 0 the weights never move, so that is
// the state at k = 0.
func (s Subject) Sweep(ctx context.Context, solver SteadySolver, steps []float64) ([]SteadyState, error) {
	states := make([]SteadyState, len(steps))
	for i, beta := range steps {
		s.Report("solving for the steady state", float64(i)/float64(len(steps)))
		if !s.Settles(beta, solver.BetaMax()) {
			states[i] = Unstable(beta)
			continue
		}
		err := CheckNotTiny(beta, solver.BetaMax())
		if err == nil {
			states[i], err = solver.At(ctx, beta)
		}
		if err != nil {
			return nil, err
		}
	}
	return states, nil
}
