package closure

import (
	"context"
	"errors"
	"math"

	"eea/eea/internal/method"
	"eea/eea/model"
	"eea/moments"
	"eea/solver"
)

// LongestHorizon is the limit on the iterations of FinalSteps.
const LongestHorizon = 1_000_000

// CheckHorizon returns an error unless FinalSteps can choose so many.
func CheckHorizon(iterations int) error {
	if iterations < 1 || iterations > LongestHorizon {
		const format = "must be from 1 to %d for the objective %s, not %d"
		return model.Invalid("Iterations", format, LongestHorizon, method.FinalMSD, iterations)
	}
	return nil
}

// FinalSteps returns the step sizes that minimise the last MSD, none above maxStep if that is
// positive. It also returns the curve of the one-step rule, from which its search starts.
func (m *Method) FinalSteps(
	ctx context.Context, iterations int, maxStep float64,
) (steps []float64, oneStep []method.Point, err error) {
	if err := CheckHorizon(iterations); err != nil {
		return nil, nil, err
	}
	rule, err := m.Greedy(method.NextMSD, maxStep)
	if err != nil {
		return nil, nil, err
	}
	t, err := m.start(ctx, scope{})
	if err != nil {
		return nil, nil, err
	}
	adjoint, states := t.operator.Adjoint(), t.operator.Size()
	held := adjoint.Bytes() + curveVectors*8*int64(states)
	if need := held + solver.HorizonBytes(states, iterations); need > m.MaxMemory {
		size := moments.Size{States: float64(states)}
		return nil, nil, &moments.TooLargeError{Size: size, Bytes: float64(need), Limit: m.MaxMemory}
	}
	if oneStep, err = m.Points(ctx, t, rule, iterations); err != nil {
		return nil, nil, err
	}
	start := method.StepsOf(oneStep)
	h := t.horizon(adjoint)
	h.MaxStep, h.MaxMemory = maxStep, m.MaxMemory-held
	h.Progress = m.Reporter("optimising the steps")
	if m.IsTruncated() {
		if h.Admit, err = m.secondOpinion(ctx, start); err != nil {
			return nil, nil, err
		}
	}
	steps, err = h.Minimise(ctx, start)
	return steps, oneStep, err
}

// horizon returns the problem of the last MSD, less its unmodelled part. It takes over the
// trajectory's vectors.
func (t *trajectory) horizon(adjoint *moments.Adjoint) solver.Horizon {
	copy(t.y, t.operator.Initial())
	clear(t.spare)
	for _, e := range t.msd {
		t.spare[e.Node] = e.Value[0]
	}
	return solver.Horizon{Operator: adjoint, Initial: t.y, Output: t.spare}
}

// secondOpinion returns a test of the gain that a sequence claims over start. The states of
// a truncated order are not the moments of any filter, so a search can drive their MSD to
// zero while the real one explodes. Another model must therefore confirm a third of the gain in
// dB, and all but 3 dB of it: two orders higher if that is cheap, and otherwise IA.
func (m *Method) secondOpinion(
	ctx context.Context, start []float64,
) (func(steps []float64, gain float64) bool, error) {
	const cheap = 1 << 30 // bytes of closure, times steps
	witness := New(m.Subject, m.Order+2)
	witness.MaxMemory = min(m.MaxMemory/8, cheap/int64(len(start)))
	t, err := witness.start(ctx, scope{})
	if errors.Is(err, moments.ErrTooLarge) {
		t, err = New(m.Subject, 0).start(ctx, scope{})
	}
	if err != nil {
		return nil, err
	}
	final := func(steps []float64) float64 {
		y := t.operator.Initial()
		for k := 0; k < len(steps) && ctx.Err() == nil; k++ {
			t.operator.Apply(t.spare, y, steps[k])
			y, t.spare = t.spare, y
		}
		return t.msd.At(y, 0)
	}
	first := final(start)
	return func(steps []float64, gain float64) bool {
		confirmed := first / final(steps)
		return first > 0 && confirmed >= max(math.Cbrt(gain), gain/2)
	}, nil
}
