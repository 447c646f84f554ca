package particles

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"eea/moments"
	"eea/solver"
)

// MostSpan is the limit on the steps for which one sample matters: the taps of the filter, and
// the memory of all that comes before it. The work grows as its square.
const MostSpan = 1280

// ErrTooLong says that a problem is past the limits.
var ErrTooLong = errors.New("too long for particles")

// A Problem is a recursion whose bound is wanted.
type Problem struct {
	Recursion *moments.Recursion
	Colours   map[string]Colour // by the name of the source; the others are white
	Start     float64           // a step size near the bound under independence, such as 2 / tr R
}

// Options control the search.
type Options struct {
	Tolerance float64 // the most, as a share, that the interval should reach either way; positive
	Seed      uint64
	Progress  func(done float64) // if set, hears a rough share, from one goroutine at a time
}

// A Point is an estimate of log rho at one step size.
type Point struct{ Beta, LogRho float64 }

// A Result is an estimate of the bound.
type Result struct {
	BetaMax   float64
	Interval  [2]float64 // 95%, with allowances for bias
	Met       bool       // the interval is within the tolerance
	Particles int        // in each of the last populations
	Trace     []Point    // by rising step size
}

type search struct {
	*dynamics
	Options
	start           float64
	streams         uint64     // the random streams used so far
	elders          []survivor // of the last round
	slope, steepest float64    // of the last line that was clear of the noise, and of all
	points          []Point

	spent, usual, allowed float64 // work: so far, for an easy problem, and at most
}

const (
	mostDescents = 40
	mostCells    = 8 << 20 // in one population: 64 MiB
	// widest is the reach of an interval beyond which its allowances for bias mean little.
	widest = 0.1
)

// Bound estimates the step size at which the mean square of the deviations stops decaying. It
// comes down to it by the secant method, learning a proposal on the way, and then doubles its
// populations until the interval is within the tolerance or the work allowed is spent.
func Bound(ctx context.Context, p Problem, o Options) (Result, error) {
	s, r, err := newSearch(p, o)
	if err != nil {
		return Result{}, err
	}
	r, got, err := s.descend(ctx, r)
	if err == nil {
		r, got, err = s.lookBeneath(ctx, r, got)
	}
	if err != nil {
		return Result{}, err
	}
	return s.refine(ctx, r.next(got, s.margin(), descentShare))
}

// Descend returns a rough bound, with no interval: the first part of Bound, on smaller populations.
func Descend(ctx context.Context, p Problem) (float64, error) {
	s, r, err := newSearch(p, Options{Tolerance: widest})
	if err != nil {
		return 0, err
	}
	r.particles /= 2
	r, got, err := s.descend(ctx, r)
	return math.Exp(r.at - got.distance), err
}

// newSearch also returns the first round.
func newSearch(p Problem, o Options) (*search, round, error) {
	d, err := newDynamics(p)
	if err != nil {
		return nil, round{}, err
	}
	s := &search{dynamics: d, Options: o, start: p.Start, slope: math.Inf(1)}
	r := round{at: math.Log(p.Start), gap: 0.3, near: 2, far: 2, particles: 256}
	if d.span < 40 || d.spiky() {
		r.particles = 512
	}
	r.schedule = s.schedule(r.at, 4)
	if s.usual = 12 * d.work(r); s.usual > 3e11 || r.particles*d.cells > mostCells {
		return nil, r, fmt.Errorf("a recursion of %d terms, over %d steps, is %w", d.recursion.products(), d.span, ErrTooLong)
	}
	s.allowed = (2e10 + 3*s.usual) * min(max(0.01/o.Tolerance, 1), 10)
	return s, r, nil
}

func (d *dynamics) spiky() bool {
	return slices.ContainsFunc(d.sources, func(s *source) bool { return s.timed() })
}

