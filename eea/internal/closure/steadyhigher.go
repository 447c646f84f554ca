package closure

import (
	"context"
	"math"

	"eea/eea/internal/method"
	"eea/solver"
)

// HigherLimits are the ends of a HigherTrajectory, at one step size after another.
type HigherLimits struct {
	// BetaMax is the step size below which the moments of every degree up to the highest settle.
	BetaMax float64

	end     *HigherTrajectory
	initial []float64
	solver  solver.Steady
}

// SteadyHigher closes each tap's moments up to a degree, and finds their bound.
func (m *Method) SteadyHigher(ctx context.Context, degree int) (*HigherLimits, error) {
	betaMax, err := m.boundUpTo(ctx, degree)
	if err != nil {
		return nil, err
	}
	operator, _, err := m.operator(ctx, scope{degree: degree}, solver.Vectors)
	if err != nil {
		return nil, err
	}
	end, err := m.StartHigher(ctx, degree, false)
	if err != nil {
		return nil, err
	}
	limits := &HigherLimits{BetaMax: betaMax, end: end, initial: end.closed.y}
	limits.solver = solver.Steady{System: operator, Bound: betaMax, Space: new(solver.Workspace)}
	for level := 1; level <= degree; level++ {
		block, err := operator.Block(ctx, level)
		if err != nil {
			return nil, err
		}
		if block.Size() > 0 {
			limits.solver.Levels = append(limits.solver.Levels, block)
		}
	}
	return limits, nil
}

// boundUpTo returns the least of the bounds of the degrees up to one. By Hölder's inequality, an
// even moment of a real filter bounds all those below it.
func (m *Method) boundUpTo(ctx context.Context, degree int) (float64, error) {
	least := math.Inf(1)
	for ; degree > 0; degree-- {
		s, err := m.Stability(ctx, method.Need{Kind: method.Bound, Moment: degree})
		if err == nil {
			err = s.CheckOneBound()
		}
		if err != nil {
			return 0, err
		}
		least = min(least, s.BetaMax)
		if degree%2 == 0 && !m.IsTruncated() {
			break
		}
	}
	return least, nil
}

// Taps returns the number of deviations.
func (l *HigherLimits) Taps() int { return l.end.Taps() }

// At returns the trajectory at its end, for a stable step size or 0. It is valid until the next
// call, and must not be advanced.
func (l *HigherLimits) At(ctx context.Context, beta float64) (*HigherTrajectory, error) {
	y, digits := l.initial, method.CurveDigits
	if beta > 0 {
		fixed, uncertainty, err := l.solver.Solve(ctx, beta)
		if err != nil {
			return nil, err
		}
		y, digits = fixed, method.SteadyDigits(uncertainty)
	}
	l.end.closed.y = y
	l.end.moved = beta > 0
	l.end.lost = method.CurveDigits - digits
	return l.end, nil
}
