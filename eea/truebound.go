package eea

import (
	"context"
	"errors"
	"math"

	"eea/eea/internal/method"
	"eea/eea/internal/particles"
	"eea/eea/model"
)

// A trueBound is what can quickly be known of the bound of the filter itself. Approximations
// and simulations give finite figures above it, where the true ones are infinite.
type trueBound struct {
	// betaMax is NaN if the step sizes were too far below it to need it, or if it is unknown.
	betaMax float64
	// A step size below low is stable, and one from high up is not. They are equal to
	// betaMax if that is exact.
	low, high float64
}

func around(betaMax, factor float64) trueBound {
	return trueBound{betaMax, betaMax / factor, betaMax * factor}
}

func atLeast(low float64) trueBound { return trueBound{math.NaN(), low, math.Inf(1)} }

func (b trueBound) isKnown() bool { return !math.IsNaN(b.betaMax) }

// The doubt in a rough bound, as a factor either way. TestRoughBounds holds each.
const (
	descentDoubt = 1.15 // of a descent by particles, which is not refined
	scalingDoubt = 1.3  // of such a bound, scaled from a shorter filter
	guideDoubt   = 2.5  // of the guide alone
)

const (
	// quickMemory admits exact models that take up to about a fifth of a second.
	quickMemory = 48 << 20
	// At up to quickTaps, with lists of up to quickList, a descent takes under a second.
	quickTaps, quickList = 16, 32
)

// trueBound finds the bound of the moments of degree 2 or 4 as well as it takes to judge
// step sizes up to the largest, in little time.
func (a *Analysis) trueBound(ctx context.Context, moment int, largest float64) (trueBound, error) {
	m := a.subject.Model
	switch {
	case a.isPlainNLMS() && largest < 2:
		return atLeast(2), nil
	case a.isPlainNLMS():
		return around(2, 1), nil
	case a.closesNLMS():
	case m != nil && !hasTrueBound(*m):
		return atLeast(0), nil
	case m != nil:
		// The bound of the fourth moments is at least a quarter of that of the second.
		if clear := guide(*m) / guideDoubt / float64(moment*moment/4); largest < clear {
			return atLeast(clear), nil
		}
	}
	need := method.Need{Kind: method.Bound, Moment: moment}
	quick := a.AtOrder(-1).by(Exact).within(quickMemory)
	if quick.hasConstantNorm(need) {
		quick = quick.by(unnamed)
	}
	s, err := quick.bound(ctx, need)
	switch {
	case err == nil:
		return around(s.BetaMax, 1), nil
	case errors.Is(err, ErrNeverStable):
		return around(0, 1), nil
	case ctx.Err() != nil || m == nil || !m.IsZeroMeanRandom() || a.closesNLMS():
		return atLeast(0), ctx.Err()
	case moment == 4:
		return a.roughFourth(ctx)
	}
	return a.roughBound(ctx)
}

// hasTrueBound reports whether some method has the bound of a filter, at least with its
// powers held at their means.
func hasTrueBound(m model.Model) bool {
	a := m.Algorithm
	return a.Name != model.NLMS && !a.IsVariable() && a.Updates <= 1
}

// shortened returns the filter with at most n taps. Its bound needs no wanted signal.
func shortened(m model.Model, n int) model.Model {
	m = m.Undriven()
	if m.N > n {
		m.N, m.Algorithm.XiWeights = n, nil
	}
	return m
}

// roughBound descends by particles on a short filter, and scales the result by the guide.
// A simulation needs it twice, so it is kept.
func (a *Analysis) roughBound(ctx context.Context) (trueBound, error) {
	if kept := a.kept.rough.Load(); kept != nil {
		return *kept, nil
	}
	m := *a.subject.Model
	short := shortened(m, quickTaps)
	betaMax, err := a.descend(ctx, short)
	var b trueBound
	switch long := guide(m); {
	case ctx.Err() != nil:
		return b, ctx.Err()
	case errors.Is(err, ErrNeverStable) && short.N == m.N:
		b = around(0, 1)
	case err == nil && short.N == m.N:
		b = around(betaMax, descentDoubt)
	case err == nil && long > 0:
		b = around(betaMax*long/guide(short), scalingDoubt)
	case m.HasPath():
		b = atLeast(long / guideDoubt)
	default:
		b = around(long, guideDoubt)
	}
	a.kept.rough.Store(&b)
	return b, nil
}

func (a *Analysis) descend(ctx context.Context, m model.Model) (float64, error) {
	if max(len(m.B), len(m.PathTaps()), len(m.EstimateTaps()), memoryOf(m)) > quickList {
		return 0, particles.ErrTooLong
	}
	short, err := New(m, Options{MaxMemory: a.options.MaxMemory})
	if err != nil {
		return 0, err
	}
	a.subject.Report("estimating the true beta_max", -1)
	return particles.NewMethod(short.subject, 0, 0).Rough(ctx)
}

// memoryOf returns the samples that hold nine tenths of the energy of the input's response,
// or more than quickList.
func memoryOf(m model.Model) int {
	m.SensorVar = model.Number{}
	left := 0.9 * m.InputPower() / m.InputVar.Float()
	h := m.Response(quickList)
	for t := range quickList {
		left -= h.Slice(t, t+1).Energy()
		if left <= 0 {
			return t + 1
		}
	}
	return quickList + 1
}

// roughFourth takes the ratio of the two bounds from four taps of white input with the same
// law. It is 0.55 for Gaussian input, and moves slowly with the length and the colour.
func (a *Analysis) roughFourth(ctx context.Context) (trueBound, error) {
	second, err := a.trueBound(ctx, 2, math.Inf(1))
	if err != nil {
		return trueBound{}, err
	}
	m := model.New(4)
	m.Input = a.subject.Model.Input
	if m.Input.IsComplex() {
		m.N = 2 // which are as many real weights
	}
	small, err := New(m, Options{Method: Exact})
	if err != nil {
		return trueBound{}, err
	}
	squares, err := small.bound(ctx, method.Need{Kind: method.Bound, Moment: 2})
	if err != nil {
		return trueBound{}, err
	}
	fourths, err := small.bound(ctx, method.Need{Kind: method.Bound, Moment: 4})
	share := fourths.BetaMax / squares.BetaMax
	return trueBound{share * second.betaMax, share * second.low / scalingDoubt, share * second.high}, err
}
