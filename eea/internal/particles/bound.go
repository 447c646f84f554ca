package particles

import (
	"context"
	"errors"
	"fmt"
	"math"

	"eea/eea/model"
	"eea/moments"
	"eea/solver"
)

// MostSpan is the limit on the steps for which one sample matters: the taps of the filter, and
// the memory of all that comes before it. The work grows as its square. It allows 1,024 taps and
// a quarter as much again.
const MostSpan = 1280

// ErrTooLong says that a problem is past the limits.
var ErrTooLong = errors.New("too long for particles")

var (
	errSymbols   = errors.New("particles need a number in place of each symbol of the recursion")
	errUnsettled = fmt.Errorf("the growth of this model is too erratic for particles: %w",
		solver.ErrNotConverged)
	errCreeping = fmt.Errorf("this model turns unstable too gently for particles to see where: %w",
		solver.ErrNotConverged)
)

// A Problem is a recursion whose bound is wanted.
type Problem struct {
	Recursion *moments.Recursion
	Colours   map[string]Colour // by the name of the source; the others are white
	Estimate  model.Sequence    // of a path, for the recursion of path.star alone
	Start     float64           // a step size near the bound under independence, such as 2 / tr R
	MayRing   bool              // the update may come late, so that its loop has a resonance (see beats.go)
}

// Options control the search.
type Options struct {
	Tolerance float64 // the most, as a share, that the interval should reach either way; positive
	Seed      uint64
	Progress  func(done float64) // if set, hears a rough share, from one goroutine at a time
}

// part returns the options of a search that takes the progress from one share to another.
func (o Options) part(from, to float64) Options {
	if whole := o.Progress; whole != nil {
		o.Progress = func(done float64) { whole(from + (to-from)*done) }
	}
	return o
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

// Bound estimates the step size at which the mean square of the deviations stops decaying. It
// comes down to it by the secant method, learning a proposal on the way, and then doubles its
// populations until the interval is within the tolerance or the work allowed is spent. A problem
// that may ring is searched again from other bursts.
func Bound(ctx context.Context, p Problem, o Options) (Result, error) {
	s, r, err := newSearch(p, o)
	if err != nil {
		return Result{}, err
	}
	if !p.MayRing || len(s.sources) == 0 { // without a source nothing bursts
		return s.bound(ctx, r)
	}
	const firstShare = 0.7 // of the work, since the further searches seldom go beyond their descents
	s.Options = o.part(0, firstShare)
	result, err := s.bound(ctx, r)
	if err != nil {
		return Result{}, err
	}
	beats := s.worstBeats(ctx, result.BetaMax)
	return lowerByBeats(ctx, beats, p, o.part(firstShare, 1), result)
}

// bound is the search that starts from plain runs.
func (s *search) bound(ctx context.Context, r round) (Result, error) {
	r, got, err := s.descend(ctx, r)
	if err != nil {
		return Result{}, err
	}
	if s.spiky() {
		if r, got, err = s.approach(ctx, r, got); err != nil {
			return Result{}, err
		}
	}
	r, got, err = s.lookBeneath(ctx, r, got)
	if err != nil {
		return Result{}, err
	}
	return s.refine(ctx, r.next(got, s.margin(), descentShare))
}

// Descend returns a rough bound, with no interval: the first part of Bound, on smaller populations.
func Descend(ctx context.Context, p Problem) (float64, error) {
	s, r, err := newSearch(p, Options{Tolerance: widestReach})
	if err != nil {
		return 0, err
	}
	r.particles /= 2
	r, got, err := s.descend(ctx, r)
	return math.Exp(r.at - got.distance), err
}

// Check returns the error with which Bound and Descend would refuse a problem before they start:
// that it holds symbols, or one that wraps ErrTooLong. It runs no particle, and p.Start may be 0.
// A problem that passes can still fail to converge.
func Check(p Problem) error {
	if p.Start == 0 {
		p.Start = 1 // the size of the first round depends only on beta / Start, which is 1
	}
	_, _, err := newSearch(p, Options{Tolerance: widestReach})
	return err
}
