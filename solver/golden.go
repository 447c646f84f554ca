package solver

import "math"

// GoldenSection returns a local minimum of f between x - reach and x + reach, at which f is
// no higher than at x. The function may be +Inf. The search ends when its interval is no
// wider than the tolerance, which must be well above the rounding of x.
//
// It needs no derivative, and each value of f shrinks the interval by about 0.618. Near a
// smooth minimum f is flat, so the result has at best half the digits of f.
func GoldenSection(f func(float64) float64, x, reach, tolerance float64) float64 {
	// A probe at this share of the longer side keeps the two sides in the golden ratio.
	const share = 2 - math.Phi

	low, high := x-reach, x+reach
	least := f(x) // x is always the best point so far
	for high-low > tolerance {
		near, far := &low, &high
		if x-low > high-x {
			near, far = far, near
		}
		probe := x + share*(*far-x)
		if value := f(probe); value < least {
			*near = x
			x, least = probe, value
		} else {
			*far = probe
		}
	}
	return x
}
