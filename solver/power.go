package solver

import (
	"context"
	"math"
)

// powerMethod is logRadius by repeated steps. It stops when the residual of y is small beside
// the gap to the next eigenvalue, which it judges by how fast the residual has been falling.
func (w *Workspace) powerMethod(
	ctx context.Context, a Operator, y []float64, beta float64, t tolerance,
) (float64, error) {
	const (
		steps    = 8    // between normalisations: more saves passes, and overflows sooner
		leastGap = 1e-3 // stands in where the residual has not fallen
		patience = 10   // times the steps that Arnoldi's method is allowed
	)
	next, spare := w.take(len(y)), w.take(len(y))
	defer w.give(next, spare)
	assign(y, [][]float64{y}, 1/norm(y))
	lastResidual := math.Inf(1)
	for done := 0; done < patience*mostSteps; done += steps {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		repeat(a, next, spare, y, beta, steps)
		length := norm(next)
		if length == 0 || !finite(length) {
			return math.Copysign(math.Inf(1), length-1), nil
		}
		assign(spare, [][]float64{next, y}, 1/length, -1)
		assign(y, [][]float64{next}, 1/length)

		logRadius := math.Log(length) / steps
		residual := norm(spare)
		gap := max(1-residual/lastResidual, leastGap)
		if t.met(logRadius, residual/gap/steps) || residual < radiusRounding {
			return logRadius, nil
		}
		lastResidual = residual
	}
	return 0, ErrNotConverged
}
