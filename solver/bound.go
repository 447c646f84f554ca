package solver

import (
	"context"
	"fmt"
	"math"
)

// A Search says how to look for the step size at which rho(A(beta)) = 1.
type Search struct {
	Method Method
	// From is the step size to start at, best a little unstable. If it is 0, the search
	// starts where the terms in beta are as large as the rest.
	From float64
	// CoreBound, if positive, is the bound of the core alone, below which the core can
	// precondition the last phase of the search.
	CoreBound float64
	// Positive says that A keeps a cone, as it does for exact moments of even degree.
	// Then rho is itself an eigenvalue, and the one that leads just above the bound
	// leads at it. Otherwise, or where it is cheap, the search checks that.
	Positive bool
}

const (
	// boundTolerance is the relative accuracy of a bound.
	boundTolerance = 1e-10
	// nearRoot is the distance in log beta from which polishing starts. From further off it
	// saves eigenvalues, and more often fails.
	nearRoot = 0.3

	// The relative accuracies of log rho. A rough one only has to lead near the root. A fine
	// one has to reach it, which it can because log rho falls to 0 there.
	roughGrowth = 0.03
	fineGrowth  = 1e-4
)

// Bound returns the smallest step size at which rho reaches 1.
//
// Below the bound, rho belongs to a slow mode near 1, which would lead a secant to the
// false root at 0. The mode that crosses 1 is another, and stands clear above the
// bound. So the search comes down from above, in log beta, with loose eigenvalues, and
// keeps a bracket. Once near, it polishes: it solves for the eigenvector and beta together.
//
// A loose eigenvalue can have the wrong sign, so such a bracket only leads the way. If polishing
// fails, the search forgets it, and goes on with more care.
func (w *Workspace) Bound(ctx context.Context, b Block, s Search) (float64, error) {
	const (
		// The search gives up beyond these multiples of its start. Far below, log rho is lost
		// in rounding.
		lowest, highest = 1e-7, 1e9
		closer          = 20.0  // polishing that fails is tried once more, from so many times nearer
		mostPoints      = 200   // ends a search that is getting nowhere
		leastGrowth     = 1e-15 // no log rho is asked for more closely: a few roundings of 1
		mostJump        = 1e-5  // rho is continuous, so a closed bracket with more growth has a wrong end
	)
	y := w.take(b.Size())
	defer w.give(y)
	b.Start(y)
	if s.From == 0 {
		s.From = w.naturalStep(b, y)
	}
	willPolish := s.Method == Krylov && b.Size() > denseSize && periodOf(b) == 1 // or y mixes a set of modes
	// The last eigenvector is a good start for the next, unless another mode may take the lead, and no check follows.
	startAfresh := s.Method == Krylov && (!s.Positive || b.Size() <= denseSize)

	known, reach := newBracket(), nearRoot
	at := math.Log(s.From)
	accuracy := tolerance{absolute: radiusRounding, mayGuess: willPolish}
	for range mostPoints {
		if startAfresh && !willPolish {
			b.Start(y)
		}
		accuracy.relative = fineGrowth
		if willPolish {
			accuracy.relative = roughGrowth
		}
		growth, err := w.logRadius(ctx, b, y, math.Exp(at), s.Method, accuracy)
		if err != nil {
			return 0, err
		}
		if !finite(growth) || growth < 0 { // y may have lost the mode that crosses
			b.Start(y)
		}
		known.add(point{at, growth})
		next, slope := known.next()

		atRoot := !willPolish && slope > 0 && math.Abs(growth) < slope*boundTolerance
		isClosed := !willPolish && known.width() < boundTolerance
		approaching := willPolish && slope > 0 && growth >= 0
		hasFailed := false
		switch {
		case next < math.Log(s.From*lowest):
			return 0, ErrNeverStable
		case next > math.Log(s.From*highest):
			return 0, ErrAlwaysStable
		case atRoot || isClosed && known.unstable.growth < mostJump:
			return math.Exp(next), nil
		case isClosed:
			return 0, ErrNotConverged
		case approaching && math.Abs(next-at) < reach:
			bound, ok, err := w.polishAndCheck(ctx, b, s, y, next, known)
			if ok || err != nil {
				return bound, err
			}
			hasFailed = true
		case approaching: // stop short, where the mode still stands clear
			next += reach / 2
		case willPolish:
			hasFailed = known.width() < reach/closer
		}
		if hasFailed {
			if w.isCramped() {
				return 0, fmt.Errorf("%w, with memory for only %d vectors", ErrNotConverged, w.Most)
			}
			b.Start(y)
			reach /= closer
			willPolish = reach > 2*nearRoot/closer/closer
			distance := known.unstable.at - next
			next = known.unstable.at
			if willPolish {
				known = newBracket()
			} else {
				known = newBracketNear(distance)
			}
		}
		at = next
		accuracy.mayGuess = false // only the start is known to be well above the bound
		// This error in log rho moves the root by a tenth of its tolerance.
		accuracy.absolute = max(leastGrowth, slope*boundTolerance/10)
	}
	return 0, ErrNotConverged
}

