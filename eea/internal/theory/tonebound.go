package theory

// This file searches for a tone's bound, and for the step size from which rounding makes the
// filter diverge.

import (
	"context"
	"fmt"
	"math"

	"eea/solver"
)

// A ToneBound is the smallest step size at which the weights grow at some phase of a tone.
type ToneBound struct {
	Beta float64
	// IsLow says that the search could not afford the bits that it needed. Beta is then the
	// highest step size that was found stable, rounded down to the digits of an estimate.
	IsLow bool
	// Onset, if positive, is about where a filter in double precision starts to diverge, although
	// in exact arithmetic it would not.
	Onset float64
}

const (
	// leastGrowth is the growth that counts as unstable. Rounding can give less to a mode that
	// neither grows nor decays.
	leastGrowth = 1e-13
	// A bound is confirmed to within one of these shares: a digit beyond the 9 of an exact one,
	// or two beyond the 3 of an estimate.
	exactAccuracy, roughAccuracy = 1e-10, 1e-5
)

// Bound climbs in small steps before it narrows, since stable and unstable ranges can alternate.
func (t *Tone) Bound(ctx context.Context) (ToneBound, error) {
	start, err := t.stableStep(ctx)
	if err != nil {
		return ToneBound{}, err
	}
	search := t.newSearch(ctx, start)
	beta, err := search.find()
	if err != nil {
		return ToneBound{}, err
	}
	bound := ToneBound{Beta: beta, IsLow: search.isStopped()}
	if search.bits > doubleBits {
		bound = search.withRounding(bound, start)
	}
	if t.leaksOutside() && 2/t.leak <= bound.Beta {
		bound.Beta, bound.IsLow = 2/t.leak, false
	}
	if bound.Onset > bound.Beta && !bound.IsLow {
		bound.Onset = 0
	}
	return bound, ctx.Err()
}

// stableStep returns a step size from which to climb. Under a path none is known in advance.
func (t *Tone) stableStep(ctx context.Context) (float64, error) {
	const (
		inside = 0.999 // just inside the range that is known to be stable
		fall   = 4     // a larger factor takes fewer trials, and leaves a longer climb
		lowest = 1e-6  // of the usual bound: so slow a filter does not feel the path's delay
	)
	if !t.filtered {
		return inside * t.Contractive(), nil
	}
	probe := t.newProbe(ctx, 0)
	for beta := t.scale() / 2; ; beta /= fall {
		_, growth := probe.worst(beta, false)
		if growth <= leastGrowth || ctx.Err() != nil {
			return beta, ctx.Err()
		}
		if beta < lowest*t.scale() {
			return 0, fmt.Errorf("%w, since the path's estimate is more than 90 degrees out "+
				"at the tone's frequency: improve it, or add `Leak`", solver.ErrNeverStable)
		}
	}
}

// A toneSearch looks for a bound, and lengthens its arithmetic whenever rounding interferes.
type toneSearch struct {
	*toneProbe
	accuracy float64
	stable   float64 // the highest step size found stable
	trial    float64 // the step size to which it has climbed
}

func (t *Tone) newSearch(ctx context.Context, stable float64) *toneSearch {
	probe := t.newProbe(ctx, boundAllowance)
	s := &toneSearch{toneProbe: probe, accuracy: exactAccuracy, stable: stable}
	if t.rounded {
		s.accuracy = roughAccuracy
	}
	return s
}

// stride returns the ratio of one step size of the climb to the last.
func (s *toneSearch) stride() float64 {
	// It is finer where a growth is cheap. These figures trade time against the width of an
	// unstable range that it may step over.
	const leastStride, mostStride, effort = 0.002, 0.08, 5e7
	return 1 + min(max(leastStride, s.cost()/effort), mostStride)
}

// find returns the bound or, if the search stops short of it, the highest stable step size.
func (s *toneSearch) find() (float64, error) {
	if err := s.climb(); err != nil {
		return 0, err
	}
	for lo := s.stable; !s.isStopped(); s.lengthen() {
		if bound, isSure := s.narrow(lo, s.trial); isSure {
			return bound, nil
		}
	}
	return s.stable, nil
}

// climb raises trial until the weights grow there, and not through rounding. It takes a decay on
// trust, since amplified errors add to the weights, and cancel them only by a rare chance.
func (s *toneSearch) climb() error {
	const highest = 1e9 // it gives up at this multiple of the usual bound
	for s.trial = s.stable * s.stride(); !s.isStopped(); {
		phase, growth := s.worst(s.trial, false)
		switch {
		case growth <= leastGrowth && s.trial > highest*s.scale():
			return solver.ErrAlwaysStable
		case growth <= leastGrowth:
			s.stable = s.trial
			s.trial *= s.stride()
		case s.isSwamped(s.doubt(s.trial, phase, growth)):
			s.lengthen()
		default:
			return nil
		}
	}
	return nil
}

