package simulate

import (
	"context"
	"math"
)

// A small step takes too long to settle, but its steady state follows from those of larger ones.
// Multiply the step size and the steps of the drift by s. Then each figure is a series
//
//	f(s) = f(0) + s g(s),  g(s) = g0 + g1 s + ...
//
// whose terms fall by about the load. Two nodes give a line through g if f(0) is known, and
// otherwise through f. The line's error is the next term.

const (
	// nodeLoad is that of the lower node, at first. The upper has nodeRatio times as much.
	nodeLoad  = 0.05
	nodeRatio = 4
)

// canExtrapolate reports whether a step size is far enough below the nodes. A variable regulariser
// follows the root of the step size, and has no such series.
func (e *estimator) canExtrapolate(beta, load float64) bool {
	s, isModel := e.subject.(*modelSubject)
	return isModel && !s.model.Algorithm.IsVariable() && beta*e.load < load/2
}

// nodeFor returns the node with some load that stands for a step size.
func (e *estimator) nodeFor(beta, load float64, stream uint64) node {
	n := node{beta: load / e.load, haste: 1, stream: stream}
	if e.drifts() {
		n.haste = n.beta / beta
	}
	return n
}

// extrapolated returns the blend for a step size, which may be 0 without drift. It lowers the nodes while
// the line is too curved, or they diverge. found is false if that has brought them down to the step size.
func (e *estimator) extrapolated(ctx context.Context, beta float64) (b blend, found bool, err error) {
	const lowestLoad = nodeLoad / 256
	for load := nodeLoad; e.canExtrapolate(beta, load); load /= nodeRatio {
		lower, err := e.settled(ctx, e.nodeFor(beta, load, 0))
		if err != nil {
			return b, false, err
		}
		upper, err := e.settled(ctx, e.nodeFor(beta, nodeRatio*load, 1))
		if err != nil {
			return b, false, err
		}
		b = e.line(beta, lower, upper)
		if err := e.refine(ctx, b); err != nil {
			return b, false, err
		}
		// Lower nodes take nodeRatio times the work.
		isLast := load <= lowestLoad || !b.hasDiverged() && nodeRatio*lower.iterations > e.longest()
		if isLast || !b.hasDiverged() && (!e.isCurved(b) || e.spent > e.effort/nodeRatio) {
			return b, true, nil
		}
	}
	return b, false, nil
}

func (e *estimator) isCurved(b blend) bool {
	for figure := range figures {
		f := b.finding(figure)
		allowed := max(errorShare*e.goal.Tolerance*math.Abs(f.mean), f.stderr, e.negligible(figure))
		if e.counts(figure) && e.isSettled(figure, f) && b.curvature(figure) > allowed {
			return true
		}
	}
	return false
}

func (e *estimator) line(beta float64, lower, upper *ensemble) blend {
	b := blend{ensembles: []*ensemble{lower, upper}}
	along := (beta - lower.beta) / (upper.beta - lower.beta)
	var bases [figures]float64
	var scales [figures][2]float64 // which turn f less its base, at each node, into the line's values
	for figure, base := range e.atZero {
		scales[figure] = [2]float64{1, 1}
		if !math.IsNaN(base) {
			bases[figure], scales[figure] = base, [2]float64{beta / lower.beta, beta / upper.beta}
		}
		weights := []float64{(1 - along) * scales[figure][0], along * scales[figure][1]}
		b.weights[figure] = weights
		b.constant[figure] = bases[figure] * (1 - weights[0] - weights[1])
	}
	// If the terms fall by r from one to the next at the upper node, the line misses r of its own
	// correction. That r is about half the load, unless the nodes show it to be more.
	b.curvature = func(figure int) float64 {
		low := scales[figure][0] * (lower.at(figure).Mean - bases[figure])
		high := scales[figure][1] * (upper.at(figure).Mean - bases[figure])
		ratio := upper.beta * e.load / 2
		if low != 0 && !math.IsNaN(e.atZero[figure]) {
			ratio = max(ratio, min(1, math.Abs(high/low-1)))
		}
		return ratio * math.Abs(along*(high-low))
	}
	return b
}
