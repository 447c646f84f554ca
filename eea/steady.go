package eea

import (
	"context"
	"fmt"
	"math"

	"eea/eea/model"
	"eea/moments"
	"eea/solver"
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
}

// Steady is the steady states of a sweep of step sizes.
type Steady struct {
	States  []SteadyState
	BetaMax float64 // by the same method
}

// Steady returns the steady state at each step size. At 0 the weights never move, so
// that is the state at k = 0.
func (a *Analysis) Steady(ctx context.Context, steps ...float64) (Steady, error) {
	if err := model.CheckSteps(steps...); err != nil {
		return Steady{}, err
	}
	s, err := a.steadySolver(ctx)
	if err != nil {
		return Steady{}, err
	}
	result := Steady{BetaMax: s.betaMax()}
	for i, beta := range steps {
		a.options.report("solving for the steady state", float64(i)/float64(len(steps)))
		state, err := a.steadyAt(ctx, s, beta)
		if err != nil {
			return Steady{}, err
		}
		result.States = append(result.States, state)
	}
	return result, nil
}

// A steadySolver finds steady states by one method.
type steadySolver interface {
	betaMax() float64
	// at takes a stable step size, or 0.
	at(ctx context.Context, beta float64) (SteadyState, error)
}

func unstableAt(beta float64) SteadyState {
	inf := math.Inf(1)
	return SteadyState{Beta: beta, MSE: inf, EMSE: inf, MSD: inf, Misadjustment: inf}
}

// boundMargin is how near beta_max a step size counts as at it.
const boundMargin = 1e-9

func (a *Analysis) steadyAt(ctx context.Context, s steadySolver, beta float64) (SteadyState, error) {
	switch drifts := a.model != nil && !a.model.DriftVar.IsZero(); {
	case beta >= s.betaMax()*(1-boundMargin) || beta == 0 && drifts:
		return unstableAt(beta), nil
	case beta > 0 && beta < 1e-30*s.betaMax():
		return SteadyState{}, model.Invalid("beta", "%g is below 1e-30 of beta_max, and too small to compute with", beta)
	}
	return s.at(ctx, beta)
}

// closedSteady is the steadySolver of a closure.
type closedSteady struct {
	solver.Steady
	outputs
	operator *moments.Operator
}

func (a *Analysis) steadySolver(ctx context.Context) (steadySolver, error) {
	if a.classical() {
		return a.classicalSteady(ctx)
	}
	r, err := a.recursion()
	if err != nil {
		return nil, err
	}
	operator, err := a.operator(ctx, r, squares(r), solver.Vectors)
	if err != nil {
		return nil, err
	}
	s := &closedSteady{solver.Steady{System: operator, Space: new(solver.Workspace)}, a.outputs(r, operator.Outputs()), operator}
	var block *moments.Block
	for level := 1; level <= 2; level++ {
		if block, err = operator.Block(ctx, level); err != nil {
			return nil, err
		}
		if block.Size() > 0 {
			s.Levels = append(s.Levels, block)
		}
	}
	stability, err := a.bound(ctx, s.Space, block, StabilityOptions{Moment: 2})
	s.Bound = stability.BetaMax
	return s, err
}

func (s *closedSteady) betaMax() float64 { return s.Bound }

func (s *closedSteady) at(ctx context.Context, beta float64) (_ SteadyState, err error) {
	var y []float64
	var uncertainty float64
	if beta == 0 {
		y = s.operator.Initial()
	} else if y, uncertainty, err = s.Solve(ctx, beta); err != nil {
		return SteadyState{}, err
	}
	digits := steadyDigits(uncertainty)
	emse := s.emseAt(y, beta)
	state := SteadyState{beta, true, s.mseAt(y, beta), emse, s.msdAt(y), model.Misadjustment(emse, s.floor), digits, digits}
	if math.IsNaN(state.MSE + state.MSD) {
		return SteadyState{}, fmt.Errorf("at beta = %g, %w", beta, ErrOrderTooLow)
	}
	if share := uncertainty * s.mse.Varying().Size(y, beta) / math.Abs(state.EMSE); share > 0 {
		state.EMSEDigits = int(max(1, min(float64(digits), -math.Log10(share))))
	}
	return state, nil
}

func steadyDigits(uncertainty float64) int {
	return int(max(1, min(10, -math.Log10(uncertainty)-1.5)))
}
