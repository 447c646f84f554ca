package moments

// A sample of a continuous, symmetric law is its sign times its size, and the two are independent.
// The size has the law's even moments, and its odd ones are rational multiples of its mean. With
// t as in Law.Moment, and R(x) = Gamma(x + 1/2)^2 / (Gamma(x) Gamma(x + 1)), at variance 1
//
//	(E|u|)^2 = R(1/2) R(1/t)^(+-1),    E|u|^(n+2) = (n+1) (1 + n t/2)^(+-1) E|u|^n,
//
// where R(1/2) is 2/pi, and R is 1 at infinity, which is the Gaussian.

import (
	"math"
	"math/big"
	"slices"

	"eea/monomial"
)

// A sizeLaw is that of |u| - E|u|. Each of its results is right to some digits, and rounded to them.
type sizeLaw struct {
	whole    Law
	variance *big.Rat // of u
	digits   int
}

func float(x *big.Rat, bits uint) *big.Float { return new(big.Float).SetPrec(bits).SetRat(x) }

// rounded returns x to some significant digits. A decimal is shorter to read than a binary fraction.
func rounded(x *big.Float, digits int) *big.Rat {
	r, _ := new(big.Rat).SetString(x.Text('e', digits-1))
	return r
}

// bitsFor returns the precision of work whose result is to have some digits.
func bitsFor(digits int) uint {
	const guardBits = 64 // cover the rounding of a long sum or product
	return uint(math.Ceil(math.Log2(10)*float64(digits))) + guardBits
}

// gammaRatio returns R(x). By Gauss's sum, 1/R(x) is the hypergeometric F(-1/2, -1/2; x; 1), whose
// terms fall fast if x is large. So it takes that at x + bits, and comes down by the rule
// R(x) = R(x + 1) x (x + 1) / (x + 1/2)^2.
func gammaRatio(x *big.Rat, bits uint) *big.Float {
	number := func(y float64) *big.Float { return big.NewFloat(y).SetPrec(bits) }
	plus := func(y float64) *big.Float {
		sum := float(x, bits)
		return sum.Add(sum, number(y))
	}
	ratio, sum, term := number(1), number(1), number(1)
	for i := range bits {
		n := float64(i)
		ratio.Mul(ratio, plus(n)).Mul(ratio, plus(n+1))
		ratio.Quo(ratio, plus(n+0.5)).Quo(ratio, plus(n+0.5))
		term.Mul(term, number((n-0.5)*(n-0.5)))
		term.Quo(term, number(n+1)).Quo(term, plus(float64(bits)+n))
		sum.Add(sum, term)
	}
	return ratio.Quo(ratio, sum)
}

// meanSize returns E|u|.
func (l *sizeLaw) meanSize(bits uint) *big.Float {
	square := gammaRatio(big.NewRat(1, 2), bits)
	if t, heavy := l.whole.excess(); t.Sign() > 0 {
		tail := gammaRatio(t.Inv(t), bits)
		if heavy {
			square.Mul(square, tail)
		} else {
			square.Quo(square, tail)
		}
	}
	return square.Sqrt(square.Mul(square, float(l.variance, bits)))
}

// centralMoments returns those from degree 0 to n, with room for the bits that they and a recurrence
// from them lose. That is some for each degree, and more if the size is nearly constant.
func (l *sizeLaw) centralMoments(n int) []*big.Float {
	const lostEachDegree = 8
	beyondBinary := new(big.Rat).Sub(l.whole.Kurtosis, big.NewRat(1, 1))
	narrowness := max(0, beyondBinary.Denom().BitLen()-beyondBinary.Num().BitLen())
	bits := bitsFor(l.digits) + uint(n*(lostEachDegree+narrowness))

	mean := l.meanSize(bits)
	moments := []*big.Float{float(big.NewRat(1, 1), bits), new(big.Float).Set(mean)}
	for power := range n - 1 {
		growth := l.whole.growth(power)
		next := float(growth.Mul(growth, l.variance), bits)
		moments = append(moments, next.Mul(next, moments[power]))
	}
	// After pass i, moments[j] is E (|u| - mean)^i |u|^(j-i) for each j from i up.
	for i := 1; i <= n; i++ {
		for j := n; j >= i; j-- {
			moments[j].Sub(moments[j], new(big.Float).Mul(mean, moments[j-1]))
		}
	}
	return moments[:n+1]
}

