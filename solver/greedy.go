package solver

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Minimiser returns the least beta in [0, most] that minimises a polynomial, whose coefficients run from
// the constant up. It returns 0 if that is flat or has overflowed, and +Inf if it falls without limit.
func Minimiser(c []float64, most float64) float64 {
	for len(c) > 0 && c[len(c)-1] == 0 {
		c = c[:len(c)-1]
	}
	switch {
	case len(c) < 2 || !finite(floats.Sum(c[1:])):
		return 0
	case len(c) > 3:
		return leastOf(c, most)
	case len(c) == 3 && c[2] > 0:
		return min(most, math.Max(0, -c[1]/(2*c[2])))
	case c[1] < 0 && (len(c) == 3 || finite(most)):
		return most
	}
	return 0
}

// leastOf compares the ends of the range and the turning points between them.
func leastOf(c []float64, most float64) (best float64) {
	degree := len(c) - 1
	if c[degree] < 0 && !finite(most) {
		return most
	}
	reach := 0.0 // Fujiwara's bound on the roots, and so on the turning points
	for n := 1; n < degree; n++ {
		reach = max(reach, 2*math.Pow(math.Abs(c[n]/c[degree]), 1/float64(degree-n)))
	}
	candidates := roots(derivative(c), min(most, reach))
	if finite(most) {
		candidates = append(candidates, most)
	}
	least := 0.0
	for _, beta := range candidates {
		if change := beta * horner(c[1:], beta); change < least {
			best, least = beta, change
		}
	}
	return best
}

func horner(c []float64, x float64) (value float64) {
	for _, coefficient := range slices.Backward(c) {
		value = value*x + coefficient
	}
	return value
}

func derivative(c []float64) []float64 {
	slope := make([]float64, len(c)-1)
	for n := range slope {
		slope[n] = float64(n+1) * c[n+1]
	}
	return slope
}

// roots returns the rising points in [0, most] at which a polynomial changes sign. Between two turning
// points there is at most one, which bisection finds.
func roots(c []float64, most float64) (found []float64) {
	if len(c) < 2 {
		return nil
	}
	ends := slices.Concat([]float64{0}, roots(derivative(c), most), []float64{most})
	for i := range ends[1:] {
		low, high := ends[i], ends[i+1]
		rises := horner(c, low) < 0
		if rises == (horner(c, high) < 0) {
			continue
		}
		for middle := (low + high) / 2; low < middle && middle < high; middle = (low + high) / 2 {
			if rises == (horner(c, middle) < 0) {
				low = middle
			} else {
				high = middle
			}
		}
		found = append(found, high)
	}
	return found
}