// schedule measures for some multiple of the time in which a population forgets its past. Between
// spikes, that includes a wait of up to the filter's time constant. A gentle slope means that
// the mode which crosses is itself slow.
func (s *search) schedule(at float64, multiple int) schedule {
	memory := s.span + 32
	if s.spiky() {
		memory += int(min(float64(s.span)*s.start/math.Exp(at)/4, 100))
	}
	memory = max(memory, int(4/s.slope))
	return schedule{fill: s.span + 8, settle: 2 * memory, measure: multiple * memory}
}

// descend runs small rounds until one is near the bound, and returns that one. Since log rho is
// convex, a secant from above stays above.
func (s *search) descend(ctx context.Context, r round) (round, reading, error) {
	for i := 0; i < mostDescents && s.spent < s.allowed/2; i++ {
		r.schedule = s.schedule(r.at, 4)
		got, err := s.run(ctx, r)
		if err = cmp.Or(err, s.note(got)); err != nil {
			return r, got, err
		}
		if got.above() && got.distance < min(max(0.04, got.scatter+4*got.bias), 0.2) {
			return r, got, nil
		}
		r = r.next(got, s.margin(), descentShare)
	}
	return r, reading{}, errUnsettled
}

// margin returns how far above the crossing a round should be, to stay clear of the slow mode.
func (s *search) margin() float64 { return min(s.Tolerance, 0.02) / 2 }

// lookBeneath guards against a gentle mode that crosses first. A population that has learnt to
// burst keeps bursting, and would not find it; but with nearly binary input it is the one that
// sets the bound. So this starts afresh where the bursts have stopped growing, and if something
// else still grows there, descends on that instead.
func (s *search) lookBeneath(ctx context.Context, r round, found reading) (round, reading, error) {
	const gap = 0.03
	elders, points, proposals := s.elders, s.points, make([]*proposal, len(s.sources))
	for i, source := range s.sources {
		proposals[i], source.proposal = source.proposal, source.newProposal(source.alphabet)
	}
	s.elders = nil
	beneath := round{at: r.at - found.distance - gap, gap: gap, near: 2, far: 4, particles: r.particles / 2, schedule: r.schedule}
	got, err := s.run(ctx, beneath)
	if err != nil {
		return r, got, err
	}
	// Each mean must be two standard errors above 0.
	if got.near > math.Sqrt2*got.noise || got.far > got.noise && got.slope < found.slope/2 {
		beneath.at -= gap // clear of the corner where the bursts take over
		s.steepest, beneath.far, beneath.particles = 0, 2, r.particles
		return s.descend(ctx, beneath)
	}
	for i, source := range s.sources {
		source.proposal = proposals[i]
	}
	s.elders, s.points = elders, points
	return r, found, nil
}

// note keeps the slope of a reading. Where that is very gentle, the passing growth of a state as it
// turns can outweigh the lasting growth for longer than any run, and the crossing would be false.
func (s *search) note(got reading) error {
	if !got.above() || got.scatter > got.distance {
		return nil
	}
	if s.slope, s.steepest = got.slope, max(s.steepest, got.slope); got.slope*float64(s.span+32) < 0.25 {
		return errCreeping
	}
	return nil
}

const (
	longestStride = 2    // in log beta, so that the proposal can keep up
	descentShare  = 0.25 // of the way, that a descent leaves for the next round
)

var (
	errUnsettled = fmt.Errorf("the growth of this model is too erratic for particles: %w", solver.ErrNotConverged)
	errCreeping  = fmt.Errorf("this model turns unstable too gently for particles to see where: %w", solver.ErrNotConverged)
)

// next moves a round towards the crossing. It stops short by a margin, by a share of the way, or
// by the doubt in the reading, whichever is most.
func (r round) next(got reading, margin, share float64) round {
	switch {
	case got.above():
		stride := min(got.distance, longestStride)
		margin = max(margin, share*stride, min(got.scatter+2*got.bias, stride/2, 0.5))
		r.at, r.gap = r.at-stride+margin, min(3*margin, 0.3)
	case got.near > 0 && got.far > 0 && !math.IsInf(got.far, 1): // the gap is lost in the noise
		r.gap = min(2*r.gap, longestStride)
	case got.near > 0 && got.far > 0:
		r.at -= longestStride
	case got.far > 0 && r.gap > 4*margin:
		r.at, r.gap = r.at+r.gap/2, r.gap/2
	default:
		r.at, r.gap = r.at+r.gap, min(2*r.gap, longestStride)
	}
	return r
}

