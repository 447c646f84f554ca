package graph

import (
	"errors"
	"fmt"
	"math"
	"math/big"

	"eea/moments"
	"eea/monomial"
)

// Name returns an operation that works by element, as a file writes it.
func (op Op) Name() string {
	names := [...]string{
		"+", "-", "*", "/", "minimum", "maximum", "sign", "abs", "round", "floor", "sqrt", "exp", "log", "tanh",
	}
	return names[op-Add]
}

// IsRational reports whether an operation that works by element takes rationals to rationals.
func (op Op) IsRational() bool { return op < Sqrt }

// Exact returns a rational operation on one or two values. A function of one ignores b.
func (op Op) Exact(a, b *big.Rat) (*big.Rat, error) {
	z := new(big.Rat)
	switch op {
	case Add:
		z.Add(a, b)
	case Subtract:
		z.Sub(a, b)
	case Multiply:
		z.Mul(a, b)
	case Divide:
		if b.Sign() == 0 {
			return nil, errors.New("this can divide by zero: add a small constant to the divisor")
		}
		z.Quo(a, b)
	case Minimum, Maximum:
		if (a.Cmp(b) < 0) == (op == Minimum) {
			return a, nil
		}
		return b, nil
	case Sign:
		z.SetInt64(int64(a.Sign()))
	case Abs:
		z.Abs(a)
	case Floor:
		z.SetInt(new(big.Int).Div(a.Num(), a.Denom()))
	case Round:
		raised := new(big.Rat).Add(a, big.NewRat(1, 2))
		nearest := new(big.Int).Div(raised.Num(), raised.Denom())
		if raised.IsInt() && nearest.Bit(0) == 1 {
			nearest.Sub(nearest, big.NewInt(1))
		}
		z.SetInt(nearest)
	}
	return z, nil
}

// Function returns an operation that is not rational, in floating point.
func (op Op) Function() func(float64) float64 {
	return [...]func(float64) float64{math.Sqrt, math.Exp, math.Log, math.Tanh}[op-Sqrt]
}

// Decimal returns the shortest decimal that reads as x, so that 0.1 is a tenth.
func Decimal(x float64) (monomial.Poly, error) {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return monomial.Poly{}, fmt.Errorf("%g is not a finite number", x)
	}
	exact, _ := moments.Number(x).Constant()
	return exact, nil
}

// foldValue does an operation on constants, which may hold symbols if it is a polynomial in those.
func foldValue(op Op, p, q monomial.Poly) (monomial.Poly, error) {
	a, isNumber := p.Rat()
	b, isSecondNumber := q.Rat()
	switch {
	case op == Add:
		return bounded(p.Add(q))
	case op == Subtract:
		return bounded(p.Add(q.Neg()))
	case op == Multiply:
		return bounded(p.Mul(q))
	case op == Divide && isSecondNumber:
		return bounded(p.Mul(monomial.Constant(new(big.Rat).Inv(b))))
	case !isNumber || !isSecondNumber:
		return p, fmt.Errorf("%s needs a number, and a symbol stands here: give that a value", op.Name())
	case !op.IsRational():
		return Decimal(op.Function()(p.Float()))
	}
	z, err := op.Exact(a, b)
	return monomial.Constant(z), err
}

// bounded refuses a constant that a loop is blowing up.
func bounded(p monomial.Poly) (monomial.Poly, error) {
	const mostTerms, mostBits = 1000, 1 << 15
	terms := p.Terms()
	isLong := len(terms) > mostTerms
	for _, t := range terms {
		isLong = isLong || t.Coefficient.Num().BitLen()+t.Coefficient.Denom().BitLen() > mostBits
	}
	if isLong {
		return p, errors.New("this exact constant has grown to some 10,000 digits: work it out in plain floats")
	}
	return p, nil
}
