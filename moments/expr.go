package moments

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strconv"

	"eea/monomial"
)

// An Expr is a polynomial in the step size, samples and variables, from which a
// Builder makes definitions. It is immutable, and its zero value is 0.
type Expr struct {
	summands []summand
	distinct int   // the first summands, this many, are not alike
	err      error // why it has no value; it completes a sentence about the expression
}

// A summand is a coefficient times a power of beta and some factors, each list of which is sorted.
type summand struct {
	coefficient monomial.Poly
	beta        int
	samples     []Sample
	tables      []int // of the builder
	vars        []Var
}

// These keep an expression to some hundreds of megabytes, far beyond any that can be closed.
const (
	mostWeight = 1 << 22
	mostDegree = 1 << 8
)

var (
	errNotFinite = errors.New("holds a number that is not finite")
	errTooLong   = fmt.Errorf("has terms that are %w", ErrTooLarge)
	errTooHigh   = fmt.Errorf("multiplies more than %d factors, which are %w", mostDegree, ErrTooLarge)
)

func (s summand) expr() Expr { return Expr{summands: []summand{s}, distinct: 1} }

// Exact returns a constant, which may hold symbols.
func Exact(c monomial.Poly) Expr {
	if c.IsZero() {
		return Expr{}
	}
	return summand{coefficient: c}.expr()
}

// Number returns the constant that x prints as, so that 0.1 is exactly 1/10.
func Number(x float64) Expr {
	c, ok := new(big.Rat).SetString(strconv.FormatFloat(x, 'g', -1, 64))
	if !ok {
		return Expr{err: errNotFinite}
	}
	return Exact(monomial.Constant(c))
}

// Step returns the step size beta.
func Step() Expr { return summand{coefficient: monomial.Int(1), beta: 1}.expr() }

func (v Var) expr() Expr { return summand{coefficient: monomial.Int(1), vars: []Var{v}}.expr() }

func (s Sample) expr() Expr {
	return summand{coefficient: monomial.Int(1), samples: []Sample{s}}.expr()
}

func (s Sample) compare(t Sample) int {
	return cmp.Or(cmp.Compare(s.Source, t.Source), cmp.Compare(s.Lag, t.Lag))
}

// Constant returns the value of an expression that holds only numbers and symbols, and whether e is one.
func (e Expr) Constant() (monomial.Poly, bool) {
	e = e.collected()
	switch {
	case e.err != nil || len(e.summands) > 1:
		return monomial.Poly{}, false
	case len(e.summands) == 0:
		return monomial.Poly{}, true
	case e.summands[0].degree() > 0:
		return monomial.Poly{}, false
	}
	return e.summands[0].coefficient, true
}

// Sum returns the sum of its arguments.
func Sum(exprs ...Expr) Expr {
	var sum Expr
	for _, e := range exprs {
		if len(sum.summands) == 0 {
			sum.distinct = e.distinct
		}
		sum.summands = append(sum.summands, e.summands...)
		sum.err = cmp.Or(sum.err, e.err)
		// Collecting only once the length has doubled keeps a long run of sums cheap.
		if len(sum.summands) > 2*sum.distinct+64 {
			sum = sum.collected()
		}
		if sum.err != nil {
			return Expr{err: sum.err}
		}
	}
	return sum
}

// Plus returns e + f.
func (e Expr) Plus(f Expr) Expr { return Sum(e, f) }

// Minus returns e - f.
func (e Expr) Minus(f Expr) Expr { return Sum(e, f.Times(Exact(monomial.Int(-1)))) }

// Times returns the product of e and its arguments.
func (e Expr) Times(factors ...Expr) Expr {
	for _, f := range factors {
		e = e.collected().times(f.collected())
	}
	return e
}

// times multiplies two collected expressions.
func (e Expr) times(f Expr) Expr {
	if err := cmp.Or(e.err, f.err); err != nil {
		return Expr{err: err}
	}
	eTerms, eWeight := e.size()
	fTerms, fWeight := f.size()
	if eTerms*fWeight+fTerms*eWeight > mostWeight {
		return Expr{err: errTooLong}
	}
	product := Expr{summands: make([]summand, 0, len(e.summands)*len(f.summands))}
	for _, s := range e.summands {
		for _, t := range f.summands {
			if s.degree()+t.degree() > mostDegree {
				return Expr{err: errTooHigh}
			}
			product.summands = append(product.summands, s.times(t))
		}
	}
	if len(e.summands) == 1 || len(f.summands) == 1 { // one factor makes no two summands alike
		product.distinct = len(product.summands)
	}
	return product.collected()
}

