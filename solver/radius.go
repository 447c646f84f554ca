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
type tolerance struct{ relative, absolute float64 }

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
	growth, err := w.arnoldi(ctx, a, y, beta, tolerance{relative: 1e-2, absolute: radiusRounding})
	return growth < 0, err
}

// logRadius starts from y, and leaves there the dominant eigenvector, or a real vector in its
// plane if it is complex. It returns +Inf if the operator overflows.
func (w *Workspace) logRadius(
	ctx context.Context, a Operator, y []float64, beta float64, method Method, t tolerance,
) (float64, error) {
	if method == Power {
		return w.powerMethod(ctx, a, y, beta, t)
	}
	return w.arnoldi(ctx, a, y, beta, t)
}
