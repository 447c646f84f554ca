package eea

import (
	"context"
	"errors"
	"math"
	"slices"

	"eea/eea/internal/particles"
	"eea/eea/model"
)

// A TrueBound is what can quickly be known of the bound of the filter itself. Approximations
// and simulations give finite figures above it, where the true ones are infinite.
type TrueBound struct {
	// BetaMax is NaN if the step sizes were too far below it to need it, or if it is unknown.
	BetaMax float64
	// A step size below Low is stable, and one from High up is not. They are equal to
	// BetaMax if that is exact.
	Low, High float64
}

func around(betaMax, factor float64) TrueBound {
	return TrueBound{betaMax, betaMax / factor, betaMax * factor}
}

func atLeast(low float64) TrueBound { return TrueBound{math.NaN(), low, math.Inf(1)} }

// The doubt in a rough bound, as a factor either way. TestRoughBounds holds each.
const (
	descentDoubt = 1.15 // of a descent by particles, which is not refined
	scalingDoubt = 1.3  // of such a bound, scaled from a shorter filter
	guideDoubt   = 2.5  // of the guide alone
)

const (
	// quickMemory admits exact models that take up to about a fifth of a second.
	quickMemory = 48 << 20
	// At up to quickTaps, with lists of up to quickList, a descent takes a second or so.
	quickTaps, quickList = 16, 32
)

// TrueBound finds the bound of the moments of degree 2 or 4 as well as it takes to judge
// step sizes up to the largest, in little time.
func (a *Analysis) TrueBound(ctx context.Context, moment int, largest float64) (TrueBound, error) {
	if a.isPlainNLMS() {
		return around(2, 1), nil
	}
	quick := a.AtOrder(-1).Within(quickMemory)
	clear := 0.0
	if a.model != nil {
		if !hasTrueBound(*a.model) {
			return atLeast(0), nil
		}
		// The bound of the fourth moments is at least a quarter of that of the second.
		clear = guide(*a.model) / guideDoubt / float64(moment*moment/4)
	}
	if largest < clear {
		return atLeast(clear), nil
	}
	s, err := quick.Stability(ctx, StabilityOptions{Moment: moment})
	switch {
	case err == nil:
		return around(s.BetaMax, 1), nil
	case errors.Is(err, ErrNeverStable):
		return around(0, 1), nil
	case ctx.Err() != nil || a.model == nil || a.model.Tone != nil:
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

// guide returns a rough beta_max at no cost, or 0 for a filter that it does not cover.
//
// A burst of Gaussian input gathers at the peak S of the spectrum, and then N beta_max S
// tends to 0.753. If the variance of u is gamma-distributed with shape k, lone spikes give
// about 3k / (N (N + 2) S). The reciprocals of the two add. A path lengthens a burst.
func guide(m model.Model) float64 {
	if m.Tone != nil || !model.Equal(m.PathTaps(), m.EstimateTaps()) {
		return 0
	}
	if m.Algorithm.IsNormalised() && m.HasPath() {
		return 0
	}
	n := float64(m.N + 2*(len(m.PathTaps())-1))
	kurtosis := m.Input.Kurtosis().Float()
	if !m.SensorVar.IsZero() {
		kurtosis = max(kurtosis, m.Noise.Kurtosis().Float())
	}
	load := n/0.753 + n*(n+2)*max(0, kurtosis-3)/9

	peak, pull := m.PeakDensity(model.Floats(m.PathTaps())), m.Leak.Float()
	weights := append(model.Floats(m.Algorithm.XiWeights), 1)
	penalty := m.Algorithm.Xi.Float() * slices.Max(weights)
	if m.Algorithm.IsNormalised() {
		return 1 / (load*heldPeak(m, peak) + pull + penalty/m.InputPower())
	}
	return 1 / (load*peak + pull + penalty)
}

// heldPeak returns the peak of the spectrum, as a filter with bins sees it.
func heldPeak(m model.Model, peak float64) float64 {
	const leakage = 2 // the DCT whitens a first-order input to within this factor
	if m.Algorithm.HasDCT() {
		return min(leakage, peak/m.InputPower())
	}
	return peak / m.InputPower()
}

// shortened returns the filter with at most n taps. Its bound needs no wanted signal.
func shortened(m model.Model, n int) model.Model {
	if m.N > n {
		m.N, m.Algorithm.XiWeights = n, nil
	}
	m.Plant, m.Desired, m.Primary = nil, nil, nil
	return m
}

// roughBound descends by particles on a short filter, and scales the result by the guide.
func (a *Analysis) roughBound(ctx context.Context) (TrueBound, error) {
	m := *a.model
	short := shortened(m, quickTaps)
	betaMax, err := a.descend(ctx, short)
	switch whole := guide(m); {
	case ctx.Err() != nil:
		return TrueBound{}, ctx.Err()
	case errors.Is(err, ErrNeverStable) && short.N == m.N:
		return around(0, 1), nil
	case err == nil && short.N == m.N:
		return around(betaMax, descentDoubt), nil
	case whole == 0:
		return atLeast(0), nil
	case err == nil:
		return around(betaMax*whole/guide(short), scalingDoubt), nil
	case m.HasPath():
		return atLeast(whole / guideDoubt), nil
	default:
		return around(whole, guideDoubt), nil
	}
}

func (a *Analysis) descend(ctx context.Context, m model.Model) (float64, error) {
	if max(len(m.B), len(m.PathTaps()), len(m.EstimateTaps()), memoryOf(m)) > quickList {
		return 0, particles.ErrTooLong
	}
	short, err := New(m, Options{MaxMemory: a.options.MaxMemory})
	if err != nil {
		return 0, err
	}
	problem, ceiling, err := short.particleProblem(ctx)
	if err != nil {
		return 0, err
	}
	a.options.report("estimating the true beta_max", -1)
	betaMax, err := particles.Descend(ctx, problem)
	if err == nil && betaMax > ceiling {
		err = ErrNotConverged
	}
	return betaMax, err
}

// memoryOf returns the samples that hold nine tenths of the energy of the input's response,
// or more than quickList.
func memoryOf(m model.Model) int {
	m.SensorVar = model.Number{}
	left := 0.9 * m.InputPower() / m.InputVar.Float()
	for t, h := range m.Response(quickList) {
		left -= h * h
		if left <= 0 {
			return t + 1
		}
	}
	return quickList + 1
}

// roughFourth takes the ratio of the two bounds from four taps of white input with the same
// law. It is 0.55 for Gaussian input, and moves slowly with the length and the colour.
func (a *Analysis) roughFourth(ctx context.Context) (TrueBound, error) {
	second, err := a.TrueBound(ctx, 2, math.Inf(1))
	if err != nil {
		return TrueBound{}, err
	}
	m := model.New(4)
	m.Input = a.model.Input
	small, err := New(m, Options{})
	if err != nil {
		return TrueBound{}, err
	}
	squares, err := small.Stability(ctx, StabilityOptions{})
	if err != nil {
		return TrueBound{}, err
	}
	fourths, err := small.Stability(ctx, StabilityOptions{Moment: 4})
	ratio := fourths.BetaMax / squares.BetaMax
	return TrueBound{ratio * second.BetaMax, ratio * second.Low / scalingDoubt, ratio * second.High}, err
}
