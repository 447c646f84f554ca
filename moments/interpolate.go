package moments

// A function of samples of finite laws is a sum of coefficients times products of one polynomial in each
// sample. Those are orthogonal on the sample's values, taken as equally likely, and are summed by
// Clenshaw's rule. Powers would need as many temporaries, and would cancel badly on many values.

import (
	"fmt"
	"math/big"
	"slices"

	"eea/monomial"
)

// An alphabet writes each value of a source as unit * letter - mean. Equally spaced levels have a unit
// that may be irrational, and no mean. Any other law has the unit 1.
type alphabet struct {
	letters      []*big.Rat
	inUnits      []monomial.Poly // each value over the unit
	unit, square *big.Rat        // the square is exact

	shifts, links []monomial.Poly // of the polynomials in the sample
	// projections[n][i] is the share of the value at letter i in the coefficient of degree n, in the letter.
	projections [][]*big.Rat
}

// alphabet returns that of a finite source. Its error completes a sentence about a function.
func (b *Builder) alphabet(index int) (*alphabet, error) {
	if a, known := b.alphabets[index]; known {
		return a, nil
	}
	source := b.sources[index]
	a := &alphabet{unit: big.NewRat(1, 1), square: big.NewRat(1, 1)}
	var mean monomial.Poly
	var numeric bool
	if finite, isChoice := source.Law.skewed.(*finiteLaw); isChoice {
		a.letters, numeric = rats(finite.values)
		mean = finite.mean
	} else {
		numeric = a.setLevels(source, b.digits())
	}
	if !numeric {
		return nil, noClosureError(fmt.Sprintf("needs numbers for the values of %s, and not symbols", source.Name))
	}
	const mostBits = 1 << 15 // of the fractions of the polynomials, which grow as the square of the degree
	for _, letter := range a.letters {
		if len(a.letters)*len(a.letters)*max(letter.Num().BitLen(), letter.Denom().BitLen()) > mostBits {
			return nil, fmt.Errorf("depends on %s, whose %d values are %w", source.Name, len(a.letters), ErrTooLarge)
		}
		a.inUnits = append(a.inUnits, monomial.Constant(letter).Add(mean.Neg()))
	}
	a.setPolynomials(mean)
	b.alphabets[index] = a
	return a, nil
}

// setLevels sets the letters and the unit of equally spaced levels, and reports whether they are numbers.
func (a *alphabet) setLevels(source Source, digits int) bool {
	variance, numeric := source.Variance.Rat()
	if !numeric || source.MomentName != "" {
		return false
	}
	levels := int64(source.Law.points())
	square := new(big.Rat).Mul(variance, big.NewRat(3, levels*levels-1))
	scale := new(big.Rat).SetFrac(new(big.Int).Sqrt(square.Num()), new(big.Int).Sqrt(square.Denom()))
	if new(big.Rat).Mul(scale, scale).Cmp(square) != 0 {
		a.square = square
		a.unit = rounded(new(big.Float).Sqrt(float(square, bitsFor(digits))), digits)
		scale.SetInt64(1)
	}
	for level := 1 - levels; level < levels; level += 2 {
		a.letters = append(a.letters, new(big.Rat).Mul(scale, big.NewRat(level, 1)))
	}
	return true
}

func (a *alphabet) setPolynomials(mean monomial.Poly) {
	even := &finiteLaw{chances: slices.Repeat([]monomial.Poly{monomial.Int(1)}, len(a.letters))}
	for _, letter := range a.letters {
		even.values = append(even.values, monomial.Constant(letter))
	}
	shifts, links := even.recurrence(len(a.letters) - 1)

	older := slices.Repeat([]*big.Rat{new(big.Rat)}, len(a.letters))
	p := slices.Repeat([]*big.Rat{big.NewRat(1, 1)}, len(a.letters)) // at each letter
	norm := big.NewRat(int64(len(a.letters)), 1)                     // the sum of their squares
	for n := range a.letters {
		if n > 0 {
			norm.Mul(norm, links[n])
		}
		var projection, next []*big.Rat
		for i, letter := range a.letters {
			projection = append(projection, new(big.Rat).Quo(p[i], norm))
			value := new(big.Rat).Sub(letter, shifts[n])
			value.Mul(value, p[i])
			next = append(next, value.Sub(value, new(big.Rat).Mul(links[n], older[i])))
		}
		older, p = p, next
		a.projections = append(a.projections, projection)
		// Where the unit is not 1 the letters are symmetric, so no shift needs it.
		a.shifts = append(a.shifts, monomial.Constant(shifts[n]).Add(mean.Neg()))
		a.links = append(a.links, monomial.Constant(new(big.Rat).Mul(links[n], a.square)))
	}
}