// refine runs ever larger rounds just above the bound. At least two are needed, since a fall
// from one to the next is the sign of populations that are still too small.
func (s *search) refine(ctx context.Context, r round) (Result, error) {
	r.near, r.far, r.particles = 8, 4, r.particles/2
	var result Result
	previous, margin, multiple := math.NaN(), s.margin(), 8
	for r.schedule = s.schedule(r.at, multiple); !result.Met && s.spent+s.work(r) < s.allowed; r.schedule = s.schedule(r.at, multiple) {
		got, err := s.run(ctx, r)
		if err = cmp.Or(err, s.note(got)); err != nil {
			return Result{}, err
		}
		ended := r
		r = r.next(got, margin, 0)
		if got.above() && got.slope*float64(ended.schedule.measure) > 16 {
			result, previous = s.conclude(ended, got, previous)
			margin = max(0.8*margin, s.margin()/4)
		}
		if result.BetaMax > 0 && (result.Met || s.spent+2*s.work(r) > s.allowed) {
			// A corner between the near and the far step sizes gives a line that is too steep,
			// round after round. Then there is still growth at the foot of the interval.
			foot := round{at: math.Log(result.Interval[0]), near: 4, far: 2, particles: ended.particles / 2, schedule: ended.schedule}
			foot.gap = ended.at - foot.at
			if got, err = s.run(ctx, foot); err != nil {
				return Result{}, err
			}
			if got.near > 1.5*got.noise { // three standard errors
				foot = foot.next(got, margin, descentShare)
				result, r.at, r.gap = Result{}, foot.at, foot.gap
			}
		}
		if 2*r.particles*s.cells <= mostCells {
			r.particles *= 2
		} else {
			multiple *= 2
		}
	}
	if result.BetaMax == 0 {
		return Result{}, errUnsettled
	}
	result.Trace = s.points
	slices.SortFunc(result.Trace, func(p, q Point) int { return cmp.Compare(p.Beta, q.Beta) })
	return result, nil
}

// conclude returns the result of a round, which is empty if it is too vague or is the first. It
// takes the lowest crossing that the last round's line allowed (NaN if none), and returns its own.
func (s *search) conclude(r round, got reading, previous float64) (Result, float64) {
	crossing := r.at - got.distance
	// The curve bends away from the line, the more so if its slope has been falling.
	bend := got.distance * min(max(s.steepest/got.slope-1, 0.25), 1)
	// Where the slope is gentle, a run is too short to sort out the worst of many like modes.
	haste := 0.1 / (got.slope * float64(r.schedule.measure))
	down, up := got.scatter+2*got.bias+bend+haste+2*max(previous-crossing, 0), got.scatter+got.distance/10
	if !(down < widest) {
		return Result{}, crossing - bend
	}
	return Result{
		BetaMax: math.Exp(crossing), Interval: [2]float64{math.Exp(crossing - down), math.Exp(crossing + up)},
		Met: max(down, math.Expm1(up)) <= s.Tolerance, Particles: r.particles,
	}, crossing - bend
}

func (s *search) trace(r round, got reading) {
	if got.above() {
		s.points = append(s.points, Point{math.Exp(r.at), got.near}, Point{math.Exp(r.at + r.gap), got.far})
	}
}

// report gives most of the bar to the work that an easy problem takes.
func (s *search) report(spent float64) {
	if s.Progress != nil {
		s.Progress(min(0.8*min(spent/s.usual, 1)+0.2*spent/s.allowed, 1))
	}
}
