package formula

import (
	"math/big"

	"eea/eea/internal/exact"
	"eea/moments"
	"eea/monomial"
)

// limits bound the integer polynomials P and Q in y[i] = P/Q, where y = A y + u and u has
// entries of 0 and 1: their degree, and the bits in the sum of the sizes of their coefficients.
type limits struct{ degree, bits int }

// cramer returns the limits for A at a step size, which is a number or the symbol beta.
//
// Multiply each row of [I - A, u] by its denominators. By Cramer's rule P and Q are minors
// of that, so their degree is at most the sum of the rows' degrees, and the sum of the
// sizes of their coefficients is at most the product of the same sums for the rows.
func (j *job) cramer(s *exact.System, beta monomial.Poly) (l limits, _ error) {
	pool := monomial.NewPool()
	product := big.NewInt(2) // which is the row of the constant
	eliminator := moments.NewExactEliminator(s.Closure, pool, beta)
	for state := 1; state < s.States(); state++ {
		if err := j.ctx.Err(); err != nil {
			return l, err
		}
		coefficients := []*big.Rat{big.NewRat(2, 1)} // of I and of u
		degree := 0
		for _, e := range eliminator.Next([]moments.Entry[monomial.Handle]{{Node: state, Value: monomial.One}}) {
			for _, t := range pool.Poly(e.Value).Terms() {
				coefficients = append(coefficients, t.Coefficient)
				if len(t.Powers) > 0 {
					degree = max(degree, t.Powers[0].Exponent)
				}
			}
		}
		scale := commonDenominator(coefficients)
		sum := new(big.Int)
		for _, c := range coefficients {
			size := timesMultiple(c, scale)
			sum.Add(sum, size.Abs(size))
		}
		product.Mul(product, sum)
		l.degree += degree
	}
	l.bits = product.BitLen()
	return l, nil
}
