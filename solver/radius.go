package solver

import (
	"context"
	"math"
)

// Method chooses how the spectral radius is found.
type Method uint8

const (
	// Krylov is Arnoldi's method with thick restarts.
	Krylov Method = iota
	// Power is the power method: far slower, and only for a real dominant eigenvalue.
	Power
)

// A tolerance says how well log rho is wanted: to relative times its size, or to absolute.
type tolerance struct {
	relative, absolute float64
	// mayGuess accepts an early estimate that is far above 0. A is far from normal, so even its sign may be wrong.
	mayGuess bool
}

func (t tolerance) met(logRadius, uncertainty float64) bool {
	return uncertainty <= max(t.relative*math.Abs(logRadius), t.absolute)
}

// isLoose reports whether little more than the sign and the scale of log rho are wanted.
func (t tolerance) isLoose() bool { return t.relative > 1e-3 }

const (
	// radiusRounding is about what rounding leaves uncertain in a rho near 1.
	radiusRounding = 1e-14
	// mostSteps, of the operator, ends an iteration that is getting nowhere.
	mostSteps = 200_000
)

// LogRadius returns log rho(A(beta)), to about seven digits or to 1e-14.
func (w *Workspace) LogRadius(
	ctx context.Context, a Startable, beta float64, method Method,
) (float64, error) {
	y := w.take(a.Size())
	defer w.give(y)
	a.Start(y)
	return w.logRadius(ctx, a, y, beta, method, tolerance{relative: 1e-8, absolute: radiusRounding})
}

// Stable reports whether rho(A(beta)) < 1. That needs only the sign of log rho, and so costs
// less than finding it.
func (w *Workspace) Stable(ctx context.Context, a Startable, beta float64) (bool, error) {
	y := w.take(a.Size())
	defer w.give(y)
	a.Start(y)
	growth, err := w.logRadius(ctx, a, y, beta, Krylov, tolerance{relative: 1e-2, absolute: radiusRounding})
	return growth < 0, err
}

// logRadius starts from y, and leaves there the dominant eigenvector, or a real vector in its
// plane if it is complex. It returns +Inf if the operator overflows.
func (w *Workspace) logRadius(
	ctx context.Context, a Operator, y []float64, beta float64, method Method, t tolerance,
) (float64, error) {
	find := w.arnoldi
	if method == Power {
		find = w.powerMethod
	}
	if periodOf(a) == 1 || method == Krylov && len(y) <= denseSize {
		return find(ctx, a, y, beta, t)
	}
	whole := &wholePeriod{Operator: a, period: periodOf(a), spare: w.take(len(y))}
	defer w.give(whole.spare)
	rough := whole.calibrate(y, beta)
	if !finite(rough) {
		return rough, nil
	}
	t.absolute *= float64(whole.period)
	logRadius, err := find(ctx, whole, y, beta, t)
	return (logRadius - float64(whole.period)*math.Log(whole.scale)) / float64(whole.period), err
}

// A wholePeriod is a periodic operator, times a scale, to the power of its period. There each set of
// eigenvalues of one size, which no iteration could tell apart, has become a single one.
type wholePeriod struct {
	Operator
	period int
	scale  float64
	spare  []float64
}

// calibrate returns the log of the growth of a step from y, over a period. It sets a scale that is 1
// unless several periods would leave the range of floating point.
func (p *wholePeriod) calibrate(y []float64, beta float64) (growth float64) {
	const mostGrowth = 20 // in the log, over a period
	assign(y, [][]float64{y}, 1/norm(y))
	for range p.period {
		p.Operator.Apply(p.spare, y, beta)
		length := norm(p.spare)
		if length == 0 || !finite(length) {
			return math.Copysign(math.Inf(1), length-1)
		}
		assign(y, [][]float64{p.spare}, 1/length)
		growth += math.Log(length)
	}
	p.scale = 1
	if math.Abs(growth) > mostGrowth {
		p.scale = math.Exp(-growth / float64(p.period))
	}
	return growth / float64(p.period)
}

func (p *wholePeriod) Apply(dst, y []float64, beta float64) {
	for range p.period {
		p.Operator.Apply(p.spare, y, beta)
		assign(dst, [][]float64{p.spare}, p.scale)
		y = dst
	}
}
