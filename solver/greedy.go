package solver

import "math"

// Minimiser returns the beta in [0, most] that minimises a polynomial of degree at most
// 2, whose coefficients run from the constant up. It returns 0 if that is flat or has
// overflowed, and +Inf if it falls without limit.
func Minimiser(c []float64, most float64) float64 {
	var slope, curvature float64
	if len(c) > 1 {
		slope = c[1]
	}
	if len(c) > 2 {
		curvature = c[2]
	}
	switch {
	case !finite(slope + curvature):
		return 0
	case curvature > 0:
		return min(most, math.Max(0, -slope/(2*curvature)))
	case slope < 0 && (curvature < 0 || finite(most)):
		return most
	}
	return 0
}
