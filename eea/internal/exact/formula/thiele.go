package formula

import (
	"slices"

	"eea/eea/internal/exact/ring"
)

// A continuedFraction is Thiele's rational function through some values, at the places t_i:
//
//	a_0 + (t - t_0) / (a_1 + (t - t_1) / (a_2 + ...))
type continuedFraction struct{ places, terms []uint64 }

// add takes in the value at a random place, unless the fraction already has it, which it reports.
// The fraction is then the function itself, in lowest terms.
func (f *continuedFraction) add(m *ring.Modular, place, value uint64) (predicted bool) {
	above, below := value, m.One()
	for i, term := range f.terms {
		above, below = m.Mul(m.Sub(place, f.places[i]), below), m.Sub(above, m.Mul(term, below))
	}
	if below == 0 {
		return true
	}
	f.places = append(f.places, place)
	f.terms = append(f.terms, m.Mul(above, m.Inv(below)))
	return false
}

// denominator returns the value of that, times a constant.
func (f *continuedFraction) denominator(m *ring.Modular, place uint64) uint64 {
	above, below := m.One(), uint64(0)
	for i, term := range slices.Backward(f.terms) {
		above, below = m.Add(m.Mul(term, above), m.Mul(m.Sub(place, f.places[i]), below)), above
	}
	return below
}
