package solver

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

// lbfgs estimates the inverse Hessian from a diagonal and the last few moves. A move is the
// difference of two successive sequences, and a change is that of their gradients.
type lbfgs struct {
	scales         []float64   // the diagonal, but for a factor
	moves, changes [][]float64 // oldest first
}

// forget drops the moves.
func (l *lbfgs) forget() { l.moves, l.changes = nil, nil }

// learn remembers a move, unless its curvature would leave the estimate not positive definite.
func (l *lbfgs) learn(from, to sequence) {
	var move, change []float64
	if len(l.moves) == corrections { // the oldest give up their storage
		move, change = l.moves[0], l.changes[0]
		l.moves, l.changes = l.moves[1:], l.changes[1:]
	} else {
		move = make([]float64, len(l.scales))
		change = make([]float64, len(l.scales))
	}
	floats.SubTo(move, to.steps, from.steps)
	floats.SubTo(change, to.gradient, from.gradient)
	for k := range move {
		if move[k] == 0 { // held at a bound
			change[k] = 0
		}
	}
	if floats.Dot(move, change) > 0 {
		l.moves = append(l.moves, move)
		l.changes = append(l.changes, change)
	}
}

// direct sets d to the quasi-Newton direction in the steps that no bound holds, by the
// two-loop recursion of L-BFGS.
func (l *lbfgs) direct(d []float64, p sequence, maxStep float64) {
	hold := func() {
		for k, beta := range p.steps {
			if beta == 0 && p.gradient[k] > 0 || beta == maxStep && p.gradient[k] < 0 {
				d[k] = 0
			}
		}
	}
	floats.ScaleTo(d, -1, p.gradient)
	hold()
	var along, curvatures [corrections]float64
	for i, move := range slices.Backward(l.moves) {
		curvatures[i] = floats.Dot(move, l.changes[i])
		along[i] = floats.Dot(move, d) / curvatures[i]
		floats.AddScaled(d, -along[i], l.changes[i])
	}
	floats.Mul(d, l.scales)
	if last := len(l.moves) - 1; last >= 0 {
		// The diagonal takes the factor that fits it to the curvature of the last move.
		square := 0.0
		for k, change := range l.changes[last] {
			square += change * l.scales[k] * change
		}
		floats.Scale(curvatures[last]/square, d)
	}
	for i, move := range l.moves {
		floats.AddScaled(d, along[i]-floats.Dot(l.changes[i], d)/curvatures[i], move)
	}
	hold()
}
