package solver

// The best sequence of step sizes over a horizon of K steps minimises
//
//	f = c' y(K),    y(k+1) = A(beta(k)) y(k).
//
// With z(K) = c and z(k) = A(beta(k))' z(k+1), f is z(k+1)' A(beta(k)) y(k) for every k,
// so one backward pass gives its derivative in each beta(k). The search is on log f, by
// L-BFGS projected on the bounds, with each step scaled by its own curvature. A
// sweep is the work of K steps, in either direction.
//
// A bound on the peak adds to log f a penalty on each c' y(k) that comes near the bound. Its
// derivative joins z(k) as a multiple of c, so the same pass gives the gradient of the sum.

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A Reversible is an operator that can be transposed and differentiated.
type Reversible interface {
	Operator
	// Pull replaces z with A(beta)' z, and returns the derivative of z' A(beta) y in beta.
	Pull(z, y []float64, beta float64) float64
	// Cost returns the number of multiplications in Apply.
	Cost() int
}

// A Horizon is the problem of minimising Output' y(K), which is positive, over K steps.
type Horizon struct {
	Operator        Reversible
	Initial, Output []float64
	MaxStep         float64            // 0 is no limit
	MaxPeak         float64            // the most that Output' y(k) may reach; 0 is no limit
	MaxMemory       int64              // for the search's own vectors; see HorizonBytes
	Progress        func(done float64) // may be nil
	// Admit, if set, may refuse a sequence as the result. The gain is the value of the
	// first sequence over that of this one.
	Admit func(steps []float64, gain float64) bool
}

const (
	// corrections is the number of moves that L-BFGS remembers. Each holds two sequences.
	corrections = 12
	// leastSlots is the fewest vectors y(k) that a search stores. With fewer it would take less
	// memory, and compute the rest again more often.
	leastSlots = 8
)

// HorizonBytes returns the least MaxMemory for a search.
func HorizonBytes(states, steps int) int64 {
	const (
		vectors   = leastSlots + 2     // with z and a spare
		sequences = 2*corrections + 10 // with the steps, gradients, direction and scales in hand
	)
	return 8 * (int64(states)*vectors + int64(steps)*sequences)
}

// Minimise returns a sequence that is no worse than start, and often a local minimum. Its
// effort is bounded by a count of operations, so the result does not depend on the machine's
// speed. It keeps only sequences that stay within MaxPeak, as start must, and whose value is
// proof against rounding: see trusted.
func (h Horizon) Minimise(ctx context.Context, start []float64) ([]float64, error) {
	const (
		// Measuring the curvatures costs a further sweep. It is done in each of the first
		// iterations, which move furthest, and then at intervals.
		firstIterations, rescaleInterval = 4, 10
		// A smaller relative gain may be rounding, and is no reason to leave the start.
		leastGain = 1e-9
	)
	if h.MaxStep == 0 {
		h.MaxStep = math.Inf(1)
	}
	if h.MaxPeak == 0 {
		h.MaxPeak = math.Inf(1)
	}
	s := h.newSweeper(ctx, len(start))
	best := slices.Clone(start)
	direction := make([]float64, len(start))
	search := lbfgs{scales: make([]float64, len(start))}
	at, next := newSequence(start), newSequence(start)
	s.evaluate(&at, math.Inf(1), search.scales)
	values := []float64{at.value}
	first, bestGain := at.final, 1+leastGain
	for n := 1; finite(at.value) && s.err == nil && s.sweeps < s.budget && !stalled(values); n++ {
		search.direct(direction, at, h.MaxStep)
		var scales []float64
		if n <= firstIterations || n%rescaleInterval == 0 {
			scales = search.scales
		}
		found := s.descend(&next, at, direction, scales)
		if !found {
			if len(search.moves) == 0 {
				break
			}
			search.forget() // and try the scaled gradient alone
			continue
		}
		search.learn(at, next)
		at, next = next, at
		values = append(values, at.value)
		trusted := s.trusted(at, next.steps)
		if !trusted {
			break
		}
		gain := first / at.final
		if gain > bestGain && at.peak <= h.MaxPeak && (h.Admit == nil || h.Admit(at.steps, gain)) {
			copy(best, at.steps)
			bestGain = gain
		}
	}
	return best, ctx.Err()
}

