package particles

import (
	"context"
	"fmt"
	"math"
)

// A search is what lasts from one round to the next, on the way to the crossing: the step size at
// which log rho is 0. All its lengths are in log beta, so that 0.01 is about 1%.
type search struct {
	*dynamics
	Options
	budget
	start   float64    // the first step size
	streams uint64     // the random streams used so far
	elders  []survivor // of the last round, to seed the next
	points  []Point    // for the trace

	// The slopes of log rho in log beta, among the rounds that were clear of the noise.
	slope    float64 // the latest, or +Inf before there is one
	steepest float64
}

const (
	// A round of a descent needs only a rough line, so it has two populations at each step size,
	// which is the fewest that show their own noise.
	descentPopulations = 2
	// A long filter spreads its growth over many samples, so that its weights vary less, and half
	// as many particles serve. That does not hold if lone spikes make the growth.
	firstParticles = 512
	longSpan       = 40
	// mostDescents stops a descent that wanders. Each round can go longestStride, so far fewer
	// would cross any distance between the start and the bound.
	mostDescents = 40
)

// newSearch also returns the first round. It makes every refusal that Check reports.
func newSearch(p Problem, o Options) (*search, round, error) {
	d, err := newDynamics(p)
	if err != nil {
		return nil, round{}, err
	}
	s := &search{dynamics: d, Options: o, start: p.Start, slope: math.Inf(1)}
	r := round{
		at:        math.Log(p.Start),
		gap:       widestGap,
		near:      descentPopulations,
		far:       descentPopulations,
		particles: firstParticles,
	}
	if d.span >= longSpan && !d.spiky() {
		r.particles /= 2
	}
	r.schedule = s.schedule(r.at, descentMemories)
	s.budget = newBudget(d.work(r), o.Tolerance)
	if s.usual > mostUsualWork || !d.fits(r.particles) {
		return nil, r, fmt.Errorf("a recursion of %d terms, over %d steps, is %w",
			d.recursion.Products(), d.span, ErrTooLong)
	}
	return s, r, nil
}

// descend runs small rounds until one is near the bound, and returns that one. Where log rho is
// convex, as it is near the bound, a secant from above stays above. Half of the work allowed is
// left for refine.
func (s *search) descend(ctx context.Context, r round) (round, reading, error) {
	for i := 0; i < mostDescents && s.spent < s.allowed/2; i++ {
		r.schedule = s.schedule(r.at, descentMemories)
		got, err := s.runAndNote(ctx, r)
		if err != nil || got.arrived() && i > 0 { // the first round's proposal has learnt nothing
			return r, got, err
		}
		r = r.next(got, s.margin(), descentShare)
	}
	return r, reading{}, errUnsettled
}

// approach follows a descent on spikes, whose log rho bends sharply just above the crossing: endless chains of
// spikes give way there to short ones. It steps to each crossing in turn until nothing clearly grows, so that
// the proposal learns the short chains in small rounds. It returns the last round that was above.
func (s *search) approach(ctx context.Context, r round, got reading) (round, reading, error) {
	const mostRounds, gap = 6, 0.02
	for i := 0; i < mostRounds && got.distance > s.margin(); i++ {
		next := r
		next.at -= min(got.distance, 2*gap)
		next.gap = gap
		next.particles /= 2
		there, err := s.run(ctx, next)
		if err != nil {
			return r, got, err
		}
		if !there.above() {
			break
		}
		r.at, r.gap = next.at, next.gap
		got = there
	}
	got.scatter, got.bias = 0, 0 // they are those of the chains, and no reason to stay among them
	return r, got, nil
}

// arrived reports whether a descent has gone as far as is useful: the crossing is close, or is
// within the doubt of so small a round. The bias counts twice as much as in an interval, since
// here its variance comes from only two degrees of freedom.
func (r reading) arrived() bool {
	const (
		closeBy  = 0.04 // from here, one more stride of descentShare comes within 1%
		farthest = 0.2  // beyond this, great doubt means that the proposal has more to learn
	)
	doubt := r.scatter + 2*biasFactor*r.bias
	return r.above() && r.distance < min(max(closeBy, doubt), farthest)
}

// isQuadratic reports whether rho goes as beta^2, as it does far above the bound. All the growth is then in one
// term, so the bursts are the same at any step size, and the proposal has nothing to keep up with.
func (r reading) isQuadratic() bool { return math.Abs(r.slope-2) < 0.15 }

// margin returns how far above the crossing a round should be, to stay clear of the slow mode. It
// is half of the tolerance, so that the allowance for bending leaves room for the others.
func (s *search) margin() float64 {
	const most = 0.01 // a loose tolerance is no reason to extrapolate further
	if s.spiky() {    // log rho bends too sharply for a long line (see approach)
		return min(s.Tolerance/2, most) / 2
	}
	return min(s.Tolerance/2, most)
}

