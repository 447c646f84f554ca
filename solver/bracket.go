package solver

import "math"

// A point is the growth, log rho, at some log beta.
type point struct{ at, growth float64 }

// slopeTo returns the slope of the line through two points.
func (p point) slopeTo(q point) float64 { return (q.growth - p.growth) / (q.at - p.at) }

// A bracket holds what is known of the root of the growth, in log beta.
type bracket struct {
	stable          float64 // the highest stable point, or -Inf
	unstable, older point   // the two lowest unstable points, or at +Inf
	last            point
	misses          int     // stable points in a row
	leastFall       float64 // from the first unstable point, in log beta
}

func newBracket() bracket {
	const leastFall = 0.05 // a rough secant needs its points this far apart
	unknown := point{at: math.Inf(1)}
	return bracket{stable: math.Inf(-1), unstable: unknown, older: unknown, leastFall: leastFall}
}

// newBracketNear is for fine eigenvalues, from a point that seems to be some distance above the root. It
// keeps above that, since one eigenvalue among the slow modes can cost more than all the others.
func newBracketNear(distance float64) bracket {
	const leastFall = 1e-3
	b := newBracket()
	b.leastFall = min(b.leastFall, max(distance/2, leastFall))
	return b
}

func (b *bracket) width() float64 { return b.unstable.at - b.stable }

// add takes a point inside the bracket.
func (b *bracket) add(p point) {
	b.last = p
	if p.growth < 0 {
		b.stable = p.at
		b.misses++
		return
	}
	b.older, b.unstable = b.unstable, p
	b.misses = 0
}

// next returns the point to try, and the slope there if it comes of a secant, or else 0.
func (b *bracket) next() (at, slope float64) {
	// These limits on a fall in log beta trade the number of points against the risk of
	// landing among the slow modes.
	const mostFirstFall, mostFall = 3, 1
	top := b.unstable
	switch {
	case math.IsInf(top.at, 1):
		// Nothing is unstable yet, so beta rises by 2, then by 4, and so on.
		return b.stable + math.Ln2*float64(b.misses), 0
	case b.misses == 0 && !finite(b.older.growth+b.older.at):
		// There is no secant yet. log rho rises no faster than about 3 log beta, so this
		// seldom overshoots.
		at = top.at - min(max(top.growth/3, b.leastFall), mostFirstFall)
	case b.misses == 0:
		slope = top.slopeTo(b.older)
		at = top.at - mostFall
		if slope > 0 {
			at = max(at, top.at-top.growth/slope)
		}
	default:
		// A stable point may lie on a slow mode, and then the chord falls short of the root.
		// So each further miss stretches the chord's share fourfold, as far as a bisection.
		slope = b.last.slopeTo(top)
		share := -b.last.growth / (top.growth - b.last.growth)
		stretched := min(0.5, share*math.Pow(4, float64(b.misses-1)))
		at = b.stable + b.width()*max(share, stretched)
	}
	if !(b.stable < at && at <= top.at) {
		return max((b.stable+top.at)/2, top.at-mostFall), 0
	}
	return at, max(slope, 0)
}
