package particles

import (
	"context"
	"errors"
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/floats"

	"eea/solver"
)

// A path makes a loop that rings, and then there are several kinds of burst, each worse than any near it. A
// population keeps to the kind that it has learnt, and plain runs lead to the kind that grows most at large step
// sizes. The first to grow is often another: a tone within the band of the path, or an input that beats at about
// the loop's own frequency, which is pi / (2 D + 1) for a delay of D.

// A beat is an input of the form amplitude cos(rate k) exp(j carrier k), or its real part.
type beat struct{ carrier, rate, amplitude float64 }

// shape returns the beat at a time, as if its amplitude were 1.
func (b beat) shape(k int) complex128 {
	return cmplx.Rect(math.Cos(b.rate*float64(k)), b.carrier*float64(k))
}

// lowerByBeats searches again from each beat, and returns the lowest result.
func lowerByBeats(ctx context.Context, beats []beat, p Problem, o Options, lowest Result) (Result, error) {
	var err error
	for i, b := range beats {
		share := 1 / float64(len(beats))
		lowest, err = lowerBy(ctx, b, p, o.part(share*float64(i), share*float64(i+1)), lowest)
		if err != nil {
			return Result{}, err
		}
	}
	return lowest, ctx.Err()
}

// lowerBy descends from one beat, and refines its bound only if that seems below the known one.
func lowerBy(ctx context.Context, b beat, p Problem, o Options, known Result) (Result, error) {
	// In log beta. Much further up, the steepest kind of burst would take over, and not the first to grow.
	const above, gap = 0.05, 0.1
	s, r, err := newSearch(p, o)
	if err != nil {
		return Result{}, err
	}
	for _, source := range s.sources {
		source.proposal = source.newProposal(source.alphabet, [][]float64{source.runOf(b)})
	}
	r.at, r.gap = math.Log(known.BetaMax)+above, gap
	r, got, err := s.descend(ctx, r)
	switch {
	case errors.Is(err, solver.ErrNotConverged): // nothing grows as this beat does
		return known, nil
	case err != nil:
		return Result{}, err
	case r.at-got.distance >= math.Log(known.Interval[0]):
		return known, nil
	}
	found, err := s.refine(ctx, r.next(got, s.margin(), descentShare))
	if err != nil || found.BetaMax < known.BetaMax {
		return found, err
	}
	return known, nil
}

// runOf returns the run in which each sample follows the part of its context that is like a beat.
func (s *source) runOf(b beat) []float64 {
	var run []float64
	for lag := 1; lag <= s.uLags; lag++ {
		w := b.shape(lag)
		run = append(run, []float64{real(w), -imag(w)}[:len(s.u)]...) // Re(w u)
	}
	strength := 1.0
	if a := s.alphabet; max(-a.letters[0], a.letters[len(a.letters)-1]) < 2 {
		strength = 2.5 // such a law cannot grow louder, and needs a harder pull to keep to a pattern
	}
	floats.Scale(strength/floats.Dot(run, run), run)
	return run
}