// polishAndCheck polishes from y and the logarithm of a step size. That can converge on any
// mode's crossing, so it reports whether the result is the bound.
func (w *Workspace) polishAndCheck(
	ctx context.Context, b Block, s Search, y []float64, from float64, known bracket,
) (bound float64, ok bool, err error) {
	const (
		// The relaxation is singular at the core's own bound, so it is taken at no more than
		// this share of that. A lower share is safer, and less like the true step size.
		coreShare = 0.7
		// The ends of the bracket come of rough eigenvalues, and so may be out by a little.
		slack = 0.01
		// A root this far below the start, in log beta, may be the false one.
		farBelow = 1
		// At the bound log rho is within this of 0. The check finds it ten times as closely.
		nearZero = 1e-6
		// An eigenvalue is often far closer than its residual shows, so the check first stops at this.
		firstLook = 3e-4
		// It is satisfied if log rho is then within this of 0, which no other mode would be by chance.
		noChance = firstLook / 30
		// A mode that takes more rounds than these has others near it, and may not be the one that leads.
		clearRounds = 40
	)
	reference := math.Exp(from)
	if s.CoreBound > 0 {
		reference = min(reference, coreShare*s.CoreBound)
	}
	bound, rounds, err := w.polish(ctx, newRelaxation(b, reference), y, math.Exp(from))
	if rounds == 0 {
		return 0, false, err
	}
	at := math.Log(bound)
	plausible := max(known.stable-slack, from-farBelow) < at && at < known.unstable.at+slack
	if !plausible {
		return 0, false, nil
	}
	if s.Positive && len(y) > smallSize && rounds <= clearRounds {
		return bound, true, nil
	}
	b.Start(y)
	growth, err := w.arnoldi(ctx, b, y, bound, tolerance{relative: roughGrowth, absolute: firstLook})
	if err != nil || math.Abs(growth) < noChance {
		return bound, true, err
	}
	growth, err = w.arnoldi(ctx, b, y, bound, tolerance{relative: roughGrowth, absolute: nearZero / 10})
	return bound, math.Abs(growth) < nearZero, err
}

// naturalStep returns the step size at which A(beta) y differs from A(0) y by half of y.
func (w *Workspace) naturalStep(a Operator, y []float64) float64 {
	still, moved := w.take(len(y)), w.take(len(y))
	defer w.give(still, moved)
	a.Apply(still, y, 0)
	// It bisects the power of 10, over nearly all of floating point. The result is only a
	// start, so a tenth of a decade is close enough.
	low, high := -300.0, 300.0
	for high-low > 0.1 {
		middle := (low + high) / 2
		a.Apply(moved, y, math.Pow(10, middle))
		assign(moved, [][]float64{moved, still}, 1, -1)
		if norm(moved) < norm(y)/2 {
			low = middle
		} else {
			high = middle
		}
	}
	return math.Pow(10, low)
}
