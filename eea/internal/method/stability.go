package method

import (
	"fmt"
	"math"

	"eea/solver"
)

// Stability says which step sizes are stable.
type Stability struct {
	BetaMin   float64 // 0, unless a recursion of the user's is unstable at smaller steps
	BetaMax   float64
	BetaMaxIA float64 // under the independence assumption; NaN if the method did not find it
	Decays    []Decay // at the steps of the need, unless the method has no rates
	Trace     []Decay // from 0 to a little past the bound
	States    int     // in the operator, or 0 if none was needed

	// Interval is that of an estimate, at 95%, and Met says that it is within the tolerance.
	Interval [2]float64
	Met      bool
	// Contractive, if positive, is a step size below which no update can do harm.
	Contractive float64
}

// CheckOneBound returns an error unless the stable step sizes are all those below a finite bound.
func (s Stability) CheckOneBound() error {
	switch {
	case s.BetaMin > 0:
		const format = "the recursion is stable only from beta = %.7g to %.7g, which is %w"
		return fmt.Errorf(format, s.BetaMin, s.BetaMax, ErrBeyondMethod)
	case math.IsInf(s.BetaMax, 1):
		return solver.ErrAlwaysStable
	}
	return nil
}

// A Decay is the rate of the slowest mode at one step size.
type Decay struct {
	Beta   float64
	LogRho float64 // rho is the spectral radius of A(Beta)
	Digits int     // of LogRho that are right: 6, or fewer for a mode that hardly moves
}

// DecayDigits is the most digits of a rate.
const DecayDigits = 6

// Rho returns the factor by which the slowest mode shrinks at each step.
func (d Decay) Rho() float64 { return math.Exp(d.LogRho) }

// TimeConstant returns the steps in which the slowest mode falls by e, or +Inf if it does not.
func (d Decay) TimeConstant() float64 {
	if d.LogRho >= 0 {
		return math.Inf(1)
	}
	return -1 / d.LogRho
}

// WithDecays returns a bound with the decays and the trace that a need asks for.
func (s Subject) WithDecays(
	found Stability, need Need, decay func(beta float64) (Decay, error),
) (Stability, error) {
	steps := append([]float64(nil), need.Steps...)
	if need.Trace {
		steps = append(steps, traceSteps(found.BetaMax)...)
	}
	var decays []Decay
	for i, beta := range steps {
		s.Report("finding rho", float64(i)/float64(len(steps)))
		d, err := decay(beta)
		if err != nil {
			return Stability{}, err
		}
		decays = append(decays, d)
	}
	found.Decays, found.Trace = decays[:len(need.Steps)], decays[len(need.Steps):]
	return found, nil
}

// traceSteps are close together just below the bound, where rho turns sharply.
func traceSteps(bound float64) (steps []float64) {
	for percent := 0; percent <= 112; percent++ {
		if percent%4 == 0 || 86 < percent && percent < 100 {
			steps = append(steps, bound*float64(percent)/100)
		}
	}
	return steps
}
