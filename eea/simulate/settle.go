package simulate

import (
	"context"
	"math"
	"slices"
)

// This file chooses the length and the number of the runs at one node.

// The shares of the tolerance that are aimed at.
const (
	startShare = 0.15 // for what is left of the start
	errorShare = 0.5  // for the standard error, while that is cheap: then 95% of results are within it
)

// firstRuns are enough for a standard error, and keep two cores busy.
func (e *estimator) firstRuns() int {
	const fewest = 16
	if e.goal.Runs > 0 {
		return e.goal.Runs
	}
	return max(fewest, 2*e.size.lanes)
}

// longest returns the length at which the first runs take half of the effort.
func (e *estimator) longest() int {
	return max(e.shortest, int(min(e.effort/2/float64(max(16, 2*e.size.lanes)), 10*MostIterations)))
}

// newEnsemble returns one without runs, whose length lets each figure forget its start. It does not
// try for a figure that the longest runs would leave unsettled.
func (e *estimator) newEnsemble(n node) *ensemble {
	x := &ensemble{estimator: e, node: n}
	x.transients, x.scatter = e.transients(n.beta)
	iterations, longest := e.shortest, e.longest()
	if x.scatter > 0 && n.beta*e.load < nodeLoad/nodeRatio {
		iterations /= 4 // such a start is nearly steady, and far from any divergence
	}
	for figure := range figures {
		if !e.seeks(figure) || x.startError(figure, longest) > mostDoubt {
			continue
		}
		for iterations < longest && x.startError(figure, iterations) > startShare*e.goal.Tolerance {
			iterations = min(iterations+iterations/4, longest)
		}
	}
	x.restart(iterations)
	return x
}

// settled returns the ensemble of a node, with its first runs. The steps of a sweep share their nodes.
func (e *estimator) settled(ctx context.Context, n node) (*ensemble, error) {
	if x := e.ensembles[n]; x != nil {
		return x, nil
	}
	x := e.newEnsemble(n)
	e.ensembles[n] = x
	return x, x.fill(ctx, e.firstRuns())
}

// fill adds runs until there are so many. While they are seen to move, it starts again with the first
// runs at twice the length.
func (x *ensemble) fill(ctx context.Context, runs int) error {
	for {
		if err := x.grow(ctx, runs); err != nil {
			return err
		}
		if x.hasDiverged() || !x.needsLength() || 2*x.iterations > x.longest() || x.spent > x.effort/2 {
			return nil
		}
		x.restart(2 * x.iterations)
		runs = x.firstRuns()
	}
}

func (x *ensemble) needsLength() bool {
	for figure := range figures {
		if x.seeks(figure) && x.movement(figure) > 0 && x.startError(figure, x.longest()) <= mostDoubt {
			return true
		}
	}
	return false
}

// hasDiverged reports whether a run has overflowed, or the error is ErrorGain times that of no filter.
// A loud error may yet be steady: tones can make it surge in every cycle, and a drift outrun small steps.
func (x *ensemble) hasDiverged() bool {
	const smallLoad = 0.25
	if x.overflowed > 0 || !x.at(excess).Finite() || !x.at(deviation).Finite() {
		return true
	}
	mayBeLoud := x.power == 0 || x.beta < x.goal.StableBelow || x.drifts() && x.beta*x.load < smallLoad
	if file := x.file(); file != nil {
		mayBeLoud = mayBeLoud || file.mayBeLoud(x.beta)
	}
	return !mayBeLoud && x.at(excess).Mean > ErrorGain*x.power
}

// A blend estimates each figure as a constant plus a weighted sum of those of some ensembles.
type blend struct {
	ensembles []*ensemble
	constant  [figures]float64
	weights   [figures][]float64
	// curvature, if set, returns the error of the blend itself.
	curvature func(figure int) float64
}

// A finding is a figure, with its error from chance and the bound on its error from all else. No error
// below its rounding is of any account.
type finding struct{ mean, stderr, doubt, rounding float64 }

func (f finding) relativeError() float64 {
	if f.error() <= f.rounding {
		return 0
	}
	return f.error() / math.Abs(f.mean)
}

func (f finding) error() float64 { return math.Hypot(f.stderr, f.doubt) }

func (b blend) finding(figure int) finding {
	f := finding{mean: b.constant[figure]}
	for i, x := range b.ensembles {
		weight, at := b.weights[figure][i], x.at(figure)
		f.mean += weight * at.Mean
		f.stderr = math.Hypot(f.stderr, weight*at.Stderr)
		f.doubt += math.Abs(weight) * x.doubt(figure)
		f.rounding += math.Abs(weight) * x.negligible(figure)
	}
	if b.curvature != nil {
		f.doubt += b.curvature(figure)
	}
	return f
}

func (b blend) hasDiverged() bool {
	return slices.ContainsFunc(b.ensembles, (*ensemble).hasDiverged)
}

func (b blend) isDominated() bool {
	x := b.ensembles[0]
	return x.at(deviation).dominated(x.runs)
}

// shortfall returns the factor by which the runs must grow, for standard errors of a share of the tolerance.
func (e *estimator) shortfall(b blend, share float64) (factor float64) {
	for figure := range figures {
		f := b.finding(figure)
		if !e.seeks(figure) || !e.isSettled(f) {
			continue
		}
		wanted := max(share*e.goal.Tolerance*math.Abs(f.mean), f.doubt/2, f.rounding)
		factor = max(factor, math.Pow(f.stderr/max(wanted, math.SmallestNonzeroFloat64), 2))
	}
	return factor
}

// refine adds runs to a blend until its standard errors are small enough, or the effort is spent.
func (e *estimator) refine(ctx context.Context, b blend) error {
	const (
		margin     = 1.3  // a variance from few runs may be too low
		cheapShare = 0.25 // of the effort
		leastGain  = 1.2
		nearlyAll  = 0.9 // of the tolerance, which leaves room for the doubt
	)
	for e.goal.Runs == 0 && !b.hasDiverged() {
		var held float64
		for _, x := range b.ensembles {
			held += float64(x.runs) * float64(x.iterations)
		}
		// Shared ensembles count against each step that uses them, so that a sweep refines them once.
		within := func(effort, share float64) float64 {
			if factor := e.shortfall(b, share); factor > 1 {
				return min(margin*factor, effort/held, 1+(effort-e.spent)/held)
			}
			return 0
		}
		factor := within(cheapShare*e.effort, errorShare)
		if !b.isDominated() { // or else more runs would only meet larger bursts
			factor = max(factor, within(e.effort, nearlyAll))
		}
		if factor < leastGain {
			return nil
		}
		for _, x := range b.ensembles {
			pair := 2 * e.size.lanes
			runs := pair * ceilDiv(int(min(factor*float64(x.runs), MostTrials)), pair)
			if runs <= x.runs {
				return nil
			}
			if err := x.fill(ctx, runs); err != nil {
				return err
			}
		}
	}
	return nil
}
