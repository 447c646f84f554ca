// Package factored writes polynomials and their ratios as a paper would: with common factors
// pulled out, and what is left collected in powers of beta.
package factored

import (
	"cmp"
	"math/big"
	"slices"

	"eea/moments"
	"eea/monomial"
)

// A Sum is an expression. The empty one is 0.
type Sum []Product

// A Product is a number that is not 0, times the factors Above, over those Below.
type Product struct {
	Coefficient  *big.Rat
	Above, Below []Factor
}

// A Factor is a positive power of a Sum or, if that is nil, of a Symbol.
type Factor struct {
	Symbol   monomial.Symbol
	Sum      Sum
	Exponent int
}

// Expanded returns a polynomial as the sum of its terms.
func Expanded(p monomial.Poly) (sum Sum) {
	for _, t := range p.Terms() {
		sum = append(sum, Product{Coefficient: t.Coefficient, Above: symbolFactors(t.Powers)})
	}
	return sum
}

func symbolFactors(powers []monomial.Power) (factors []Factor) {
	for _, w := range powers {
		factors = append(factors, Factor{Symbol: w.Symbol, Exponent: w.Exponent})
	}
	return sorted(factors)
}

// product returns the sum as one product. It must not be 0.
func (s Sum) product() Product {
	if len(s) == 1 {
		return s[0]
	}
	if s[0].Coefficient.Sign() < 0 {
		return Product{Coefficient: big.NewRat(-1, 1), Above: []Factor{{Sum: s.negated(), Exponent: 1}}}
	}
	return Product{Coefficient: big.NewRat(1, 1), Above: []Factor{{Sum: s, Exponent: 1}}}
}

// sum returns the product as a sum, without brackets that would hold all of it.
func (p Product) sum() Sum {
	switch {
	case len(p.Below) > 0 || !isLoneSum(p.Above):
	case isOne(p.Coefficient):
		return p.Above[0].Sum
	case isOne(new(big.Rat).Neg(p.Coefficient)):
		return p.Above[0].Sum.negated()
	}
	return Sum{p}
}

func isLoneSum(factors []Factor) bool {
	return len(factors) == 1 && factors[0].Sum != nil && factors[0].Exponent == 1
}

func (s Sum) negated() Sum {
	s = slices.Clone(s)
	for i, p := range s {
		s[i].Coefficient = new(big.Rat).Neg(p.Coefficient)
	}
	return s
}

// Ratio returns the two parts of a sum that is one quotient, and reports whether it is.
func (s Sum) Ratio() (above, below Sum, isRatio bool) {
	if len(s) != 1 || len(s[0].Below) == 0 {
		return nil, nil, false
	}
	above, below = s[0].parts()
	return above, below, true
}

// parts returns the top and the bottom of a quotient. They share a coefficient that is shorter as a
// fraction, unless a short decimal spares a pair of brackets.
func (p Product) parts() (above, below Sum) {
	const shortDecimal = 8
	top, bottom := p.Coefficient, big.NewRat(1, 1)
	longest := len(top.RatString())
	if isLoneSum(p.Below) {
		longest = max(longest, shortDecimal)
	}
	if _, ends := top.FloatPrec(); !ends || len(monomial.FormatRat(top)) > longest {
		top, bottom = new(big.Rat).SetInt(top.Num()), new(big.Rat).SetInt(top.Denom())
	}
	return Product{Coefficient: top, Above: p.Above}.sum(), Product{Coefficient: bottom, Above: p.Below}.sum()
}

func isOne(c *big.Rat) bool { return c.Cmp(big.NewRat(1, 1)) == 0 }

// Over returns s / t, for a t that is not 0. It cancels nothing.
func (s Sum) Over(t Sum) Sum {
	if len(s) == 0 {
		return nil
	}
	p, q := s.product(), t.product()
	coefficient := new(big.Rat).Quo(p.Coefficient, q.Coefficient)
	return Product{coefficient, slices.Concat(p.Above, q.Below), slices.Concat(p.Below, q.Above)}.sum()
}

// TimesPower returns the sum times any whole power of a symbol that is not among its factors.
func (s Sum) TimesPower(symbol monomial.Symbol, exponent int) Sum {
	if len(s) == 0 || exponent == 0 {
		return s
	}
	p := s.product()
	if exponent > 0 {
		p.Above = sorted(slices.Concat(p.Above, []Factor{{Symbol: symbol, Exponent: exponent}}))
	} else {
		p.Below = sorted(slices.Concat(p.Below, []Factor{{Symbol: symbol, Exponent: -exponent}}))
	}
	return Sum{p}
}

// sorted puts beta first, the other symbols next by name, and last the sums from the shortest.
func sorted(factors []Factor) []Factor {
	rank := func(f Factor) int {
		switch {
		case f.Sum != nil:
			return len(f.Sum.String())
		case f.Symbol == moments.Beta():
			return -1
		}
		return 0
	}
	slices.SortStableFunc(factors, func(f, g Factor) int {
		return cmp.Or(rank(f)-rank(g), f.Symbol.Compare(g.Symbol), cmp.Compare(f.Sum.String(), g.Sum.String()))
	})
	return factors
}

// Terms returns each number and each symbol that the sum holds, as a polynomial.
func (s Sum) Terms() (terms []monomial.Poly) {
	for _, p := range s {
		terms = append(terms, monomial.Constant(p.Coefficient))
		for _, f := range slices.Concat(p.Above, p.Below) {
			if f.Sum == nil {
				terms = append(terms, f.Symbol.Poly())
			}
			terms = append(terms, f.Sum.Terms()...)
		}
	}
	return terms
}
