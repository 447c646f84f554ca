package simulate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"eea/eea/model"
)

// A run survives with the chance exp(-H), and its hazard H is a sum over the parts of the run: its
// start, the stretches in which it settles, and the steady rest. A hazard that is large enough is
// counted. A smaller one is that of a short window, which package rare finds, times the windows in the part.

// A Risk is the chance that a run diverges, as in Divergence, with its 95% interval.
type Risk struct {
	Beta              float64
	Chance, Low, High float64 // 0, 0 and LeastRisk for a chance below that
	Counted           bool    // it is a plain share of runs
}

// The limits on Risk.
const (
	LeastRisk = 1e-16
	// MostRiskIterations is about three years at 10 MHz.
	MostRiskIterations = 1_000_000_000_000_000
	// MostRiskSpan is the most updates for which a sample may stay in the filter and its path.
	MostRiskSpan = 512
)

// ErrRiskUnsure says that a risk cannot be estimated well enough to trust.
var ErrRiskUnsure = errors.New("the risk cannot be estimated with confidence")

// Risk returns the chance at each step size that a run of so many iterations diverges, far below what
// counting can reach. The intervals aim to lie within a factor of 1 + tolerance either way, but for an
// allowance for bias, and span less than a factor of 2. It chooses its own numbers of runs, so of the
// Trials it asks only that they be enough to fill a batch.
func (s *Simulation) Risk(ctx context.Context, iterations int, tolerance float64, steps ...float64) ([]Risk, error) {
	if err := cmp.Or(s.CheckRisk(iterations), model.CheckSteps(steps...)); err != nil {
		return nil, err
	}
	falling := slices.Sorted(slices.Values(steps))
	slices.Reverse(falling)
	falling = slices.DeleteFunc(slices.Compact(falling), func(beta float64) bool { return beta == 0 })
	found, err := s.newAssessment(iterations, LeastRisk, falling).assess(ctx, tolerance)
	if err != nil {
		return nil, err
	}
	risks := make([]Risk, len(steps))
	for i, beta := range steps {
		risks[i] = Risk{High: LeastRisk}
		if at := slices.Index(falling, beta); at >= 0 {
			risks[i] = found[at]
		}
	}
	return risks, nil
}

// CheckRisk quickly returns the error with which Risk would refuse the simulation.
func (s *Simulation) CheckRisk(iterations int) error {
	span := s.subject.shape().span
	switch {
	case iterations < 1 || iterations > MostRiskIterations:
		return model.Invalid("Iterations", "must be from 1 to %g, not %d", float64(MostRiskIterations), iterations)
	case s.options.Signal != nil || s.options.NoiseSignal != nil:
		return model.Invalid("Signal", "holds no bursts but those that were recorded, so its runs can only be counted")
	case span > MostRiskSpan:
		const format = "%w for a filter that spans %d samples with its path: the limit is %d"
		return fmt.Errorf(format, ErrRiskUnsure, span, MostRiskSpan)
	}
	return s.subject.(restartable).checkRisk()
}

// An assessment finds the risks of some step sizes, for one length of run.
type assessment struct {
	*Simulation
	watched     watched
	iterations  int
	least, most float64 // the hazards between which any is resolved
	steps       []sized // by falling step size
	parts       []*part
	lead        int
	streams     uint64 // of random samples, so far
}

// certain is a hazard at which a run is sure to diverge, however poor its estimate.
const certain = 30

// A sized is a step size, and what is known of its runs before any annealing.
type sized struct {
	beta float64
	// head is the updates in which a run settles, or those that have been counted.
	head      int
	isSettled bool  // by the end of the head
	counted   Share // in the head, if divergence is common there
}

func (s *Simulation) newAssessment(iterations int, least float64, falling []float64) *assessment {
	a := &assessment{Simulation: s, iterations: iterations, least: least, most: certain}
	a.watched = watched{s.subject.(restartable), s.Limits(iterations)}
	size := s.subject.shape()
	a.lead = max(leastLead, leadSpans*size.span, a.watched.subject.hiddenMemory())
	for _, beta := range falling {
		a.steps = append(a.steps, sized{beta: beta})
		// The start's share of the MSD is e^-24 after this, and the path has filled many times.
		a.settleAfter(&a.steps[len(a.steps)-1], max(TimeConstants/2/s.subject.rate(beta), float64(leadSpans*a.lead)))
	}
	return a
}

func (a *assessment) longestHead() int {
	return min(a.iterations, int(a.longestRun(max(a.subject.shape().lanes, leastStartRuns))))
}

func (a *assessment) settleAfter(s *sized, updates float64) {
	s.isSettled = updates < float64(a.longestHead())
	s.head = int(min(updates, float64(a.longestHead())))
}