// interpolate finds the coefficients, by projecting along one sample after another. It works over
// the common denominator, since reducing each partial sum would be most of the cost.
func (g *grid) interpolate() {
	denominator := new(big.Rat).SetInt(g.denominator)
	sums, _ := rats(g.values)
	for i, value := range sums {
		sums[i] = new(big.Rat).Mul(value, denominator)
	}
	stride := g.size
	for _, a := range g.alphabets {
		stride /= len(a.letters)
		projected := make([]*big.Rat, g.size)
		for index := range projected {
			degree := index / stride % len(a.letters)
			sum := new(big.Rat)
			for letter, share := range a.projections[degree] {
				sum.Add(sum, new(big.Rat).Mul(share, sums[index+(letter-degree)*stride]))
			}
			projected[index] = sum
		}
		sums = projected
	}
	for index, sum := range sums {
		if sum.Sign() != 0 {
			degrees, _ := g.place(index)
			sum.Quo(sum, new(big.Rat).Mul(denominator, g.units(degrees)))
		}
		g.coefficients = append(g.coefficients, monomial.Constant(sum))
	}
}

// clenshaw returns the terms of a variable times the polynomial with some coefficients in some samples.
// With B_n the coefficient of degree n in the first sample u, which is a polynomial in the rest, that is
// b_0 of
//
//	b_n = B_n + (u - shifts[n]) b_(n+1) - links[n+1] b_(n+2).
func (l *lowering) clenshaw(samples []Sample, coefficients []monomial.Poly, of Var) []Term {
	unit := Term{Coefficient: monomial.Int(1), Sample: Sample{Source: NoSource}, Of: of}
	if len(samples) == 0 {
		return appendScaled(nil, unit.timesCycle(coefficients), monomial.Int(1))
	}
	a := l.alphabets[samples[0].Source]
	size := len(coefficients) / len(a.letters)
	var above, twoAbove Term // b_(n+1) and b_(n+2), each a multiple of a variable
	for n := len(a.letters) - 1; ; n-- {
		terms := l.clenshaw(samples[1:], coefficients[n*size:][:size], of)
		raised := above
		raised.Sample = samples[0]
		terms = appendScaled(terms, raised, monomial.Int(1))
		terms = appendScaled(terms, above, a.shifts[n].Neg())
		if n+1 < len(a.links) {
			terms = appendScaled(terms, twoAbove, a.links[n+1].Neg())
		}
		if n == 0 {
			return terms
		}
		above, twoAbove = l.asMultiple(terms), above
	}
}

// appendScaled appends a multiple of a term, unless that is 0.
func appendScaled(terms []Term, t Term, factor monomial.Poly) []Term {
	t.Coefficient = t.Coefficient.Mul(factor)
	if t.Coefficient.IsZero() {
		return terms
	}
	return append(terms, t)
}

// asMultiple returns a sum as one term without a sample.
func (l *lowering) asMultiple(terms []Term) Term {
	none := Sample{Source: NoSource}
	switch len(terms) {
	case 0:
		return Term{Sample: none}
	case 1:
		t := terms[0]
		t.Sample, t.Of = none, l.named(sampled{t.Sample, t.Of})
		return t
	}
	return Term{Coefficient: monomial.Int(1), Sample: none, Of: l.hide(terms...)}
}
