package closure

import (
	"cmp"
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

// FinalSteps searches from some steps for those that minimise the last MSD. No step is above
// maxStep if that is positive, and no MSD above maxPeak, provided that the start keeps to both.
func (m *Method) FinalSteps(ctx context.Context, start []float64, maxStep, maxPeak float64) ([]float64, error) {
	t, err := m.start(ctx, scope{})
	if err != nil {
		return nil, err
	}
	adjoint, states := t.operator.Adjoint(), t.operator.Size()
	held := adjoint.Bytes() + curveVectors*8*int64(states)
	if need := held + solver.HorizonBytes(states, len(start)); need > m.MaxMemory {
		size := moments.Size{States: float64(states)}
		return nil, &moments.TooLargeError{Size: size, Bytes: float64(need), Limit: m.MaxMemory}
	}
	h := t.horizon(adjoint)
	h.MaxStep, h.MaxMemory = maxStep, m.MaxMemory-held
	h.MaxPeak = maxPeak - t.unmodelled
	h.Progress = m.Reporter("optimising the steps")
	if m.IsTruncated() {
		if h.Admit, err = m.secondOpinion(ctx, start); err != nil {
			return nil, err
		}
	}
	return h.Minimise(ctx, start)
}

// BestConstant returns the constant step size with the least last MSD, to about 2%, and that MSD. It
// searches from a guess, and no higher than maxStep if that is positive.
func (m *Method) BestConstant(
	ctx context.Context, iterations int, guess, maxStep float64,
) (beta, msd float64, err error) {
	const (
		stride, tolerance = 0.12, 0.01 // in log beta
		usualPasses       = 5
		digits            = 3
	)
	t, err := m.start(ctx, scope{})
	if err != nil {
		return 0, 0, err
	}
	passes := 0.0
	known := map[float64]float64{}
	stepAt := func(x float64) float64 {
		return min(model.Rounded(math.Exp(x), digits).Float(), cmp.Or(maxStep, math.Inf(1)))
	}
	final := func(x float64) float64 {
		beta := stepAt(x)
		if _, isKnown := known[beta]; !isKnown {
			known[beta] = t.msdAt(t.run(ctx, iterations, func(k int) float64 {
				if k%reportInterval == 0 {
					done := passes + float64(k)/float64(iterations)
					m.Report("finding the best constant step", done/max(usualPasses, passes+1))
				}
				return beta
			}))
			passes++
		}
		return known[beta]
	}
	x := solver.Parabolic(func(x float64) float64 { return math.Log(final(x)) }, math.Log(guess), stride, tolerance)
	return stepAt(x), final(x), ctx.Err()
}

// reportInterval is the updates between reports of progress.
const reportInterval = 64

// run returns the states after some updates from k = 0, unless it is cancelled.
func (t *trajectory) run(ctx context.Context, iterations int, step func(k int) float64) []float64 {
	copy(t.y, t.operator.Initial())
	for k := 0; k < iterations && ctx.Err() == nil; k++ {
		t.operator.Apply(t.spare, t.y, step(k))
		t.y, t.spare = t.spare, t.y
	}
	return t.y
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
		return t.msd.At(t.run(ctx, len(steps), func(k int) float64 { return steps[k] }), 0)
	}
	first := final(start)
	return func(steps []float64, gain float64) bool {
		confirmed := first / final(steps)
		return first > 0 && confirmed >= max(math.Cbrt(gain), gain/2)
	}, nil
}
