package solver

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

// guess returns a vector from which to seek the fixed point at beta. Once enough past fixed
// points are held, it takes the storage of the oldest.
func (s *Steady) guess(beta float64) []float64 {
	// More points give a better guess, and each holds a vector.
	remembered := 8
	if s.System.Size() > largeSize {
		remembered = 3
	}
	vectors, weights := s.extrapolation(beta)
	var y []float64
	if len(s.past) == remembered {
		y = s.past[0].y
		s.past = slices.Delete(s.past, 0, 1)
	} else {
		y = s.Space.take(s.System.Size())
	}
	if vectors == nil {
		clear(y)
	} else {
		assign(y, vectors, weights...)
	}
	y[0] = 1
	return y
}

// extrapolation returns past fixed points and the weights that extrapolate them to beta, or
// nil if none will serve. Times (1 - beta/Bound) / beta they are smooth in beta, so Lagrange's
// polynomial through a few of them is nearly right.
func (s *Steady) extrapolation(beta float64) (vectors [][]float64, weights []float64) {
	// The weights multiply the errors of the points, so the oldest are dropped until their
	// absolute sum is below this. Eight evenly spaced points give 255 for the next.
	const mostGain = 2e3

	for first := range s.past {
		points := s.past[first:]
		vectors, weights = nil, nil
		for i, p := range points {
			weight := beta / p.beta * s.amplification(beta) / s.amplification(p.beta)
			for j, q := range points {
				if j != i {
					weight *= (beta - q.beta) / (p.beta - q.beta)
				}
			}
			vectors = append(vectors, p.y)
			weights = append(weights, weight)
		}
		if floats.Norm(weights, 1) < mostGain {
			return vectors, weights
		}
	}
	return nil, nil
}
