package closure

import (
	"context"
	"fmt"
	"math"

	"eea/eea/internal/method"
	"eea/eea/model"
	"eea/moments"
	"eea/solver"
)

type steadySolver struct {
	solver.Steady
	outputs
	operator *moments.Operator
}

// Steady closes the moments, and finds their bound.
func (m *Method) Steady(ctx context.Context) (method.SteadySolver, error) {
	operator, r, err := m.operator(ctx, scope{}, solver.Vectors)
	if err != nil {
		return nil, err
	}
	s := &steadySolver{outputs: m.outputs(r, operator.Outputs()), operator: operator}
	s.System, s.Space = operator, new(solver.Workspace)
	var block *moments.Block
	for level := 1; level <= 2; level++ {
		if block, err = operator.Block(ctx, level); err != nil {
			return nil, err
		}
		if block.Size() > 0 {
			s.Levels = append(s.Levels, block)
		}
	}
	stability, err := m.Bound(ctx, s.Space, block, 2)
	s.Bound = stability.BetaMax
	return s, err
}

func (s *steadySolver) BetaMax() float64 { return s.Bound }

func (s *steadySolver) At(ctx context.Context, beta float64) (_ method.SteadyState, err error) {
	var y []float64
	var uncertainty float64
	if beta == 0 {
		y = s.operator.Initial()
	} else if y, uncertainty, err = s.Solve(ctx, beta); err != nil {
		return method.SteadyState{}, err
	}
	digits := method.SteadyDigits(uncertainty)
	state := method.SteadyState{
		Beta: beta, Stable: true, MSE: s.mseAt(y, beta), EMSE: s.emseAt(y, beta), MSD: s.msdAt(y),
		Digits: digits, EMSEDigits: digits,
	}
	if math.IsNaN(state.MSE + state.MSD) {
		return method.SteadyState{}, fmt.Errorf("at beta = %g, %w", beta, method.ErrOrderTooLow)
	}
	state.Misadjustment = model.Misadjustment(state.EMSE, s.floor)
	if share := uncertainty * s.mse.Varying().Size(y, beta) / math.Abs(state.EMSE); share > 0 {
		state.EMSEDigits = int(max(1, min(float64(digits), -math.Log10(share))))
	}
	return state, nil
}
