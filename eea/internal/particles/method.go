package particles

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/cmplx"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"eea/eea/internal/dense"
	"eea/eea/internal/method"
	"eea/eea/model"
	"eea/eea/report"
	"eea/solver"
)

// The limits of a Method.
const (
	MostTaps       = 1024
	leastTolerance = 1e-4 // below which the work allowed could not narrow the interval
	mostTolerance  = 0.5
)

// A Method estimates the exact bound of the mean square. It reaches hundreds of taps, and
// autoregressive input.
type Method struct {
	method.Subject
	Tolerance float64
	Seed      uint64
	problem   func() (Problem, error)
}

// NewMethod returns the method for a tolerance, which is a share of the bound.
func NewMethod(s method.Subject, tolerance float64, seed uint64) Method {
	problem := sync.OnceValues(func() (Problem, error) { return problemOf(s) })
	return Method{s, tolerance, seed, problem}
}

// Basis is that of an estimate.
func (m Method) Basis() report.Basis {
	detail := fmt.Sprintf(" (seed %d)", m.Seed)
	if m.Model == nil || m.Model.Algorithm.IsLMS() {
		detail = " of the exact bound" + detail
	}
	return report.Basis{Method: "particles", Standing: report.Estimate, Detail: detail}
}

// Check meets the limits on length, without running any particle.
func (m Method) Check(need method.Need) (float64, error) {
	switch {
	case need.Moment != 2:
		return 0, model.Invalid("Moment", "must be 2 for particles, which follow the mean square")
	case !(leastTolerance <= m.Tolerance && m.Tolerance <= mostTolerance):
		const format = "is a share of beta_max, from %g to %g for particles, not %g"
		return 0, model.Invalid("Tolerance", format, leastTolerance, mostTolerance, m.Tolerance)
	}
	p, err := m.problem()
	if err != nil {
		return 0, err
	}
	return 0, Check(p)
}

// Stability returns the estimate and its interval. It has no rates below the bound.
func (m Method) Stability(ctx context.Context, _ method.Need) (method.Stability, error) {
	options := Options{Tolerance: m.Tolerance, Seed: m.Seed, Progress: m.Reporter("estimating beta_max")}
	r, err := m.estimate(ctx, func(p Problem) (Result, error) { return Bound(ctx, p, options) })
	s := method.Stability{BetaMax: r.BetaMax, BetaMaxIA: math.NaN(), Interval: r.Interval, Met: r.Met}
	for _, point := range r.Trace {
		s.Trace = append(s.Trace, method.Decay{Beta: point.Beta, LogRho: point.LogRho})
	}
	return s, err
}

// Rough returns the bound that Descend finds.
func (m Method) Rough(ctx context.Context) (float64, error) {
	r, err := m.estimate(ctx, func(p Problem) (Result, error) {
		betaMax, err := Descend(ctx, p)
		return Result{BetaMax: betaMax}, err
	})
	return r.BetaMax, err
}

// estimate runs a search, and refuses a result that could have missed a slow mode.
func (m Method) estimate(ctx context.Context, search func(Problem) (Result, error)) (Result, error) {
	p, err := m.problem()
	if err != nil {
		return Result{}, err
	}
	p.MayRing = m.Model == nil || !m.Model.Algorithm.IsLMS() || len(m.Model.PathTaps()) > 1
	ceiling := math.Inf(1)
	if p.Colours == nil {
		p.Start, err = m.Independent(ctx, 2)
	} else {
		ceiling, err = creepCeiling(*m.Model)
	}
	if err != nil {
		return Result{}, err
	}
	r, err := search(p)
	switch {
	case errors.Is(err, solver.ErrNotConverged):
		return Result{}, fmt.Errorf("%w, so its bound is %w", err, method.ErrBeyondMethod)
	case err == nil && r.BetaMax > ceiling:
		const format = "the path's estimate is nearly 90 degrees out, so the weights may creep away " +
			"from beta = %.2g up, and the bound is %w"
		return Result{}, fmt.Errorf(format, ceiling, method.ErrBeyondMethod)
	}
	return r, err
}

// problemOf leaves the colour in the recursion only where it must, and then has no Start.
func problemOf(s method.Subject) (p Problem, err error) {
	f := s.Model
	switch {
	case f == nil:
	case len(f.Tones) > 0:
		return p, model.Invalid("Tones", "cannot go with particles, which draw only a random input")
	case !f.InputMean.IsZero():
		return p, model.Invalid("InputMean", "cannot go with particles, which draw only an input of mean 0")
	case f.N > MostTaps:
		const format = "particles reach %d taps, so %d are %w: N beta_max settles as N grows, " +
			"so scale the bound of a shorter filter"
		return p, fmt.Errorf(format, MostTaps, f.N, method.ErrBeyondMethod)
	case f.IsPlainLMS():
		return colouredProblem(*f)
	case len(f.AR) > 0:
		return p, model.Invalid("AR", "goes with particles only for lms without `Xi`")
	}
	p.Recursion, err = s.Recursion() // the gains of a transform depend on the colour
	return p, err
}

// colouredProblem lets each particle colour its own samples, which saves a factor of len(B) in
// every step. The wanted signal only drives the recursion.
func colouredProblem(m model.Model) (p Problem, err error) {
	m = m.Undriven()
	colour := Colour{B: model.SequenceOf(m.B), AR: model.SequenceOf(m.AR), Response: m.Response(len(m.B) + 4*MostSpan)}
	white := m
	white.B, white.AR = model.Numbers(1), nil
	if colour.Response.IsComplex() && !m.Input.IsComplex() {
		white.Input = model.ComplexGaussian
		colour.RealLaw = new(m.Input.Distribution())
	}
	if len(m.PathTaps()) > 1 {
		white = throughPath(white, m.InputPower())
		p.Estimate = model.SequenceOf(m.EstimateTaps())
	}
	p.Recursion, err = white.Recursion(model.Symbols{})
	p.Start = 2 / (float64(m.N)*m.InputPower()*m.PathGain() + m.Leak.Float())
	p.Colours = map[string]Colour{model.InputSource: colour}
	return p, err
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
	path, estimate, n := model.SequenceOf(m.PathTaps()), model.SequenceOf(m.EstimateTaps()), min(m.N, mostTaps)
	both := estimate.Correlate(path)
	r := m.Correlation(n + both.Len())
	byLag := model.NewSequence(2*n-1, r.IsComplex() || both.IsComplex())
	for i := range byLag.Len() {
		for j := range both.Len() {
			lag := i - (n - 1) - j + (path.Len() - 1)
			byLag.Set(i, byLag.At(i)+both.At(j)*r.AtLag(lag))
		}
	}
	byLag.Real[n-1] += m.Leak.Float()
	correlation := dense.Toeplitz(byLag.Real, byLag.Imag)
	var eigen mat.Eigen
	if !eigen.Factorize(correlation, mat.EigenNone) {
		return 0, solver.ErrNotConverged
	}
	rounding := 1e-12 * (floats.Norm(byLag.Real, 1) + floats.Norm(byLag.Imag, 1))
	for _, lambda := range eigen.Values(nil) {
		if real(lambda) < -rounding || rounding == 0 {
			return 0, solver.ErrNeverStable
		}
		if margin := math.Pi/2 - math.Abs(cmplx.Phase(lambda+complex(rounding, 0))); margin < nearAngle {
			ceiling = min(ceiling, margin/(cmplx.Abs(lambda)*float64(path.Len())))
		}
	}
	return ceiling, nil
}
