package theory

import "math"

// A sample is the excess of some growth over a level, at a step size.
type sample struct{ beta, excess float64 }

// untried returns a sample whose excess is not known, and through which no line is drawn.
func untried(beta float64) sample { return sample{beta, math.NaN()} }

// zeroWith returns the step size at which the line through two samples has no excess.
func (p sample) zeroWith(q sample) float64 {
	return p.beta - p.excess*(p.beta-q.beta)/(p.excess-q.excess)
}

// crossing returns a step size with a positive excess, within a share tolerance of one without.
// It takes above to be of the first kind, and below of the second.
//
// A tone's growth is nearly flat below the bound, where a slow mode leads, and nearly straight
// above it. So the first choice is the line through the two lowest samples above. If that falls
// short, the next is the chord across the bound, and then the middle.
func crossing(below, above sample, tolerance float64, excess func(beta float64) float64) float64 {
	const (
		mostLines  = 30 // where rounding makes the excess ragged, only the middle is sure to gain
		mostMisses = 2  // the line's and the chord's
	)
	older := untried(above.beta)
	isInside := func(beta float64) bool { return below.beta <= beta && beta <= above.beta }
	for trial, misses := 0, 0; above.beta-below.beta > tolerance*above.beta; trial++ {
		beta := above.zeroWith(older)
		if misses > 0 || !isInside(beta) {
			beta = above.zeroWith(below)
		}
		if trial >= mostLines || misses >= mostMisses || !isInside(beta) {
			beta = (below.beta + above.beta) / 2
		}
		margin := tolerance * above.beta / 2 // so that a line through the bound closes on it
		beta = min(max(beta, below.beta+margin), above.beta-margin)

		next := sample{beta, excess(beta)}
		if next.excess <= 0 {
			below = next
			misses++
		} else {
			above, older = next, above
			misses = 0
		}
	}
	return above.beta
}
