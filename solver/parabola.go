package solver

import "math"

// Parabolic returns a local minimum of a smooth f near x, to about the tolerance, where f is no higher than at x.
// It first steps out by the stride until three points hold a minimum, and then goes to the vertex of the parabola
// through them. From a good guess that takes four or five values, half of what GoldenSection does. The function may
// be +Inf at high x.
func Parabolic(f func(float64) float64, x, stride, tolerance float64) float64 {
	const mostStrides, mostVertices = 8, 20
	const narrow = 25 // tolerances, within which a vertex at the best point is no accident
	type point struct{ x, f float64 }
	at := func(x float64) point { return point{x, f(x)} }
	low, best, high := at(x-stride), at(x), at(x+stride)
	for range mostStrides {
		stride *= 2
		if low.f < best.f || !finite(best.f) {
			low, best, high = at(low.x-stride), low, best
		} else if high.f < best.f {
			low, best, high = best, high, at(high.x+stride)
		}
	}
	for range mostVertices {
		left, right := best.x-low.x, high.x-best.x
		fall, rise := (low.f-best.f)/left, (high.f-best.f)/right
		move := (fall*right - rise*left) / (2 * (fall + rise))
		isLucky := math.Abs(move) <= tolerance && max(left, right) > narrow*tolerance
		if max(left, right) > 8*min(left, right) || !finite(rise) || isLucky {
			// A parabola would mislead, so halve the longer side.
			move = math.Copysign(max(left, right)/2, right-left)
		}
		if !(math.Abs(move) > tolerance) || !(fall >= 0 && rise >= 0) {
			break
		}
		next := at(best.x + move)
		near, far := &low, &high
		if move < 0 {
			near, far = far, near
		}
		if next.f < best.f {
			*near, best = best, next
		} else {
			*far = next
		}
	}
	return best.x
}