// lookBeneath guards against a gentle mode that crosses first. A population that has learnt to
// burst keeps bursting, and would not find it; but with nearly binary input it is the one that
// sets the bound. So this starts afresh where the bursts have stopped growing, and if something
// else still grows there, descends on that instead.
func (s *search) lookBeneath(ctx context.Context, r round, found reading) (round, reading, error) {
	const gap = 0.03 // below the crossing, by about as much as a descent leaves in doubt
	restore := s.forget()
	beneath := round{
		at:        r.at - found.distance - gap,
		gap:       gap, // so the far populations are at the crossing of the bursts
		near:      2,
		far:       4,
		particles: r.particles / 2,
		schedule:  r.schedule,
	}
	got, err := s.run(ctx, beneath)
	if err != nil {
		return r, got, err
	}
	// A mean of n populations is two standard errors above 0 if it exceeds 2 noise / sqrt(n).
	// Growth at the crossing counts only with a slope too gentle to be that of the bursts.
	growsBelow := got.near > math.Sqrt2*got.noise
	growsGently := got.far > got.noise && got.slope < found.slope/2
	if !growsBelow && !growsGently {
		restore()
		return r, found, nil
	}
	s.steepest = 0    // it was that of another mode
	beneath.at -= gap // clear of the corner where the bursts take over
	beneath.far = descentPopulations
	beneath.particles = r.particles
	return s.descend(ctx, beneath)
}

// forget drops the proposals and the elders that the search has learnt. It returns a function that
// brings them back, and drops whatever has been added to the trace meanwhile.
func (s *search) forget() (restore func()) {
	elders, points := s.elders, s.points
	proposals := make([]*proposal, len(s.sources))
	for i, source := range s.sources {
		proposals[i] = source.proposal
		source.proposal = source.newProposal(source.alphabet, source.plainRuns())
	}
	s.elders = nil
	return func() {
		for i, source := range s.sources {
			source.proposal = proposals[i]
		}
		s.elders, s.points = elders, points
	}
}

// runAndNote runs a round, and keeps its slope if that is clear of the noise.
//
// Where the slope is very gentle, the passing growth of a state as it turns can outweigh the
// lasting growth for longer than any run, and the crossing would be false. So that is an error.
func (s *search) runAndNote(ctx context.Context, r round) (reading, error) {
	// At this slope, 1% of beta changes the growth over one memory by only a quarter of 1%.
	const gentlest = 0.25
	got, err := s.run(ctx, r)
	if err != nil || !got.above() || got.scatter > got.distance {
		return got, err
	}
	s.slope = got.slope
	s.steepest = max(s.steepest, got.slope)
	if got.slope*float64(s.leastMemory()) < gentlest {
		return got, errCreeping
	}
	return got, nil
}

const (
	longestStride = 2    // in log beta, so that the proposal can keep up
	descentShare  = 0.25 // of the way, that a descent leaves for the next round
	widestMargin  = 0.5  // that a long way or doubt may ask for, so that a noisy descent still gets on
	// The gap is this many times the distance expected to the crossing. A narrower one would
	// magnify the noise of the slope in the crossing, and a wider one the curvature of log rho.
	gapsPerMargin = 3
	widestGap     = 0.3 // while there is a line to follow
)

// next moves a round towards the crossing. It stops short by a margin, by a share of the way, or
// by the doubt in the reading, whichever is most. Without a line to follow, it feels its way.
func (r round) next(got reading, margin, share float64) round {
	bothGrow := got.near > 0 && got.far > 0
	switch {
	case got.above():
		stride := got.distance
		if !got.isQuadratic() {
			stride = min(stride, longestStride)
		}
		doubt := min(got.scatter+biasFactor*got.bias, stride/2, widestMargin)
		margin = max(margin, min(share*stride, widestMargin), doubt)
		r.at = r.at - stride + margin
		r.gap = min(gapsPerMargin*margin, widestGap)
	case bothGrow && !math.IsInf(got.far, 1): // the gap is lost in the noise
		r.gap = min(2*r.gap, longestStride)
	case bothGrow: // so fast that a particle overflowed
		r.at -= longestStride
	case got.far > 0 && r.gap > (gapsPerMargin+1)*margin: // the crossing is in a wide gap: bisect
		r.gap /= 2
		r.at += r.gap
	default: // the round is below the crossing
		r.at += r.gap
		r.gap = min(2*r.gap, longestStride)
	}
	return r
}
