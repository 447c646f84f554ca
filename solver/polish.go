package solver

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// polish solves A(beta) y = y for y and beta together, from near a solution, and
// reports whether it converged.
//
// Each round relaxes y, measures its growth g, and lowers log beta in proportion to
// g - 1. Anderson's method accelerates this map: after each round it moves to the
// affine combination of recent results whose residuals most nearly cancel. The
// weights come from a sample of the states, so they cost nothing beside a step.
func (w *Workspace) polish(ctx context.Context, r *relaxation, y []float64, beta float64) (float64, bool, error) {
	n, core := len(y), r.Core()
	gauge := slices.Clone(y[:core])
	floats.Scale(1/floats.Dot(gauge, gauge), gauge)
	rows, weights := sampleRows(y, core)
	spare := w.take(n)
	var history []iterate
	defer func() {
		w.give(spare)
		for _, h := range history {
			w.give(h.y)
		}
	}()
	at, calm := iterate{y: y, size: 1}, 0
	previous := math.NaN()
	for round := 1; round <= polishRounds; round++ {
		if err := ctx.Err(); err != nil {
			return 0, false, err
		}
		var next iterate
		if len(history) == polishDepth {
			next, history = history[0], history[1:]
		} else {
			next = iterate{y: w.take(n), residual: make([]float64, len(rows)+1)}
		}
		repeat(r, next.y, spare, at.y, beta*math.Exp(at.shift), polishSteps)
		next.size = floats.Dot(gauge, next.y[:core])
		growth := next.size / at.size
		next.shift = at.shift - polishGain*2*(growth-1)/(math.Abs(growth)+1)
		for i, row := range rows {
			next.residual[i] = weights[i] * (next.y[row]/next.size - at.y[row]/at.size)
		}
		next.residual[len(rows)] = (next.shift - at.shift) / polishGain
		history, at = append(history, next), next
		residual := floats.Norm(next.residual, 2)
		if !finite(residual) || math.Abs(at.shift) > 2 {
			return 0, false, nil
		}
		at = mix(y, history)
		if calm++; !(math.Abs(at.shift-previous) < 3*boundTolerance && residual < 1e3*boundTolerance) {
			calm = 0
		}
		if previous = at.shift; calm == 2 {
			return beta * math.Exp(at.shift), true, nil
		}
	}
	return 0, false, nil
}

const (
	polishRounds = 300
	polishSteps  = 2   // steps in a round
	polishDepth  = 10  // rounds remembered
	polishGain   = 0.2 // small, since growth answers beta only after a delay
)

// An iterate is y / size at log beta + shift, with a sample of the step that led to it.
type iterate struct {
	y           []float64
	size, shift float64
	residual    []float64
}

// sampleRows picks the core and an even spread of the other states, with weights that
// give both parts of y unit length.
func sampleRows(y []float64, core int) (rows []int, weights []float64) {
	const most = 400
	for _, part := range [][2]int{{0, core}, {core, len(y)}} {
		first, square := len(rows), math.SmallestNonzeroFloat64
		for row := part[0]; row < part[1]; row += (part[1]-part[0])/most | 1 {
			rows, square = append(rows, row), square+y[row]*y[row]
		}
		floor := 1e-6 * floats.Dot(y[:core], y[:core])
		weights = append(weights, slices.Repeat([]float64{1 / math.Sqrt(max(square, floor))}, len(rows)-first)...)
	}
	return rows, weights
}

// mix sets y to the combination of the history that has the least residual.
func mix(y []float64, history []iterate) iterate {
	newest := len(history) - 1
	var basis, columns [][]float64 // a QR factorisation of the differences, newest first
	var used []int
	for j := newest - 1; j >= 0; j-- {
		difference := floats.SubTo(make([]float64, len(history[j].residual)), history[j].residual, history[newest].residual)
		if column := orthonormalise(append(basis, difference)); column[len(basis)] > 1e-9*floats.Norm(column, 2) {
			basis, columns, used = append(basis, difference), append(columns, column), append(used, j)
		}
	}
	shares := dots(basis, history[newest].residual)
	backSubstitute(columns, shares)
	mixed := iterate{y: y, size: 1, shift: history[newest].shift}
	vectors, weights := [][]float64{history[newest].y}, []float64{(1 + floats.Sum(shares)) / history[newest].size}
	for i, j := range used {
		vectors, weights = append(vectors, history[j].y), append(weights, -shares[i]/history[j].size)
		mixed.shift -= shares[i] * (history[j].shift - history[newest].shift)
	}
	assign(y, vectors, weights...)
	return mixed
}