func (l *sizeLaw) moment(n int) monomial.Poly {
	return monomial.Constant(rounded(l.centralMoments(n)[n], l.digits))
}

func (l *sizeLaw) recurrence(n int) (shifts, links []*big.Rat) {
	longShifts, longLinks := chebyshev(l.centralMoments(2*n + 1))
	for m := range longLinks {
		shifts = append(shifts, rounded(longShifts[m], l.digits))
		links = append(links, rounded(longLinks[m], l.digits))
	}
	return shifts, links
}

// Folded reports whether the law is that of (|u| - mean) / spread, for a u of another law at variance 1.
func (l Law) Folded() (whole Law, mean, spread float64, ok bool) {
	size, isSize := l.skewed.(*sizeLaw)
	if !isSize {
		return Law{}, 0, 0, false
	}
	variance, _ := size.variance.Float64()
	share := size.moment(2).Float() / variance
	return size.whole, math.Sqrt(1 - share), math.Sqrt(share), true
}

// A splitSource is a continuous source, as sign (mean + size).
type splitSource struct {
	sign int // a source of its own
	mean monomial.Poly
	size Source // which takes the place of the whole in the recursion
}

// digits returns the precision of the builder's irrational constants.
func (b *Builder) digits() int {
	const leastDigits = 24 // floating point, after some cancellation
	return max(b.Digits, leastDigits)
}

// signOf returns the sign of a sample of a continuous law.
func (b *Builder) signOf(s Sample) Expr {
	if _, isSplit := b.split[s.Source]; !isSplit {
		whole := b.sources[s.Source]
		variance, numeric := whole.Variance.Rat()
		if !numeric || whole.MomentName != "" {
			b.fail(noClosureError("the sign of " + whole.Name + " needs numbers for its law, and not symbols"))
			return Expr{}
		}
		law := &sizeLaw{whole.Law, variance, b.digits()}
		b.split[s.Source] = splitSource{
			sign: len(b.sources),
			mean: monomial.Constant(rounded(law.meanSize(bitsFor(law.digits)), law.digits)),
			size: Source{Name: "centred_abs_" + whole.Name, Law: Law{skewed: law}, Variance: law.moment(2)},
		}
		signs := Source{Name: "sign_" + whole.Name, Law: Law{Levels: 2}, Variance: monomial.Int(1)}
		b.sources = append(b.sources, signs)
		b.rounded = true
	}
	return Sample{b.split[s.Source].sign, s.Lag}.expr()
}

// Sign returns the sign of an expression, which is 0 at 0. It must be such as Function takes, or
// that times samples of continuous laws. The source of such a sample becomes a sign times an
// independent size, in all its uses.
func (b *Builder) Sign(e Expr) Expr {
	e = b.checked("the argument of sign", e)
	continuous, rest := b.continuousFactors(e)
	sign := b.Function("sign", func(args []*big.Rat) (*big.Rat, error) {
		return big.NewRat(int64(args[0].Sign()), 1), nil
	}, rest)
	for _, s := range continuous {
		sign = sign.Times(b.signOf(s))
	}
	return sign
}

// continuousFactors returns the samples of continuous laws that every summand holds, and what is
// left of the expression. If the summands differ in those, it returns the whole.
func (b *Builder) continuousFactors(e Expr) (factors []Sample, rest Expr) {
	isFinite := func(s Sample) bool { return b.sources[s.Source].Law.points() > 0 }
	isContinuous := func(s Sample) bool { return !isFinite(s) }
	for i, s := range e.summands {
		own := slices.DeleteFunc(slices.Clone(s.samples), isFinite)
		if i > 0 && !slices.Equal(own, factors) {
			return nil, e
		}
		factors = own
		s.samples = slices.DeleteFunc(slices.Clone(s.samples), isContinuous)
		rest.summands = append(rest.summands, s)
	}
	return factors, rest
}
