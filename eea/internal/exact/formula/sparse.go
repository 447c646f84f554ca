package formula

import (
	"context"
	"math/big"
	"slices"

	"eea/eea/internal/exact/ring"
	"eea/monomial"
)

// A sparse polynomial is modulo a prime, in the first few symbols.
type sparse []sparseTerm

type sparseTerm struct {
	exponents   []int
	atAnchor    uint64 // the value of the monomial
	coefficient uint64
}

// onLine returns the value at the n-th power of the anchor.
func (p sparse) onLine(m *ring.Modular, n int) (sum uint64) {
	for _, t := range p {
		sum = m.Add(sum, m.Mul(t.coefficient, m.Pow(t.atAnchor, uint64(n))))
	}
	return sum
}

// list returns a multiple of p as numbers to be lifted: the exponents of each term, and then its coefficient.
func (p sparse) list(m *ring.Modular, scale uint64) (list []uint64) {
	for _, t := range p {
		for _, exponent := range t.exponents {
			list = append(list, m.Natural(uint64(exponent)))
		}
		list = append(list, m.Mul(scale, t.coefficient))
	}
	return list
}

// fromList is the inverse of list, once that has been lifted.
func fromList(symbols []monomial.Symbol, list []*big.Rat) monomial.Poly {
	var terms []monomial.Poly
	for numbers := range slices.Chunk(list, len(symbols)+1) {
		term := monomial.Constant(numbers[len(symbols)])
		for i, s := range symbols {
			term = term.Mul(s.Poly().Pow(int(numbers[i].Num().Int64())))
		}
		terms = append(terms, term)
	}
	return monomial.Sum(terms...)
}

// vandermonde factors the matrix with x_i^j in row i and column j or, if transposed, with x_j^(i+1) there.
func vandermonde(ctx context.Context, m *ring.Modular, x []uint64, transposed bool) (*ring.LU[uint64], error) {
	columns := make([][]uint64, len(x))
	for j := range columns {
		columns[j] = make([]uint64, len(x))
	}
	for i, base := range x {
		power := m.One()
		for j := range x {
			if transposed {
				columns[i][j] = m.Mul(power, base)
			} else {
				columns[j][i] = power
			}
			power = m.Mul(power, base)
		}
	}
	return ring.Factor(ctx, m, columns)
}
