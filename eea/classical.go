package eea

import (
	"context"
	"errors"
	"fmt"
	"math"

	"eea/eea/model"
	"eea/eea/theory"
)

// classical reports whether the analysis is in closed form, and needs no closure.
func (a *Analysis) classical() bool {
	return a.options.IA && a.model != nil && theory.Covers(*a.model)
}

// isPlainNLMS reports whether beta_max is known to be 2, by any method and for any input.
func (a *Analysis) isPlainNLMS() bool { return a.model != nil && theory.IsPlainNLMS(*a.model) }

// classicalStability bounds the moments of degree 1 or 2, or serves plain NLMS.
func (a *Analysis) classicalStability(ctx context.Context, o StabilityOptions) (Stability, error) {
	switch {
	case !a.isPlainNLMS():
	case o.Moment%2 == 1:
		return Stability{}, model.Invalid("moment", "must be even for nlms, whose moments are then stable up to beta = 2")
	case len(o.Steps) == 0:
		return Stability{BetaMax: 2, BetaMaxIA: 2}, nil
	case !a.classical() || o.Moment > 2:
		return Stability{}, model.Invalid("beta", "nlms is stable up to 2, but has a rate only with --ia, for random input and the second moments")
	}
	modes, bound, err := a.classicalBound(ctx, o.Moment)
	if err != nil {
		return Stability{}, err
	}
	return a.withRates(Stability{BetaMax: a.headline(bound), BetaMaxIA: a.headline(bound)}, o.Steps, func(beta float64) (float64, error) {
		if a.model.Algorithm.IsVariable() {
			if modes, err = a.modesAt(ctx, beta); err != nil {
				return 0, err
			}
		}
		if err := a.checkApproximation(beta, bound); err != nil {
			return 0, err
		}
		return logRho(ctx, modes, o.Moment, beta)
	})
}

// withRates is withDecays for a log rho in closed form, which has all its digits.
func (a *Analysis) withRates(s Stability, steps []float64, logRho func(beta float64) (float64, error)) (Stability, error) {
	return a.withDecays(s, steps, func(beta float64) (Decay, error) {
		rate, err := logRho(beta)
		return Decay{beta, rate, decayDigits}, err
	})
}

func logRho(ctx context.Context, modes *theory.Modes, moment int, beta float64) (float64, error) {
	if moment == 1 {
		return modes.MeanLogRho(beta), nil
	}
	return modes.LogRho(ctx, beta)
}

func boundOf(ctx context.Context, modes *theory.Modes, moment int) (float64, error) {
	if mean := modes.MeanBound(); moment == 1 && mean > 0 {
		return mean, nil
	}
	return modes.Bound(ctx)
}

func (a *Analysis) modesAt(ctx context.Context, beta float64) (*theory.Modes, error) {
	m, err := theory.Settled(*a.model, beta)
	if err != nil {
		return nil, err
	}
	a.options.report("finding the modes", -1)
	return theory.NewModes(ctx, m, a.options.MaxMemory)
}

func (a *Analysis) filterAt(ctx context.Context, beta float64) (*theory.Filter, error) {
	m, err := theory.Settled(*a.model, beta)
	if err != nil {
		return nil, err
	}
	a.options.report("finding the modes", -1)
	return theory.New(ctx, m, a.options.MaxMemory)
}

// classicalBound returns the bound, and the modes there. A variable regulariser grows no
// faster than the root of the step size, so the two are found by repeated substitution.
func (a *Analysis) classicalBound(ctx context.Context, moment int) (*theory.Modes, float64, error) {
	beta := math.Inf(1)
	for range 100 {
		modes, err := a.modesAt(ctx, beta)
		if err != nil {
			return nil, 0, err
		}
		bound, err := boundOf(ctx, modes, moment)
		if err != nil || !a.model.Algorithm.IsVariable() || math.Abs(bound-beta) <= 1e-9*bound {
			return modes, bound, err
		}
		beta = bound
	}
	return nil, 0, ErrNotConverged
}

// headline is the bound of the theory, but for plain NLMS, whose bound is known.
func (a *Analysis) headline(bound float64) float64 {
	if a.isPlainNLMS() {
		return 2
	}
	return bound
}

// checkApproximation refuses a step size that is stable for NLMS and not for its theory, or the reverse.
func (a *Analysis) checkApproximation(beta, bound float64) error {
	if a.isPlainNLMS() && (beta < 2) != (beta < bound*(1-boundMargin)) {
		return fmt.Errorf("NLMS is stable up to beta = 2, but its approximation has the bound %.4g, and says nothing of %g: use simulate", bound, beta)
	}
	return nil
}