func (s summand) times(t summand) summand {
	return summand{
		coefficient: s.coefficient.Mul(t.coefficient),
		beta:        s.beta + t.beta,
		samples:     merged(s.samples, t.samples, Sample.compare),
		tables:      merged(s.tables, t.tables, cmp.Compare),
		vars:        merged(s.vars, t.vars, cmp.Compare),
	}
}

// merged returns the elements of two sorted lists, in order. It may return either list.
func merged[T Sample | Var | int](a, b []T, compare func(T, T) int) []T {
	switch {
	case len(a) == 0:
		return b
	case len(b) == 0:
		return a
	}
	both := slices.Concat(a, b)
	slices.SortFunc(both, compare)
	return both
}

func (s summand) degree() int { return s.beta + len(s.samples) + len(s.tables) + len(s.vars) }

// size returns the number of terms with every coefficient multiplied out, and their weight: about
// the words that they take, and the work of reducing their fractions, which is quadratic in those.
func (e Expr) size() (terms, weight int64) {
	for _, s := range e.summands {
		for _, t := range s.coefficient.Terms() {
			words := int64(t.Coefficient.Num().BitLen()+t.Coefficient.Denom().BitLen()) / 64
			weight += 2 + words + words*words/64 + int64(s.degree())
			for _, power := range t.Powers {
				weight += int64(power.Exponent)
			}
			terms++
		}
	}
	return terms, weight
}

// appendShape appends a key that is the same for like summands.
func (s summand) appendShape(key []byte) []byte {
	key = binary.AppendUvarint(key, uint64(s.beta))
	key = binary.AppendUvarint(key, uint64(len(s.samples)))
	for _, sample := range s.samples {
		key = binary.AppendUvarint(key, uint64(sample.Source))
		key = binary.AppendUvarint(key, uint64(sample.Lag))
	}
	key = binary.AppendUvarint(key, uint64(len(s.tables)))
	for _, i := range s.tables {
		key = binary.AppendUvarint(key, uint64(i))
	}
	for _, v := range s.vars {
		key = binary.AppendUvarint(key, uint64(v))
	}
	return key
}

// collected returns e with like summands added, in the order in which they first occur.
func (e Expr) collected() Expr {
	if e.distinct == len(e.summands) {
		return e
	}
	var sum Expr
	var key []byte
	position := make(map[string]int, len(e.summands))
	for _, s := range e.summands {
		key = s.appendShape(key[:0])
		if i, seen := position[string(key)]; seen {
			sum.summands[i].coefficient = sum.summands[i].coefficient.Add(s.coefficient)
			continue
		}
		position[string(key)] = len(sum.summands)
		sum.summands = append(sum.summands, s)
	}
	sum.summands = slices.DeleteFunc(sum.summands, func(s summand) bool { return s.coefficient.IsZero() })
	sum.distinct = len(sum.summands)
	if _, weight := sum.size(); weight > mostWeight {
		return Expr{err: errTooLong}
	}
	return sum
}

func (e Expr) holdsVariable() bool {
	return slices.ContainsFunc(e.summands, func(s summand) bool { return len(s.vars) > 0 })
}

// variable returns the variable that a collected expression is, if it is exactly one.
func (e Expr) variable() (Var, bool) {
	if len(e.summands) != 1 {
		return One, false
	}
	s := e.summands[0]
	if !isUnit(s.coefficient) || s.degree() != 1 || len(s.vars) != 1 {
		return One, false
	}
	return s.vars[0], true
}

func isUnit(p monomial.Poly) bool {
	c, numeric := p.Rat()
	return numeric && c.Cmp(big.NewRat(1, 1)) == 0
}

// A Signal gives the value of a stationary process at time k - lag.
type Signal func(lag int) Expr

// Filter returns the signal whose value is the sum over m of taps[m] s(k-m).
func (s Signal) Filter(taps ...Expr) Signal {
	return func(lag int) Expr {
		parts := make([]Expr, len(taps))
		for m, tap := range taps {
			parts[m] = tap.Times(s(lag + m))
		}
		return Sum(parts...)
	}
}
