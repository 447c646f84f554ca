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
// otherwise through f. The line's error is the next term. Under a narrow band of input the series holds
// only at far smaller steps for the strongest modes, which carry the EMSE, and so each figure may need
// nodes of its own.

const (
	// nodeLoad is that of the lower node, at first. The upper has nodeRatio times as much.
	nodeLoad  = 0.05
	nodeRatio = 4
)

// canExtrapolate reports whether a step size is far enough below the nodes.
func (e *estimator) canExtrapolate(beta, load float64) bool {
	return e.load > 0 && beta*e.load < load/2
}

// nodeFor returns the node with some load that stands for a step size.
func (e *estimator) nodeFor(beta, load float64, stream uint64) node {
	n := node{beta: load / e.load, haste: 1, stream: stream, found: e.found}
	if e.drifts() {
		n.haste = n.beta / beta
	}
	return n
}

// extrapolated returns blends for a step size, which may be 0 without drift. It lowers the nodes while
// they diverge, or that would help some figure.
func (e *estimator) extrapolated(ctx context.Context, beta float64) (blends []blend, _ error) {
	const lowestLoad = nodeLoad / 4096
	for load := nodeLoad; e.canExtrapolate(beta, load) && load >= lowestLoad; load /= nodeRatio {
		isLast := !e.canExtrapolate(beta, load/nodeRatio) || load/nodeRatio < lowestLoad
		if !isLast && e.isTooHigh(beta, load) {
			continue
		}
		lower, err := e.settled(ctx, e.nodeFor(beta, load, 0))
		if err != nil {
			return nil, err
		}
		upper, err := e.settled(ctx, e.nodeFor(beta, nodeRatio*load, 1))
		if err != nil {
			return nil, err
		}
		b := e.line(beta, lower, upper)
		if err := e.refine(ctx, b); err != nil {
			return nil, err
		}
		if b.hasDiverged() {
			// A mode that a wrong estimate of the path drives away grows at any step size.
			if e.fastestGrowth().rate < 0 && load < nodeLoad {
				return []blend{b}, nil
			}
			continue
		}
		blends = append(blends, b)
		for figure := range figures {
			f := b.finding(figure)
			curvature := (b.curvature(figure) - f.rounding) / math.Abs(f.mean)
			isNoise := b.curvature(figure) <= f.stderr
			if e.seeks(figure) && (isNoise || !e.gainsBelow(figure, beta, load, curvature)) {
				e.found[figure], e.spent = true, 0 // the other figure has an effort of its own
			}
		}
		if !e.seeks(excess) && !e.seeks(deviation) || e.spent > e.effort {
			break
		}
	}
	return blends, nil
}

// gainsBelow reports whether nodes below some load would improve a figure whose line is wrong by a share.
func (e *estimator) gainsBelow(figure int, beta, load, share float64) bool {
	x := e.newEnsemble(e.nodeFor(beta, load/nodeRatio, 0))
	return share > errorShare*e.goal.Tolerance && x.startError(figure, e.longest()) < share
}

// isTooHigh reports whether every figure that is sought is known beforehand to need lower nodes.
func (e *estimator) isTooHigh(beta, load float64) bool {
	for figure := range figures {
		if e.seeks(figure) && !e.gainsBelow(figure, beta, load, e.bend(figure, load)) {
			return false
		}
	}
	return true
}

// bend returns the share of a figure that a line from some load may miss, as the modes tell. Two nodes
// cannot show that, since a mode may be far past its bend at both.
func (e *estimator) bend(figure int, load float64) float64 {
	const most = 0.5 // of a mode
	var missed, total float64
	for _, m := range e.modes {
		share, term := m.shares(m.noise)[figure], load*m.peak/2
		missed += share * min(most, nodeRatio*term*term/2)
		total += share
	}
	return missed / total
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
		if e.followsRoot { // g0 + d sqrt(s) draws a correction of d/3, and leaves 2d/3
			ratio = 2
		}
		varying := low
		if math.IsNaN(e.atZero[figure]) {
			varying = along * (high - low)
		}
		return max(ratio*math.Abs(along*(high-low)), e.bend(figure, lower.beta*e.load)*math.Abs(varying))
	}
	return b
}
