package sequence

import (
	"math"
	"slices"
)

// A shape is a sequence in a few numbers: a smooth curve through the knots, times a ripple,
//
//	1 + depth cos(2 pi k / period).
//
// In a burst, successive regressors are nearly parallel and have a large energy E, so the deviation along them
// is multiplied by the product of 1 - beta(k) E. If the steps vary, some of those factors are near zero whatever
// E is. So with coloured input a ripple can allow a higher mean step, which the slow modes need.
type shape struct {
	values []float64 // at the knots
	period int       // 0 for no ripple
	depth  float64   // from 0 to 1
}

// steps returns the whole sequence, with none above the highest.
func (s shape) steps(n knots, highest float64) []float64 {
	steps := n.between(s.values)
	for phase := range s.period {
		factor := 1 + s.depth*math.Cos(2*math.Pi*float64(phase)/float64(s.period))
		for k := phase; k < len(steps); k += s.period {
			steps[k] *= factor
		}
	}
	for k, beta := range steps {
		steps[k] = min(beta, highest)
	}
	return steps
}

func flat(beta float64, knots int) shape { return shape{values: slices.Repeat([]float64{beta}, knots)} }

// with returns the shape with each of its values changed.
func (s shape) with(change func(beta float64) float64) shape {
	s.values = slices.Clone(s.values)
	for i, beta := range s.values {
		s.values[i] = change(beta)
	}
	return s
}

func (s shape) scaled(factor float64) shape {
	return s.with(func(beta float64) float64 { return factor * beta })
}

// damped returns the shape at a level of damping. A positive level adds a constant to 1 / beta, which shortens the
// long steps, that make the bursts, and spares the short ones. A negative level lengthens them all. The longest
// changes by 3% at the first level, and by more at each than at the one before.
func (s shape) damped(level int) shape {
	size := math.Abs(float64(level))
	ratio := math.Exp(0.025*size + 0.0075*size*size)
	if level <= 0 {
		return s.scaled(ratio)
	}
	added := (ratio - 1) / slices.Max(s.values)
	return s.with(func(beta float64) float64 { return beta / (1 + added*beta) })
}
