package ring

import (
	"math"
	"math/big"
)

// Floats is floating point with a given number of bits.
type Floats struct {
	bits    uint
	product big.Float
	sums    [2]big.Float // used in turn, since adding in place allocates
}

// NewFloats returns the field of a precision.
func NewFloats(bits int) *Floats {
	f := &Floats{bits: uint(bits)}
	f.product.SetPrec(f.bits)
	f.sums[0].SetPrec(f.bits)
	f.sums[1].SetPrec(f.bits)
	return f
}

// New returns a zero of the field's precision.
func (f *Floats) New() *big.Float { return new(big.Float).SetPrec(f.bits) }

// Rat returns r, rounded.
func (f *Floats) Rat(r *big.Rat) *big.Float { return f.New().SetRat(r) }

// Add returns a + b.
func (f *Floats) Add(a, b *big.Float) *big.Float { return f.New().Add(a, b) }

// Mul returns a b.
func (f *Floats) Mul(a, b *big.Float) *big.Float { return f.New().Mul(a, b) }

// Neg returns -a.
func (f *Floats) Neg(a *big.Float) *big.Float { return f.New().Neg(a) }

// Inv returns 1/a.
func (f *Floats) Inv(a *big.Float) *big.Float { return f.New().Quo(big.NewFloat(1), a) }

// Size returns the Exponent of a.
func (f *Floats) Size(a *big.Float) int { return Exponent(a) }

// Exponent returns the least n with |a| < 2^n, or math.MinInt for 0.
func Exponent(a *big.Float) int {
	if a.Sign() == 0 {
		return math.MinInt
	}
	return a.MantExp(nil)
}

// Dot is that of a Ring.
func (f *Floats) Dot(table []*big.Float, factors []int32, values []*big.Float, columns []int32) *big.Float {
	return f.sum(len(factors), func(i int) (a, b *big.Float) { return table[factors[i]], values[columns[i]] })
}

// sum returns the sum of n products.
func (f *Floats) sum(n int, pair func(i int) (a, b *big.Float)) *big.Float {
	sum := f.sums[0].SetInt64(0)
	spare := &f.sums[1]
	for i := range n {
		if a, b := pair(i); b.Sign() != 0 {
			spare.Add(sum, f.product.Mul(a, b))
			sum, spare = spare, sum
		}
	}
	return f.New().Set(sum)
}

// AddScaled adds c * src to dst.
func (f *Floats) AddScaled(dst []*big.Float, c *big.Float, src []*big.Float) {
	for i, x := range src {
		if x.Sign() != 0 {
			dst[i] = f.Add(dst[i], f.product.Mul(c, x))
		}
	}
}
