package eea

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"eea/eea/internal/particles"
	"eea/eea/model"
)

// EstimateOptions choose how hard EstimateBound works.
type EstimateOptions struct {
	// Tolerance is how far, as a share of beta_max, the interval may reach on either side.
	// If it is 0, it is 0.01.
	Tolerance float64
	// Seed fixes the result, on any number of cores.
	Seed uint64
}

// An Estimate is beta_max as a population of particles measures it.
type Estimate struct {
	BetaMax float64
	// Interval holds the exact bound with 95% confidence. It reaches further down than up,
	// since a finite population errs upwards.
	Interval [2]float64
	// Met is false if the effort allowed ran out before the interval was within the tolerance.
	Met bool
	// Particles is the size of each of the last populations.
	Particles int
	// Trace has the estimates of log rho at the step sizes visited, in rising order.
	Trace []Decay
}

// The limits of EstimateBound.
const (
	MostEstimateTaps = 1024
	leastTolerance   = 1e-4
	mostTolerance    = 0.5
)

// EstimateBound estimates the exact beta_max of the mean square, whatever the order of the
// analysis. It reaches hundreds of taps, and autoregressive input.
func (a *Analysis) EstimateBound(ctx context.Context, o EstimateOptions) (Estimate, error) {
	if o.Tolerance == 0 {
		o.Tolerance = 0.01
	}
	if !(leastTolerance <= o.Tolerance && o.Tolerance <= mostTolerance) {
		return Estimate{}, model.Invalid("tolerance", "is a share of beta_max, from %g to %g for particles, not %g", leastTolerance, mostTolerance, o.Tolerance)
	}
	problem, ceiling, err := a.particleProblem(ctx)
	if err != nil {
		return Estimate{}, err
	}
	r, err := particles.Bound(ctx, problem, particles.Options{
		Tolerance: o.Tolerance, Seed: o.Seed,
		Progress: func(done float64) { a.options.report("estimating beta_max", done) },
	})
	switch {
	case errors.Is(err, particles.ErrTooLong):
		return Estimate{}, fmt.Errorf("%w;\n  try --ia, whose bound is too high, or simulate --divergence", err)
	case errors.Is(err, ErrNotConverged):
		return Estimate{}, fmt.Errorf("%w;\n  try --method exact on a short filter, or simulate --divergence", err)
	case err != nil:
		return Estimate{}, err
	case r.BetaMax > ceiling:
		return Estimate{}, fmt.Errorf("the path estimate is nearly 90 degrees out, so the weights may creep away from beta = %.2g up, too slowly for particles to see: improve the estimate, or add --leak", ceiling)
	}
	e := Estimate{BetaMax: r.BetaMax, Interval: r.Interval, Met: r.Met, Particles: r.Particles}
	for _, point := range r.Trace {
		e.Trace = append(e.Trace, Decay{Beta: point.Beta, LogRho: point.LogRho})
	}
	return e, nil
}

// particleProblem also returns a ceiling, above which an estimate could have missed a slow mode.
func (a *Analysis) particleProblem(ctx context.Context) (p particles.Problem, ceiling float64, err error) {
	if a.model == nil {
		return a.recursionProblem(ctx)
	}
	m := *a.model
	switch {
	case m.Tone != nil:
		return p, 0, model.Invalid("tone", "is not random, so it needs no particles: leave out --method")
	case m.N > MostEstimateTaps:
		return p, 0, fmt.Errorf("particles reach %d taps, not %d: N beta_max settles as N grows, so scale the bound of a shorter filter", MostEstimateTaps, m.N)
	case holdsPowers(m) && len(m.AR) > 0:
		return p, 0, model.Invalid("ar", "goes with particles only for lms without --xi: use --ia, or give its first taps as --b")
	case holdsPowers(m): // its gains depend on the colour, which must stay in the recursion
		return a.recursionProblem(ctx)
	}
	// A particle colours its own samples, which saves a factor of len(B) in every step. The
	// wanted signal only drives the recursion.
	white := m
	white.B, white.AR, white.Plant, white.Desired, white.Primary = model.Numbers(1), nil, nil, nil, nil
	if p.Recursion, err = Recursion(white, Symbols{}); err != nil {
		return p, 0, err
	}
	gain := pathGain(m)
	p.Start = 2 / (float64(m.N)*m.InputPower()*gain + m.Leak.Float())
	p.Colours = map[string]particles.Colour{"u": {
		B: model.Floats(m.B), AR: model.Floats(m.AR), Response: m.Response(len(m.B) + 4*particles.MostSpan),
	}}
	ceiling, err = creepCeiling(m)
	return p, ceiling, err
}

// recursionProblem takes the recursion as it stands, and starts from its bound under IA.
func (a *Analysis) recursionProblem(ctx context.Context) (p particles.Problem, ceiling float64, err error) {
	if p.Recursion, err = a.recursion(); err != nil {
		return p, 0, err
	}
	ia, err := a.AtOrder(0).Stability(ctx, StabilityOptions{})
	p.Start = ia.BetaMax
	return p, math.Inf(1), err
}

// creepCeiling looks for the slow instability of a wrong path estimate. At small steps each mode
// of the mean weights decays as exp(-beta lambda k), where lambda is an eigenvalue of the
// correlation of the two filtered regressors, plus the leak. A delay turns its angle by about
// beta |lambda| a step. So a mode that is nearly at a right angle soon starts to grow, but slowly.
func creepCeiling(m model.Model) (float64, error) {
	const (
		mostTaps  = 256 // the eigenvalues take its cube, and have settled by then
		nearAngle = 0.2
	)
	ceiling := math.Inf(1)
	if model.Equal(m.PathTaps(), m.EstimateTaps()) {
		return ceiling, nil
	}
	path, estimate, n := model.Floats(m.PathTaps()), model.Floats(m.EstimateTaps()), min(m.N, mostTaps)
	slices.Reverse(path)
	both := model.Convolve(estimate, path)
	r, byLag := m.Autocorrelation(n+len(both)), make([]float64, 2*n-1)
	for i := range byLag {
		for j, tap := range both {
			lag := i - (n - 1) + j - (len(path) - 1)
			byLag[i] += tap * r[max(lag, -lag)]
		}
	}
	byLag[n-1] += m.Leak.Float()
	correlation := mat.NewDense(n, n, nil)
	correlation.Apply(func(i, j int, _ float64) float64 { return byLag[n-1+i-j] }, correlation)
	var eigen mat.Eigen
	if !eigen.Factorize(correlation, mat.EigenNone) {
		return 0, ErrNotConverged
	}
	rounding := 1e-12 * floats.Norm(byLag, 1)
	for _, lambda := range eigen.Values(nil) {
		if real(lambda) < -rounding || rounding == 0 {
			return 0, ErrNeverStable
		}
		if margin := math.Pi/2 - math.Abs(cmplx.Phase(lambda+complex(rounding, 0))); margin < nearAngle {
			ceiling = min(ceiling, margin/(cmplx.Abs(lambda)*float64(len(path))))
		}
	}
	return ceiling, nil
}
