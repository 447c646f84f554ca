package model

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Optimum returns w*, with at least N taps: the plant, or else the Wiener solution.
func (m Model) Optimum() ([]Number, error) {
	if m.HasPlant() {
		return m.PlantTaps(), nil
	}
	w, _, err := m.Wiener()
	return w, err
}

// Wiener returns the N fixed weights with the least MSE, and that MSE.
func (m Model) Wiener() (w []Number, mse float64, err error) {
	path := Floats(m.PathTaps())
	p := m.crossCorrelation(path)
	if m.IsRational() {
		w = m.exactWiener()
	} else if solution, ok := levinson(m.FilteredAutocorrelation(path, m.N), p); ok {
		w = Numbers(solution...)
	} else {
		return nil, 0, errors.New("the input is too near singular for the Wiener solution to be unique: " +
			"use fewer taps, or add `SensorVar`")
	}
	return w, m.NoisePower() + max(0, m.WantedPower()-floats.Dot(p, Floats(w))), nil
}

// crossCorrelation returns the mean of the wanted signal times x(k-i) filtered by the path, for i below N.
func (m Model) crossCorrelation(path []float64) []float64 {
	n := m.N + len(path) - 1
	var c []float64 // with x(k-t) itself
	if len(m.Desired) > 0 {
		c = correlate(Floats(m.Desired), m.Response(len(m.Desired)))
		c = slices.Concat(c[len(m.Desired)-1:], make([]float64, n))
		floats.Scale(m.InputVar.float, c)
	} else {
		taps := m.WantedTaps()
		r, reach := m.Autocorrelation(n+len(taps)), len(taps)-1
		both := make([]float64, n+reach)
		for i := range both {
			both[i] = r[max(i-reach, reach-i)]
		}
		c = Convolve(both, taps)[reach:]
	}
	return correlate(c[:n], path)[len(path)-1:][:m.N]
}

// levinson solves R w = p for the symmetric Toeplitz matrix whose first row is r. It
// reports false if R is singular to working precision.
func levinson(r, p []float64) ([]float64, bool) {
	n := len(p)
	backward := slices.Clone(r) // r[n-1], ..., r[0]
	slices.Reverse(backward)
	w, a, mirrored := make([]float64, n), make([]float64, n), make([]float64, n)
	a[0], mirrored[n-1] = 1, 1 // the prediction-error filter, and the same reversed at the end of its array
	residual := r[0]
	for k := range n {
		lags, b := backward[n-1-k:], mirrored[n-1-k:]
		if k > 0 {
			reflection := -floats.Dot(a[:k+1], lags) / residual
			floats.AddScaled(a[1:k+1], reflection, b[1:])
			for i, value := range a[:k+1] {
				b[k-i] = value
			}
			residual *= (1 - reflection) * (1 + reflection)
		}
		if !(residual > 1e-12*r[0]) {
			return nil, false
		}
		floats.AddScaled(w[:k+1], (p[k]-floats.Dot(w[:k+1], lags))/residual, b)
	}
	return w, true
}

// Misadjustment returns the excess MSE over the floor from which that is measured. It is NaN
// for a floor of 0, or for one so small that it is only what rounding leaves of 0.
func Misadjustment(excess, floor float64) float64 {
	if floor < smallestPower/2 || floor < 1e-24*math.Abs(excess) {
		return math.NaN()
	}
	return excess / floor
}
