package formula

import (
	"context"
	"slices"

	"eea/eea/internal/exact/ring"
	"eea/monomial"
)

// Cofactors divides some polynomials, none of which is 0, by their greatest common divisor.
// That is only known up to a number.
func Cofactors(ctx context.Context, polys ...monomial.Poly) ([]monomial.Poly, error) {
	f := functions{symbols: SymbolsOf(polys...)}
	if m := new(ring.Primes).Next(); newImages(m, f.symbols, polys).areCoprime() && !m.Spoiled {
		return polys, ctx.Err()
	}
	for _, p := range polys {
		f.cost += float64(len(p.Terms()) * len(f.symbols))
	}
	f.modulo = func(m *ring.Modular) sampler { return newImages(m, f.symbols, polys).quotients }
	j := &job{ctx: ctx, progress: func(float64) {}}
	return j.interpolate(f)
}

// images are some polynomials modulo a prime.
type images struct {
	m            *ring.Modular
	symbols      []monomial.Symbol
	polys        []monomial.Poly
	coefficients [][]uint64
}

func newImages(m *ring.Modular, symbols []monomial.Symbol, polys []monomial.Poly) images {
	coefficients := make([][]uint64, len(polys))
	for i, p := range polys {
		for _, t := range p.Terms() {
			coefficients[i] = append(coefficients[i], m.Rat(t.Coefficient))
		}
	}
	return images{m, symbols, polys, coefficients}
}

// terms returns the value of each term of a polynomial at a point.
func (im images) terms(poly int, point []uint64) []uint64 {
	power := powersAt(im.m, im.symbols, point)
	values := slices.Clone(im.coefficients[poly])
	for k, t := range im.polys[poly].Terms() {
		for _, w := range t.Powers {
			values[k] = im.m.Mul(values[k], power(w))
		}
	}
	return values
}

// quotients samples each polynomial after the first, divided by that.
func (im images) quotients(point []uint64) ([]uint64, error) {
	values := make([]uint64, len(im.polys))
	for i := range values {
		for _, term := range im.terms(i, point) {
			values[i] = im.m.Add(values[i], term)
		}
	}
	scaled := make([]uint64, len(values)-1)
	im.m.AddScaled(scaled, im.m.Inv(values[0]), values[1:])
	return scaled, nil
}

// areCoprime is a quick test. A common factor holds some symbol, and is still one when that
// symbol is scaled and the others are set at random.
func (im images) areCoprime() bool {
	point := newDice(im.m).roll(len(im.symbols))
	terms := make([][]uint64, len(im.polys))
	for i := range terms {
		terms[i] = im.terms(i, point)
	}
	for _, s := range im.symbols {
		var divisor []uint64
		for i := 0; i < len(im.polys) && len(divisor) != 1; i++ {
			var along []uint64
			for k, t := range im.polys[i].Terms() {
				n := Exponent(t, s)
				along = append(along, make([]uint64, max(0, n+1-len(along)))...)
				along[n] = im.m.Add(along[n], terms[i][k])
			}
			divisor = greatestDivisor(im.m, divisor, trimmed(along))
		}
		if len(divisor) != 1 {
			return false
		}
	}
	return true
}

// greatestDivisor is Euclid's algorithm on two polynomials in one symbol, which it overwrites.
func greatestDivisor(m *ring.Modular, p, q []uint64) []uint64 {
	for ; len(q) > 0; p, q = q, p {
		scale := m.Neg(m.Inv(q[len(q)-1]))
		for len(p) >= len(q) {
			m.AddScaled(p[len(p)-len(q):], m.Mul(scale, p[len(p)-1]), q)
			p = trimmed(p)
		}
	}
	return p
}

// Exponent returns that of a symbol in a term.
func Exponent(t monomial.Term, s monomial.Symbol) int {
	for _, w := range t.Powers {
		if w.Symbol == s {
			return w.Exponent
		}
	}
	return 0
}
