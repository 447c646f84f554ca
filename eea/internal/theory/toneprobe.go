package theory

// This file finds a tone's growth at its worst phase, in as many bits as that calls for.
//
// Where the regressor's length changes slowly, as it does near the frequencies 0 and 1/2, the
// filter is unstable for a part of each cycle and recovers in the rest. That is a surge. It
// multiplies rounding errors by a factor whose logarithm grows as the length of the cycle.
//
// A phase and the phase a step later have the same growth, but their roundings differ. The
// difference between the two results is called the doubt, and measures what rounding has done.

import (
	"context"
	"math"
	"math/cmplx"

	"eea/solver"
)

const (
	doubleBits = 53
	wordBits   = 64

	// The work that long arithmetic may do, in the nanoseconds of bigWork: for a bound, for a
	// rate that was asked for, and for each of the 40 or so points of a plot.
	boundAllowance = 5e9
	rateAllowance  = 1.5e9
	drawnAllowance = 1e8
)

// A toneProbe is the state of one search.
type toneProbe struct {
	*Tone
	ctx       context.Context
	bits      uint
	allowance float64 // what is left of it, and negative once a growth could not be afforded
}

func (t *Tone) newProbe(ctx context.Context, allowance float64) *toneProbe {
	return &toneProbe{Tone: t, ctx: ctx, bits: doubleBits, allowance: allowance}
}

// isStopped reports whether the search was cancelled, or has spent its allowance.
func (p *toneProbe) isStopped() bool { return p.allowance < 0 || p.ctx.Err() != nil }

// lengthen adds about half to the bits. A larger step would waste more of them, and a smaller
// one would take more trials.
func (p *toneProbe) lengthen() {
	const leastWords = 3 // fewer are hardly faster
	words := p.bits / wordBits
	p.bits = wordBits * max(leastWords, words+words/2)
}

// cost returns the work of one growth, taking a multiplication of doubles as a nanosecond.
func (p *toneProbe) cost() float64 {
	if p.bits > doubleBits {
		return p.bigWork(p.bits)
	}
	return p.work()
}

// at returns the growth at a phase, or +Inf once the search has stopped.
func (p *toneProbe) at(beta, phase float64) float64 {
	if p.bits > doubleBits {
		p.allowance -= p.bigWork(p.bits)
	}
	switch {
	case p.isStopped():
		return math.Inf(1)
	case p.bits > doubleBits:
		return p.bigGrowth(p.bits, beta, phase)
	}
	return p.growth(beta, phase)
}

// doubt returns the doubt in a growth that was found at a phase.
func (p *toneProbe) doubt(beta, phase, growth float64) float64 {
	again := p.at(beta, phase+p.advance())
	if p.isStopped() {
		return math.Inf(1)
	}
	unseen := math.Ldexp(1, -int(p.bits)) // both results may lose so small a change in a step
	if again == growth {                  // perhaps infinite
		return unseen
	}
	return math.Abs(again-growth) + unseen
}

// isSwamped reports whether rounding may be all that a growth with this doubt shows. Two such
// results differ by about 1 over a period, so they pass this test once in a million times.
func (t *Tone) isSwamped(doubt float64) bool {
	const most = 1e-6
	return !(doubt*float64(t.period) <= most)
}

