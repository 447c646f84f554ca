package simulate

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"eea/eea/model"
)

// Steady runs the filter from its own start, as often as it is told. This file finds the same steady
// state to a tolerance, and at any step size. The runs start near the steady state (outset.go), last
// until the modes have forgotten that start (modes.go, settle.go), and for a small step are made
// at larger ones (extrapolate.go).

// A Goal says how well to find a steady state.
type Goal struct {
	// Tolerance is the standard error that is wanted, relative to the EMSE and to the MSD.
	Tolerance float64
	// Runs, if positive, is their number, whatever error that leaves.
	Runs int
	// StableBelow is a step size below which the filter is known to settle, however loud its error.
	StableBelow float64
	// UnstableFrom, if positive, is one from which every run is known to diverge, however slowly.
	UnstableFrom float64
}

// A Limit is an estimated steady state. Its standard errors include a bound on what is left of the
// start, and on the error of an extrapolation. A figure that could not be settled is NaN, and
// one that has no limit is +Inf. The EMSE is NaN too unless the simulation HasExcess.
type Limit struct {
	Beta           float64
	Stable         bool // false if the runs diverge
	MSE, EMSE, MSD Estimate
	Misadjustment  float64
	// Reached is the larger relative standard error of the EMSE and the MSD, or +Inf if either is NaN.
	Reached float64
	// Runs and Iterations are those of the step size that was simulated, or of the lower of two.
	Runs, Iterations int
	Extrapolated     bool
	Dominated        bool // as in Health
	// IsLeastTried says that Best found a file's MSD not to rise again at any step size that it could settle.
	IsLeastTried bool
}

// Estimates returns the steady state at each step size, as near to a goal as a bounded effort comes.
// At 0 the weights never move, so that is the state at k = 0. The options' Trials set only the
// width of a batch.
func (s *Simulation) Estimates(ctx context.Context, goal Goal, steps ...float64) ([]Limit, error) {
	if err := model.CheckSteps(steps...); err != nil {
		return nil, err
	}
	e, err := s.newEstimator(goal, len(steps))
	if err != nil {
		return nil, err
	}
	limits := make([]Limit, len(steps))
	for i, beta := range steps {
		if len(steps) > 1 {
			e.task = fmt.Sprintf("simulating step size %d of %d", i+1, len(steps))
		}
		switch {
		case beta == 0:
			limits[i], err = s.unadapted(ctx, goal)
		case goal.UnstableFrom > 0 && beta >= goal.UnstableFrom:
			limits[i] = diverged(beta)
		default:
			limits[i], err = e.limit(ctx, beta)
		}
		if err != nil {
			return nil, err
		}
	}
	return limits, nil
}

// unadapted returns the state of the filter at its own start.
func (s *Simulation) unadapted(ctx context.Context, goal Goal) (Limit, error) {
	e := &estimator{Simulation: s, outset: s.subject.outset(), size: s.subject.shape(), goal: goal}
	e.task, e.faintness = "simulating", 1
	if e.drifts() {
		return diverged(0), nil
	}
	e.mean, e.isLimit, e.effort = nil, false, s.AffordableUpdates(goal.Tolerance)
	x := &ensemble{estimator: e, node: node{haste: 1}}
	x.restart(e.shortest)
	add := x.grow
	if s.file() != nil {
		add = x.fill // its states may move without beta
	}
	if err := add(ctx, e.firstRuns()); err != nil {
		return Limit{}, err
	}
	err := e.refine(ctx, alone(x))
	return e.limitOf(0, alone(x)), err
}

func alone(x *ensemble) blend {
	return blend{ensembles: []*ensemble{x}, weights: [figures][]float64{{1}, {1}}}
}