// lengthenHeads measures how slowly the larger step sizes settle, since those may be near the edge.
func (a *assessment) lengthenHeads(ctx context.Context) error {
	const reach = 32 // below the largest step size
	for i := 0; i < len(a.steps) && a.steps[i].isSettled && a.steps[i].beta > a.steps[0].beta/reach; i++ {
		s := &a.steps[i]
		updates, err := a.watched.forgetting(ctx, s.beta, a.longestHead(), a.generator())
		if err != nil {
			return err
		}
		if updates > s.head {
			a.settleAfter(s, float64(updates))
		}
	}
	return nil
}

// longestRun returns the updates that so many plain runs can make in about a second.
func (a *assessment) longestRun(runs int) float64 {
	const work = 1 << 32
	return min(MostIterations, work/float64(runs*(a.subject.shape().cost+updateOverhead)))
}

func (a *assessment) assess(ctx context.Context, tolerance float64) ([]Risk, error) {
	if len(a.steps) == 0 {
		return nil, nil
	}
	if err := a.survey(ctx, tolerance); err != nil {
		return nil, err
	}
	if err := a.refine(ctx, tolerance); err != nil {
		return nil, err
	}
	risks := make([]Risk, len(a.steps))
	for i := range risks {
		risks[i] = a.risk(i)
		if err := a.checkTrust(i, risks[i]); err != nil {
			return nil, err
		}
	}
	return risks, nil
}

// survey counts what is common, and takes a first look at the rest.
func (a *assessment) survey(ctx context.Context, tolerance float64) error {
	if err := a.lengthenHeads(ctx); err != nil {
		return err
	}
	for i := range a.steps {
		if err := a.count(ctx, &a.steps[i], tolerance); err != nil {
			return err
		}
		if a.steps[i].counted.Count == 0 {
			break // and at smaller step sizes it is rarer still
		}
	}
	least := 2 * a.watched.subject.ordinaryTap()
	if a.watched.limits.Tap < least && !a.isDecided(a.steps[len(a.steps)-1]) {
		const format = "is too near the taps of w* for a burst to be told from the noise: give at least %.3g"
		return model.Invalid("Threshold", format, least)
	}
	return a.layOut(ctx)
}

// count counts the runs that diverge in a step's head, or in as much more as is cheap, if a few show
// that to be common.
func (a *assessment) count(ctx context.Context, s *sized, tolerance float64) error {
	const few, common, leastRuns = 64, 3, 256
	share, err := a.countRuns(ctx, s.beta, s.head, few)
	if err != nil || share.Count < common {
		return err
	}
	// A count of n is within 2 sqrt(n) of its mean. Twice that many allows for the doubt in the first share.
	events := 2 * math.Pow(2/math.Log1p(tolerance), 2)
	runs := max(leastRuns, int(min(MostTrials, events*(1-share.Value())/share.Value())))
	s.head = max(s.head, min(a.iterations, int(a.longestRun(runs))))
	s.counted, err = a.countRuns(ctx, s.beta, s.head, runs)
	return err
}

func (a *assessment) countRuns(ctx context.Context, beta float64, iterations, runs int) (Share, error) {
	plain := *a.Simulation
	plain.options.Trials = runs
	plain.options.Seed = a.generator().Uint64()
	shares, err := plain.Divergence(ctx, iterations, Constant(beta)...)
	if err != nil {
		return Share{}, err
	}
	return shares[0], nil
}

// isDecided reports whether counting has given all that can be known of a step's risk.
func (a *assessment) isDecided(s sized) bool {
	const nearlyAll = 0.97
	return s.counted.Count > 0 && (s.head == a.iterations || s.counted.Value() > nearlyAll)
}

// checkTrust refuses a risk that may be wrong by more than its interval says.
func (a *assessment) checkTrust(i int, r Risk) error {
	s := a.steps[i]
	unsure := func(reason string) error { return fmt.Errorf("at beta = %g, %w: %s", s.beta, ErrRiskUnsure, reason) }
	switch {
	case a.isDecided(s):
		return nil
	case s.head < a.iterations && !s.isSettled && (r.Chance > 0 || a.watched.subject.mayCreep()):
		return unsure(fmt.Sprintf("the filter has not settled after %d updates, so ask about no more", s.head))
	case r.Chance > 0 && r.High >= 2*r.Low:
		return unsure(fmt.Sprintf("its interval runs from %.2g to %.2g", r.Low, r.High))
	}
	// The bound is loose by about this, where annealing finds those runs.
	const looseness = 30
	quiet := float64(a.iterations) * a.watched.subject.quietRisk(s.beta, a.watched.limits.Tap)
	if quiet > looseness*max(r.Chance, a.least) {
		remedy := "`Eps`"
		if a.file() != nil {
			remedy = "constant in the file's divisor"
		}
		return unsure(fmt.Sprintf("a moment of quiet input amplifies the noise, in up to %.1g of runs, "+
			"which a larger %s prevents", min(1, quiet), remedy))
	}
	return nil
}
