package moments

// A law's monic orthogonal polynomials obey
//
//	u p_m = p_(m+1) + shifts[m] p_m + links[m] p_(m-1).
//
// The shifts of a symmetric law are 0. A law of m points has links[m] = 0, and zeros after.

import (
	"fmt"
	"math"
	"math/big"

	"eea/monomial"
)

// A number is a fraction, or a float that takes the precision of its operands.
type number[T big.Rat | big.Float] interface {
	*T
	Sub(x, y *T) *T
	Mul(x, y *T) *T
	Quo(x, y *T) *T
	Sign() int
}

// chebyshev returns the shifts and the links up to degree n, from the moments up to 2n + 1.
//
// s[j] = E p_m u^(m+j) obeys the same recurrence as p_m. links[m] is the ratio of successive
// s[0], and shifts[m] the difference of successive s[1]/s[0].
func chebyshev[T big.Rat | big.Float, P number[T]](moments []*T) (shifts, links []*T) {
	zeros := func(n int) []*T {
		list := make([]*T, n)
		for i := range list {
			list[i] = new(T)
		}
		return list
	}
	shifts, links = zeros(len(moments)/2), zeros(len(moments)/2)
	older, s := zeros(len(moments)+2), moments
	lastRatio := new(T)
	for m := 0; m < len(shifts) && P(s[0]).Sign() != 0; m++ {
		ratio := P(new(T)).Quo(s[1], s[0])
		P(shifts[m]).Sub(ratio, lastRatio)
		if m > 0 {
			P(links[m]).Quo(s[0], older[0])
		}
		next := zeros(len(s) - 2)
		for j := range next {
			P(next[j]).Sub(s[j+2], P(new(T)).Mul(shifts[m], s[j+1]))
			P(next[j]).Sub(next[j], P(new(T)).Mul(links[m], older[j+2]))
		}
		older, s, lastRatio = s, next, ratio
	}
	return shifts, links
}

func exactRecurrence(n int, moment func(int) *big.Rat) (shifts, links []*big.Rat) {
	moments := make([]*big.Rat, 2*n+2)
	for power := range moments {
		moments[power] = moment(power)
	}
	return chebyshev(moments)
}

// Recurrence returns the links of the law at variance 1, up to degree n. It must hold no symbols.
func (l Law) Recurrence(n int) []*big.Rat {
	_, links, variance := l.scaledRecurrence(n)
	for _, link := range links {
		link.Quo(link, variance)
	}
	return links
}

// scaledRecurrence returns the shifts and the links at some variance at which they are rational.
func (l Law) scaledRecurrence(n int) (shifts, links []*big.Rat, variance *big.Rat) {
	if l.skewed == nil {
		shifts, links = exactRecurrence(n, l.Moment)
		return shifts, links, big.NewRat(1, 1)
	}
	shifts, links = l.skewed.recurrence(n)
	variance, _ = l.skewed.moment(2).Rat()
	return shifts, links, variance
}

// Jacobi returns the first shifts of the law at variance 1, and the roots of as many links. There are
// n of each, or as many as the law has values. It must hold no symbols.
func (l Law) Jacobi(n int) (diagonal, beside []float64) {
	if l.IsFinite() {
		n = min(n, l.points())
	}
	shifts, links, variance := l.scaledRecurrence(n - 1)
	spread := math.Sqrt(monomial.Constant(variance).Float())
	for m := range n {
		diagonal = append(diagonal, monomial.Constant(shifts[m]).Float()/spread)
		beside = append(beside, math.Sqrt(monomial.Constant(links[m]).Float())/spread)
	}
	return diagonal, beside
}

// Recurrence returns the shifts and the links of a source's polynomials, up to degree n. It
// fails for a law of more than two values that holds symbols, where they are not polynomials.
func (s Source) Recurrence(n int) (shifts, links []monomial.Poly, err error) {
	shifts, links = make([]monomial.Poly, n+1), make([]monomial.Poly, n+1)
	finite, isFinite := s.Law.skewed.(*finiteLaw)
	switch {
	case s.Law.skewed == nil:
		for m, link := range s.Law.Recurrence(n) {
			links[m] = monomial.Constant(link).Mul(s.Variance)
		}
	case !isFinite || !finite.isSymbolic():
		exactShifts, exactLinks := s.Law.skewed.recurrence(n)
		for m := range links {
			shifts[m], links[m] = monomial.Constant(exactShifts[m]), monomial.Constant(exactLinks[m])
		}
	case n == 0:
	case len(finite.values) == 2: // p_2 vanishes at both values, so their sum is that of the shifts
		shifts[1], links[1] = finite.centred(0).Add(finite.centred(1)), s.Variance
	default:
		return nil, nil, fmt.Errorf("%s has more than two values, so its law can hold no symbols here", s.Name)
	}
	return shifts, links, nil
}
