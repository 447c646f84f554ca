package formula

import (
	"context"
	"errors"
	"math/big"
	"slices"

	"eea/eea/internal/exact"
	"eea/eea/internal/exact/ring"
	"eea/moments"
	"eea/monomial"
)

// A Ratio is a ratio of polynomials with no common factor, not even an integer. The
// lowest coefficient of the denominator that is not 0 is positive.
type Ratio struct{ Numerator, Denominator Integers }

// Integers is the coefficients of a polynomial, from the constant up. The last is not 0.
type Integers []*big.Int

// At returns the value of the polynomial.
func (p Integers) At(x *big.Rat) *big.Rat {
	sum := new(big.Int)
	scale := big.NewInt(1)
	for _, c := range slices.Backward(p) {
		sum.Add(sum.Mul(sum, x.Num()), new(big.Int).Mul(c, scale))
		scale.Mul(scale, x.Denom())
	}
	return new(big.Rat).SetFrac(sum.Mul(sum, x.Denom()), scale)
}

// Poly returns the polynomial in beta.
func (p Integers) Poly() monomial.Poly {
	coefficients := make([]monomial.Poly, len(p))
	for i, c := range p.Rats() {
		coefficients[i] = monomial.Constant(c)
	}
	return InBeta(coefficients)
}

// Rats returns the coefficients as rationals.
func (p Integers) Rats() []*big.Rat {
	coefficients := make([]*big.Rat, len(p))
	for i, c := range p {
		coefficients[i] = new(big.Rat).SetInt(c)
	}
	return coefficients
}

// InBeta returns the polynomial with the given coefficients, from the constant up.
func InBeta(coefficients []monomial.Poly) monomial.Poly {
	terms := make([]monomial.Poly, len(coefficients))
	power := monomial.Int(1)
	for i, c := range coefficients {
		terms[i] = c.Mul(power)
		power = power.Mul(moments.Beta().Poly())
	}
	return monomial.Sum(terms...)
}

func (p Integers) modulo(m *ring.Modular) []uint64 {
	image := make([]uint64, len(p))
	for i, c := range p {
		image[i] = m.Integer(c)
	}
	return image
}

// Ratios returns some outputs of the fixed point as functions of beta. progress hears
// what share of the work is done.
func Ratios(ctx context.Context, s *exact.System, outputs []int, progress func(float64)) ([]Ratio, error) {
	e, err := newExpansion(ctx, s, []int{0}, outputs)
	if err != nil {
		return nil, err
	}
	j := &job{ctx: ctx, progress: progress}
	limits, err := j.cramer(s, moments.Beta().Poly())
	if err != nil {
		return nil, err
	}
	limits.degree += e.depth + s.Degree() // for the power of beta in an expansion, and the outputs' own
	ratios, err := j.guess(e, limits)
	if err == nil {
		err = j.verify(e, ratios, limits.degree, 1)
	}
	for i := 0; i < len(ratios) && err == nil; i++ {
		for range e.depth {
			ratios[i] = ratios[i].overVariable()
		}
	}
	return ratios, err
}

// overVariable divides a ratio by its variable.
func (r Ratio) overVariable() Ratio {
	switch {
	case len(r.Numerator) == 0:
		return r
	case r.Numerator[0].Sign() == 0:
		return Ratio{r.Numerator[1:], r.Denominator}
	}
	return Ratio{r.Numerator, slices.Insert(r.Denominator, 0, new(big.Int))}
}

// work returns the products in which some primes give n terms, and their recurrences.
func work(g generator, primes float64, n int) float64 {
	return primes * float64(n) * (g.cost() + float64(n*g.count()))
}

// guess returns the ratios that a generator's series seem to be.
func (j *job) guess(g generator, l limits) ([]Ratio, error) {
	// A ratio's coefficients are about as far below their limit as its degree is.
	bits := func(terms int) float64 { return float64(l.bits) * float64(terms) / float64(2*l.degree+settledTerms) }
	terms := 0
	image := func(m *ring.Modular) ([][]uint64, error) {
		next, err := g.start(j.ctx, m)
		if err != nil {
			return nil, err
		}
		return shortestRatios(m, g.count(), func(n int, column []uint64) error {
			return errors.Join(next(column), affordable(work(g, bits(n)/ring.PrimeBits, n)))
		})
	}
	err := eachPrime(j, image, func(_ *ring.Modular, lists [][]uint64) (bool, error) {
		terms = termsFor(lists)
		return false, nil
	})
	if err != nil {
		return nil, err
	}
	check := func(primes int) error { return affordable(work(g, float64(primes)/2, terms)) }
	lists, err := j.lift(bits(terms), check, image)
	var ratios []Ratio
	for pair := range slices.Chunk(lists, 2) {
		ratios = append(ratios, primitive(pair[1], pair[0]))
	}
	return ratios, err
}

// primitive clears the denominators of a ratio whose denominator starts with 1.
func primitive(numerator, denominator []*big.Rat) Ratio {
	scale := commonDenominator(slices.Concat(numerator, denominator))
	scaled := func(list []*big.Rat) Integers {
		p := make(Integers, len(list))
		for i, c := range list {
			p[i] = timesMultiple(c, scale)
		}
		return p
	}
	return Ratio{scaled(numerator), scaled(denominator)}
}

func commonDenominator(list []*big.Rat) *big.Int {
	multiple := big.NewInt(1)
	for _, c := range list {
		missing := new(big.Int).GCD(nil, nil, multiple, c.Denom())
		multiple.Mul(multiple, missing.Quo(c.Denom(), missing))
	}
	return multiple
}

// timesMultiple returns c times a multiple of its denominator.
func timesMultiple(c *big.Rat, multiple *big.Int) *big.Int {
	product := new(big.Int).Quo(multiple, c.Denom())
	return product.Mul(product, c.Num())
}

var errNotVerified = errors.New("the formula that was found failed its check")

// verify checks that some ratios N/D are a generator's series, given that those are ratios
// P/Q of at most some degree, modulo primes whose product has at least some bits. It checks
// D P/Q = N as far as the degree of D P - N Q, which is then 0 modulo those primes.
func (j *job) verify(g generator, ratios []Ratio, degree, bits int) error {
	terms := 0
	checked := 0
	for _, r := range ratios {
		terms = max(terms, degree+len(r.Numerator), degree+len(r.Denominator))
	}
	if err := affordable(work(g, float64(bits)/ring.PrimeBits, terms) / 2); err != nil {
		return err
	}
	return eachPrime(j, func(m *ring.Modular) (bool, error) {
		series, err := expand(j.ctx, g, m, terms)
		for i := 0; i < len(ratios) && err == nil; i++ {
			numerator := make([]uint64, terms)
			denominator := ratios[i].Denominator.modulo(m)
			copy(numerator, ratios[i].Numerator.modulo(m))
			for n, c := range numerator {
				if m.Convolve(denominator, series[i], n) != c {
					return false, nil
				}
			}
		}
		return true, err
	}, func(_ *ring.Modular, holds bool) (bool, error) {
		checked += ring.PrimeBits
		if !holds {
			return false, errNotVerified
		}
		j.progress(min(1, float64(checked)/float64(bits)))
		return checked < bits, nil
	})
}