// limit takes the cheaper of the two ways to a steady state, and the other for any figure that it may
// improve. At 0 it gives the limit of small steps.
func (e *estimator) limit(ctx context.Context, beta float64) (_ Limit, err error) {
	e.spent, e.found = 0, [figures]bool{}
	direct := node{beta: beta, haste: 1}
	var blends []blend
	if e.canExtrapolate(beta, nodeLoad) && !e.prefers(direct) {
		if blends, err = e.extrapolated(ctx, beta); err != nil {
			return Limit{}, err
		}
	}
	switch {
	case len(blends) > 0 && (beta == 0 || blends[0].hasDiverged()):
		return e.limitOf(beta, blends...), nil
	case beta == 0:
		return diverged(0), nil
	case len(blends) > 0:
		x := e.newEnsemble(direct)
		for figure := range figures {
			reached := bestFor(figure, blends).finding(figure).relativeError()
			e.found[figure] = reached <= max(e.goal.Tolerance, x.startError(figure, e.longest()))
		}
		if !e.seeks(excess) && !e.seeks(deviation) {
			return e.limitOf(beta, blends...), nil
		}
		direct.found, e.spent = e.found, min(e.spent, e.effort/2)
	}
	x, err := e.settled(ctx, direct)
	if err != nil {
		return Limit{}, err
	}
	err = e.refine(ctx, alone(x))
	return e.limitOf(beta, append(blends, alone(x))...), err
}

// bestFor returns the blend with the least error in a figure.
func bestFor(figure int, blends []blend) blend {
	return slices.MinFunc(blends, func(a, b blend) int {
		return cmp.Compare(a.finding(figure).error(), b.finding(figure).error())
	})
}

// prefers reports whether the runs at a small step start so near their steady state that they are
// shorter than those of a node. In coloured noise the scatter of their EMSE would be too great.
func (e *estimator) prefers(direct node) bool {
	const clear = 1e6 // times what is only rounding
	if direct.beta*e.load*e.floor <= clear*e.negligible(excess) || !e.hasWhiteNoise() {
		return false
	}
	x, lower := e.newEnsemble(direct), e.newEnsemble(e.nodeFor(direct.beta, nodeLoad, 0))
	for figure := range figures {
		if x.startError(figure, x.iterations) > startShare*e.goal.Tolerance {
			return false
		}
	}
	return x.iterations <= lower.iterations || lower.startError(deviation, lower.iterations) > e.goal.Tolerance
}

func diverged(beta float64) Limit {
	none := Estimate{math.Inf(1), math.Inf(1)}
	return Limit{Beta: beta, MSE: none, EMSE: none, MSD: none, Misadjustment: math.Inf(1)}
}

// limitOf takes each figure from the blend that has it best.
func (e *estimator) limitOf(beta float64, blends ...blend) Limit {
	last := blends[len(blends)-1]
	if last.hasDiverged() {
		return diverged(beta)
	}
	x := last.ensembles[0]
	l := Limit{Beta: beta, Stable: true, Runs: x.runs, Iterations: x.iterations}
	for figure, estimate := range [figures]*Estimate{&l.EMSE, &l.MSD} {
		best := bestFor(figure, blends)
		f := best.finding(figure)
		scale := 1.0
		if e.atZero[figure] == 0 { // the noise makes all of it
			scale = e.faintness
		}
		switch {
		case scale == 0 && (e.isSettled(f) || e.fastestGrowth().rate == 0): // however slowly, it falls to 0
		case !e.counts(figure):
			*estimate = Estimate{math.Inf(1), math.Inf(1)}
		case !e.isSettled(f):
			*estimate, l.Reached = unknown(), math.Inf(1)
		default:
			*estimate = Estimate{scale * f.mean, scale * f.error()}
			l.Reached = max(l.Reached, f.relativeError())
		}
		l.Extrapolated = l.Extrapolated || len(best.ensembles) > 1
	}
	floor := Estimate{Mean: e.faintness * e.floor}
	if math.IsNaN(e.floor) {
		floor = x.at(floorPower)
	}
	l.MSE = Estimate{floor.Mean + l.EMSE.Mean, math.Hypot(floor.Stderr, l.EMSE.Stderr)}
	l.Misadjustment = model.Misadjustment(l.EMSE.Mean, floor.Mean)
	if !e.HasExcess() { // the floor was taken as 0
		l.EMSE = unknown()
	}
	l.Dominated = last.isDominated()
	return l
}