// worst returns the phase with the most growth, and that growth. It looks between the points of
// its grid only if asked.
//
// Each step's map is of degree 1 in exp(2i phase), and a shift of the phase by pi / period only
// starts the same cycle elsewhere. So the characteristic polynomial of a period's map is
// A + B cos(period (2 phase + arg estimate)), and the grid spans half a cycle of that cosine.
// Without a path the polynomial is a quadratic at most. Those with roots inside a given circle
// form a convex set, so then the worst phase is at one of the two ends.
func (p *toneProbe) worst(beta float64, closely bool) (phase, growth float64) {
	const (
		// The grid has as many intervals as some multiplications pay for, within limits. More
		// would take longer, and be less likely to miss a narrow peak.
		effort, mostIntervals = 1e5, 8
		// The growth is flat at its peak, so this share of the spacing gives it twice the digits.
		tolerance = 1e-5
		// It is even about each end, which is a peak if it falls over this share of the spacing.
		nudge = 0.01
	)
	intervals := 1
	if p.filtered {
		intervals = int(min(max(1, effort/p.cost()), mostIntervals))
	}
	first := -cmplx.Phase(p.estimate) / 2
	spacing := math.Pi / float64(2*p.period*intervals)
	best := 0
	phase, growth = first, p.at(beta, first)
	for i := 1; i <= intervals; i++ {
		next := first + spacing*float64(i)
		if g := p.at(beta, next); g > growth {
			best, phase, growth = i, next, g
		}
	}
	if !closely || !p.filtered {
		return phase, growth
	}
	// Where the phase hardly matters, rounding alone would choose it.
	const flat = 1e-15
	if best%intervals == 0 && p.at(beta, phase+nudge*spacing) <= growth+flat {
		return phase, growth
	}
	decay := func(phase float64) float64 { return -p.at(beta, phase) }
	phase = solver.GoldenSection(decay, phase, spacing, tolerance*spacing)
	return phase, p.at(beta, phase)
}

// rate returns the growth at the worst phase, and how many of the wanted digits it has right.
// With none, it is the growth that double precision gives.
func (p *toneProbe) rate(beta float64, wanted int) (growth float64, digits int) {
	const (
		leastGrowths = 4 // two phases, the doubt and the slack
		// If more bits cut the doubt by less, it comes of the filter's being given in doubles.
		leastGain = 1000
	)
	lastDoubt := math.Inf(1)
	for ; p.bits == doubleBits || leastGrowths*p.cost() < p.allowance; p.lengthen() {
		phase, found := p.worst(beta, false)
		doubt := p.doubt(beta, phase, found)
		if p.filtered && !p.isSwamped(doubt) {
			phase, found = p.worst(beta, true)
		}
		if p.isStopped() {
			break
		}
		if p.bits == doubleBits {
			growth = found
		}
		if p.isSwamped(doubt) {
			continue
		}
		doubt = max(doubt, p.slack(beta, phase, found))
		growth, digits = found, digitsOf(found, doubt, wanted)
		if digits == wanted || leastGain*doubt > lastDoubt || p.isSwamped(doubt) {
			break
		}
		lastDoubt = doubt
	}
	return growth, digits
}

// slack returns how far a growth moves with the last bits of the step size, and so with those of
// the axes. That matters at the bound, and where one step nearly wipes the weights out.
func (p *toneProbe) slack(beta, phase, growth float64) float64 {
	const lastBits = 0x1p-51
	moved := p.at(beta*(1+lastBits), phase)
	if p.isStopped() || moved == growth {
		return 0
	}
	return math.Abs(moved - growth)
}

// digitsOf returns the digits that an error leaves to a growth, from 1 to most. The error is only
// sampled, so it must leave a digit to spare.
func digitsOf(growth, err float64, most int) int {
	left := math.Log10(math.Abs(growth)/err) - 1
	if !(left >= 1) {
		return 1
	}
	return int(min(left, float64(most)))
}

// LogGrowth returns the logarithm of the factor by which the weights grow in one step, at the
// worst phase. Weights off the plane count only if they leak, since otherwise they never move.
//
// It also returns how many of the wanted digits it could get right within an allowance of work.
// If none, the growth includes that of the rounding errors of double precision.
func (t *Tone) LogGrowth(
	ctx context.Context, beta float64, wanted int, allowance float64,
) (growth float64, digits int, err error) {
	if beta == 0 {
		return 0, wanted, ctx.Err()
	}
	// Beyond these limits, the factor's logarithm goes as beta, and the factor itself as beta.
	// Rounding would hide a smaller growth, and a larger one could overflow within a step.
	at := min(max(beta, 1e-7*t.scale()), 1e30*t.scale())
	growth, digits = t.newProbe(ctx, allowance).rate(at, wanted)
	if beta < at {
		growth *= beta / at
	} else {
		growth += math.Log(beta) - math.Log(at)
	}
	if pull := beta * t.leak; t.leaksOutside() {
		growth = max(growth, math.Log1p(max(-pull, pull-2)))
	}
	return growth, digits, ctx.Err()
}