// theorySteady is the steadySolver of the classical theory.
type theorySteady struct {
	*Analysis
	filter *theory.Filter // nil if it depends on the step size
	bound  float64
}

func (a *Analysis) classicalSteady(ctx context.Context) (_ steadySolver, err error) {
	s := &theorySteady{Analysis: a}
	if a.model.Algorithm.IsVariable() {
		_, s.bound, err = a.classicalBound(ctx, 2)
	} else if s.filter, err = a.filterAt(ctx, 0); err == nil {
		s.bound, err = s.filter.Bound(ctx)
	}
	return s, err
}

func (s *theorySteady) betaMax() float64 { return s.headline(s.bound) }

func (s *theorySteady) at(ctx context.Context, beta float64) (_ SteadyState, err error) {
	f, bound := s.filter, s.bound
	if f == nil {
		if f, err = s.filterAt(ctx, beta); err == nil && beta > 0 {
			bound, err = f.Bound(ctx)
		}
		if errors.Is(err, ErrNeverStable) {
			return SteadyState{}, fmt.Errorf("at beta = %g the regulariser is too weak to hold a mode that the path's estimate drives away: raise --xi-scale", beta)
		}
		if err != nil {
			return SteadyState{}, err
		}
		if beta >= bound*(1-boundMargin) {
			return unstableAt(beta), nil
		}
	}
	if err := s.checkApproximation(beta, bound); err != nil {
		return SteadyState{}, err
	}
	state, err := f.Steady(ctx, beta)
	digits := steadyDigits(state.Uncertainty + 1e-15*bound/(bound-beta))
	return SteadyState{beta, true, state.MSE, state.EMSE, state.MSD, model.Misadjustment(state.EMSE, state.Floor), digits, digits}, err
}

func (a *Analysis) classicalTrajectory(ctx context.Context) (Trajectory, error) {
	f, err := a.filterAt(ctx, math.Inf(1)) // meets any limit on size that a real step size would
	if err != nil {
		return nil, err
	}
	if !a.model.Algorithm.IsVariable() {
		return f.Start(), nil
	}
	return &variableTrajectory{f.Start(), func(beta float64) (*theory.Filter, error) { return a.filterAt(ctx, beta) }}, nil
}

// A variableTrajectory holds its regulariser at the setting of the first positive step size,
// before which the weights are 0 under any setting.
type variableTrajectory struct {
	*theory.Trajectory
	settle func(beta float64) (*theory.Filter, error) // nil once it has served
}

func (t *variableTrajectory) Advance(beta float64) {
	if t.settle != nil && beta > 0 {
		if f, err := t.settle(beta); err == nil {
			t.Trajectory = f.Start()
		} else {
			beta = math.Inf(1) // leaves no figure to be believed
		}
		t.settle = nil
	}
	t.Trajectory.Advance(beta)
}

// toneStability is for a model with a tone, which has one bound for moments of every
// degree. Its IA bound is that of a Gaussian input with the same covariance.
func (a *Analysis) toneStability(ctx context.Context, o StabilityOptions) (s Stability, err error) {
	switch {
	case a.isPlainNLMS():
		return a.classicalStability(ctx, o)
	case a.options.Order > 0:
		return s, model.Invalid("order", "cannot go with --tone, whose bound is exact at any length")
	case a.options.IA && o.Moment > 2:
		return s, model.Invalid("moment", "can be only 1 or 2 with --tone and --ia")
	}
	tone, err := theory.NewTone(*a.model)
	if err != nil {
		return s, err
	}
	if s.BetaMaxIA, err = boundOf(ctx, tone.Random(), o.Moment); err != nil {
		return s, err
	}
	if a.options.IA {
		s.BetaMax = s.BetaMaxIA
		return a.withRates(s, o.Steps, func(beta float64) (float64, error) { return logRho(ctx, tone.Random(), o.Moment, beta) })
	}
	a.options.report("finding beta_max", -1)
	if s.BetaMax, err = tone.Bound(ctx); err != nil {
		return s, err
	}
	return a.withRates(s, o.Steps, func(beta float64) (float64, error) {
		growth, err := tone.LogGrowth(ctx, beta)
		return float64(o.Moment) * growth, err
	})
}
