// Package exact reads a closure in the monic basis, where every entry is a rational
// times powers of symbols, and steps it in any ring. Package digits beneath it gives
// results to many digits, and package formula gives them as functions of beta.
package exact

import (
	"errors"
	"math/big"
	"slices"

	"eea/moments"
	"eea/monomial"
)

// ErrOutOfReach says that a result would take more work than its stated limit.
var ErrOutOfReach = errors.New("out of reach")

// A Factor is Value * beta^Power, times the powers of any other Symbols.
type Factor struct {
	Value   *big.Rat
	Power   int
	Symbols []monomial.Power
}

// A System is the rows of a closure, followed by those of its outputs. The row of a
// state gives its next value, and any other row a present value, from nodes before it.
// The row of state 0, the constant, is empty.
type System struct {
	Closure *moments.Closure
	Factors []Factor
	starts  []int
	columns []int32
	factors []int32

	pool       *monomial.Pool
	eliminator *moments.Eliminator[monomial.Handle]
}

// NewSystem returns the system of a closure. An entry that is a sum becomes one for each of its terms.
func NewSystem(c *moments.Closure) *System {
	s := &System{
		Closure: c, pool: monomial.NewPool(), starts: make([]int, 2, c.Nodes()+8),
		columns: make([]int32, 0, c.Entries()), factors: make([]int32, 0, c.Entries()),
	}
	firsts := []int{0} // of the terms of each of the closure's factors
	for _, f := range c.Factors() {
		s.addFactors(f.Poly(monomial.Int(1)), f.Beta)
		firsts = append(firsts, len(s.Factors))
	}
	for node := 1; node < c.Nodes(); node++ {
		for column, factor := range c.Row(node) {
			s.addEntries(column, firsts[factor], firsts[factor+1])
		}
		s.starts = append(s.starts, len(s.columns))
	}
	s.eliminator = moments.NewExactEliminator(c, s.pool, moments.Beta().Poly())
	return s
}

// addFactors adds one for each term of p beta^power.
func (s *System) addFactors(p monomial.Poly, power int) {
	for _, t := range p.Terms() {
		s.Factors = append(s.Factors, Factor{t.Coefficient, power, t.Powers})
	}
}

// addEntries gives the last row an entry in one column for each of a range of factors.
func (s *System) addEntries(column, first, end int) {
	for factor := first; factor < end; factor++ {
		s.columns = append(s.columns, int32(column))
		s.factors = append(s.factors, int32(factor))
	}
}

// Symbols returns those in the factors, besides beta, in order.
func (s *System) Symbols() (symbols []monomial.Symbol) {
	for _, f := range s.Factors {
		for _, w := range f.Symbols {
			symbols = append(symbols, w.Symbol)
		}
	}
	slices.SortFunc(symbols, monomial.Symbol.Compare)
	return slices.Compact(symbols)
}

// States returns the number of states, with the constant.
func (s *System) States() int { return s.Closure.States() }

// Nodes returns the number of rows.
func (s *System) Nodes() int { return len(s.starts) - 1 }

// Entries returns the number of entries in all rows.
func (s *System) Entries() int { return len(s.columns) }

// Row returns the column and the factor of each entry of a row.
func (s *System) Row(node int) (columns, factors []int32) {
	first, end := s.starts[node], s.starts[node+1]
	return s.columns[first:end], s.factors[first:end]
}

// Degree returns the highest power of beta in a factor.
func (s *System) Degree() (degree int) {
	for _, f := range s.Factors {
		degree = max(degree, f.Power)
	}
	return degree
}

// Unrolled returns the system whose factors are the coefficients of this one's. It acts
// on power series in beta: given the nodes' coefficients of Degree()+1 successive powers,
// one vector after another, a row gives its coefficient of the last of them.
func (s *System) Unrolled() *System {
	u := &System{Closure: s.Closure, starts: s.starts, columns: slices.Clone(s.columns), factors: s.factors}
	for _, f := range s.Factors {
		u.Factors = append(u.Factors, Factor{Value: f.Value, Symbols: f.Symbols})
	}
	degree := s.Degree()
	for e, factor := range s.factors {
		u.columns[e] += int32((degree - s.Factors[factor].Power) * s.Nodes())
	}
	return u
}