// narrow returns the bound, given an unstable step size hi, and one lo that is stable on the grid
// of phases. It closes in at the worst phase, and then finds that again. It gives up, and is not
// sure, if rounding could have moved the bound.
func (s *toneSearch) narrow(lo, hi float64) (bound float64, isSure bool) {
	// The worst phase moves with the step size, but the bound is flat in it. So after a round
	// that moves the bound by this share, the next would move it by about the square.
	const settled = 1e-6
	phase, level := math.NaN(), 0.0
	for last := math.Inf(1); last-hi > settled*hi; {
		worst, atHi := s.worst(hi, true)
		// Another round helps only if some other phase grows at this bound.
		if isSure && (worst == phase || atHi <= level) {
			break
		}
		last, phase = hi, worst
		atLo := s.at(lo, phase)
		for atLo > leastGrowth && !s.isStopped() {
			lo /= s.stride()
			atLo = s.at(lo, phase)
		}
		// The bound is where the growth passes 0, unless some mode stays as near that as rounding.
		level = 0
		if atLo > -leastGrowth {
			level = leastGrowth
		}
		excess := func(beta float64) float64 {
			growth := s.at(beta, phase)
			if growth <= level {
				s.stable = beta
			}
			return growth - level
		}
		hi = crossing(sample{lo, atLo - level}, sample{hi, atHi - level}, s.accuracy/10, excess)
		isSure = s.confirms(hi, phase, level)
		if !isSure {
			break
		}
	}
	return hi, isSure && !s.isStopped()
}

// confirms reports whether the growth at a phase passes a level within the accuracy of a bound,
// and by more than its doubt.
func (s *toneSearch) confirms(bound, phase, level float64) bool {
	// The growth's slope is measured over this many times the accuracy. Were the rise there all
	// rounding, the doubt would be about as large, and not this many times smaller.
	const reach = 1000
	rise := (s.at(bound*(1+reach*s.accuracy), phase) - level) / reach
	for _, side := range []float64{-1, 1} {
		beta := bound * (1 + side*s.accuracy)
		growth := s.at(beta, phase)
		isOnItsSide := side*(growth-level) >= 0
		if !isOnItsSide || !(s.doubt(beta, phase, growth) < rise) {
			return false
		}
	}
	return true
}

// withRounding adds to a bound what runs in double precision show, above a stable step size.
func (s *toneSearch) withRounding(bound ToneBound, start float64) ToneBound {
	// The onset is given to 3 digits, and is not worth a note within this share of the bound.
	const tolerance = 1e-3
	top := bound.Beta * (1 - tolerance)
	if bound.IsLow {
		top = s.trial
	}
	taps := s.likeTaps().newProbe(s.ctx, 0)
	atTop := sample{top, taps.divergence(top)}
	if atTop.excess > 0 {
		onset := crossing(untried(start), atTop, tolerance, taps.divergence)
		if onset < bound.Beta || taps.isDecidedByRounding(onset) {
			bound.Onset = onset
		}
	}
	if bound.IsLow {
		// Where the search could not follow, double precision still shows what is stable.
		plain := s.newProbe(s.ctx, 0)
		excess := func(beta float64) float64 {
			_, growth := plain.worst(beta, false)
			return growth - leastGrowth
		}
		limit := crossing(untried(bound.Beta), untried(s.trial), tolerance, excess)
		bound.Beta = roundDown(max(bound.Beta, limit*(1-tolerance)))
	}
	return bound
}

// roundDown cuts a positive number to the 3 digits of an estimate.
func roundDown(x float64) float64 {
	unit := math.Pow(10, 2-math.Floor(math.Log10(x)))
	return math.Floor(x*unit) / unit
}

// divergence is positive if the filter grows when it is run in double precision.
func (p *toneProbe) divergence(beta float64) float64 {
	const (
		// Rounding gives each period a random gain, so a run lasts for this many steps, and for
		// at least some periods. An equal run comes first, to pass the surge of the start.
		steps, leastPeriods = 1 << 15, 2
		// A stable filter may vary by less than this logarithm, between one period and another.
		leastRise = 5
		// No sample falls on a zero or a peak at this phase, as none does in practice.
		phase = 1
	)
	if p.isStopped() {
		return math.Inf(1)
	}
	periods := max(leastPeriods, steps/len(p.turns))
	state, outputs := p.startState(), p.newOutputs()
	p.run(state, outputs, beta, phase, periods)
	return p.run(state, outputs, beta, phase, periods) - leastRise
}

// isDecidedByRounding reports whether rounding changes a period's gain by a tenth or more.
func (p *toneProbe) isDecidedByRounding(beta float64) bool {
	const trials, change = 4, 0.1 // one pair of gains may be that close by chance
	for trial := range trials {
		phase := float64(trial)
		if p.doubt(beta, phase, p.at(beta, phase))*float64(p.period) > change {
			return true
		}
	}
	return false
}