// stalled reports whether the last iterations gained too little to go on.
func stalled(values []float64) bool {
	// f must fall by 0.01% in 20 iterations. Asking less trades time for its later digits.
	const window, gain = 20, 1e-4
	n := len(values) - 1
	return n >= window && values[n-window]-values[n] < gain
}

// A sequence is some steps, with the value to minimise and the gradient of that.
type sequence struct {
	steps, gradient []float64
	value           float64 // log f, and the penalties
	final, peak     float64 // f, and the highest Output' y(k) after the first
}

func newSequence(steps []float64) sequence {
	return sequence{steps: slices.Clone(steps), gradient: make([]float64, len(steps))}
}

// descend sets next to a sequence along a direction, within the bounds, that is lower by
// Armijo's rule. It reports whether it found one.
func (s *sweeper) descend(next *sequence, from sequence, direction, scales []float64) bool {
	const (
		armijo     = 1e-4  // the customary share of the predicted fall that must come about
		shrink     = 3     // a larger factor takes fewer trials, and may end on a shorter move
		negligible = 1e-12 // a length or a fall in log f that would be lost in rounding
	)
	for length := 1.0; length > negligible && s.err == nil; length /= shrink {
		fall := 0.0 // as the gradient predicts it
		for k, beta := range from.steps {
			next.steps[k] = min(s.MaxStep, max(0, beta+length*direction[k]))
			fall += from.gradient[k] * (beta - next.steps[k])
		}
		if math.Abs(fall) < negligible {
			break
		}
		if fall > 0 {
			s.evaluate(next, from.value-armijo*fall, scales)
			if finite(next.value) {
				return true
			}
		}
	}
	return false
}

// trusted reports whether a sequence's value is real, and robust. It runs the sequence again
// with its steps rounded to single precision, and from a multiple of y(0), which changes every
// rounding error. The value must move as the gradient says, and hardly at all. It overwrites
// rounded.
func (s *sweeper) trusted(p sequence, rounded []float64) bool {
	const (
		multiple  = 0.7   // any would do but a power of 2, which rounds as 1 does
		mostNoise = 1e-10 // in log f, so that f has ten digits
		mostMove  = 1e-4  // in log f, so that steps in single precision keep four of them
	)
	expected := p.value
	for k, beta := range p.steps {
		// Only the fraction is rounded, since a step may be beyond the range of float32.
		fraction, exponent := math.Frexp(beta)
		rounded[k] = math.Ldexp(float64(float32(fraction)), exponent)
		expected += p.gradient[k] * (rounded[k] - beta)
	}
	y, next := s.z, s.slots[0]
	floats.ScaleTo(y, multiple, s.Initial)
	var again, output float64
	for k := range rounded {
		s.advance(next, y, rounded[k:k+1])
		y, next = next, y
		output = s.output(y) / multiple
		penalty, _ := PeakPenalty(output, s.MaxPeak)
		again += penalty
	}
	again += math.Log(output)
	noise, move := math.Abs(again-expected), math.Abs(again-p.value)
	return s.err == nil && noise < mostNoise && move < mostMove
}

// PeakPenalty returns what a search adds to the logarithm of its objective for a height that must
// stay within a bound, and the derivative of that in the height. It is a square in log height, from
// a little below the bound. At the bound its slope in log height is 2, which outweighs what a
// higher peak usually gains. An infinite bound has no penalty.
func PeakPenalty(height, bound float64) (penalty, slope float64) {
	const onset, weight = 0.9, 10
	if !(height > onset*bound) {
		return 0, 0
	}
	excess := math.Log(height / (onset * bound))
	return weight * excess * excess, 2 * weight * excess / height
}
