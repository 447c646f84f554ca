package model

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

// PulledWiener returns the N weights with the least MSE + pull |w|^2, and the MSE less the noise
// that they leave. Leaky LMS tends to them as its step size falls. It reports false if they are
// not unique to working precision.
func (m Model) PulledWiener(pull float64) (w []float64, left float64, unique bool) {
	path := Floats(m.PathTaps())
	p := m.crossCorrelation(path)
	r := slices.Clone(m.FilteredAutocorrelation(path, m.N))
	r[0] += pull
	w, unique = levinson(r, p)
	if !unique {
		return nil, 0, false
	}
	// R w = p - pull w, so that w'R w - 2 p'w = -p'w - pull |w|^2.
	return w, max(0, m.WantedPower()-floats.Dot(p, w)-pull*floats.Dot(w, w)), true
}
