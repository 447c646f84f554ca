package ring

import "math/big"

// A Pair is a rational number, both rounded and modulo a prime.
type Pair struct {
	Float   *big.Float
	Residue uint64
}

// Lost reports whether rounding has left 0 in place of a number that is not 0.
func (p Pair) Lost() bool { return p.Float.Sign() == 0 && p.Residue != 0 }

// Shadowed is floating point that knows its zeros. It repeats each operation modulo a
// prime, and where that gives 0 it discards what rounding has left, which no precision
// could tell from a small number.
type Shadowed struct {
	Floats  *Floats
	Modular *Modular
}

func pair(x *big.Float, residue uint64) Pair {
	if residue == 0 {
		x.SetInt64(0)
	}
	return Pair{x, residue}
}

// Rat returns r in both arithmetics.
func (s Shadowed) Rat(r *big.Rat) Pair { return pair(s.Floats.Rat(r), s.Modular.Rat(r)) }

// Add returns a + b.
func (s Shadowed) Add(a, b Pair) Pair {
	return pair(s.Floats.Add(a.Float, b.Float), s.Modular.Add(a.Residue, b.Residue))
}

// Mul returns a b.
func (s Shadowed) Mul(a, b Pair) Pair {
	return pair(s.Floats.Mul(a.Float, b.Float), s.Modular.Mul(a.Residue, b.Residue))
}

// Neg returns -a.
func (s Shadowed) Neg(a Pair) Pair { return pair(s.Floats.Neg(a.Float), s.Modular.Neg(a.Residue)) }

// Inv returns 1/a.
func (s Shadowed) Inv(a Pair) Pair { return pair(s.Floats.Inv(a.Float), s.Modular.Inv(a.Residue)) }

// Dot is that of a Ring.
func (s Shadowed) Dot(table []Pair, factors []int32, values []Pair, columns []int32) Pair {
	var hi, lo uint64
	sum := s.Floats.sum(len(factors), func(i int) (_, _ *big.Float) {
		a, b := table[factors[i]], values[columns[i]]
		hi, lo = accumulate(hi, lo, a.Residue, b.Residue, s.Modular.p)
		return a.Float, b.Float
	})
	return pair(sum, s.Modular.reduce(hi, lo))
}
