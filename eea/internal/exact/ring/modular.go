package ring

import (
	"math"
	"math/big"
	"math/bits"
)

// PrimeBits is less than the base-2 logarithm of every prime that Primes gives.
const PrimeBits = 61

// Modular is the integers modulo a prime p. A value x is held as x 2^64 mod p, which
// is Montgomery's form: a product then needs no division. Zero is held as 0.
type Modular struct {
	p, inverse, square uint64 // p, 1/p mod 2^64, and 2^128 mod p
	prime              *big.Int
	// Spoiled is set by a division by a multiple of p, after which results mean nothing.
	Spoiled bool
}

// Primes gives the primes below 2^62, in falling order. Its zero value is ready.
type Primes struct{ passed uint64 }

// Next returns the field of the next prime.
func (s *Primes) Next() *Modular {
	for {
		s.passed += 2
		p := 1<<62 + 1 - s.passed
		if prime := new(big.Int).SetUint64(p); prime.ProbablyPrime(0) { // which is certain below 2^64
			m := &Modular{p: p, inverse: p, prime: prime}
			for range 5 { // Newton's method doubles the number of right bits
				m.inverse *= 2 - p*m.inverse
			}
			m.square = bits.Rem64(bits.Rem64(1, 0, p), 0, p)
			return m
		}
	}
}

// Prime returns p, which the caller must not change.
func (m *Modular) Prime() *big.Int { return m.prime }

// reduce returns (hi 2^64 + lo) / 2^64 mod p, for hi < p.
func (m *Modular) reduce(hi, lo uint64) uint64 {
	cancelled, _ := bits.Mul64(lo*m.inverse, m.p)
	return min(hi-cancelled, hi-cancelled+m.p)
}

// accumulate adds a b to hi 2^64 + lo, and keeps hi below p.
func accumulate(hi, lo, a, b, p uint64) (uint64, uint64) {
	high, low := bits.Mul64(a, b)
	lo, carry := bits.Add64(lo, low, 0)
	hi, _ = bits.Add64(hi, high, carry)
	return min(hi, hi-p), lo
}

// Integer returns x in the field.
func (m *Modular) Integer(x *big.Int) uint64 {
	return m.Natural(new(big.Int).Mod(x, m.prime).Uint64())
}

// Natural returns an n below p in the field.
func (m *Modular) Natural(n uint64) uint64 { return m.Mul(n, m.square) }

// Residue returns the integer in [0, p) that a stands for.
func (m *Modular) Residue(a uint64) uint64 { return m.reduce(0, a) }

// Rat returns r in the field.
func (m *Modular) Rat(r *big.Rat) uint64 {
	if r.IsInt() {
		return m.Integer(r.Num())
	}
	return m.Mul(m.Integer(r.Num()), m.Inv(m.Integer(r.Denom())))
}

// Add returns a + b.
func (m *Modular) Add(a, b uint64) uint64 { return min(a+b, a+b-m.p) }

// Neg returns -a.
func (m *Modular) Neg(a uint64) uint64 { return min(-a, m.p-a) }

// Sub returns a - b.
func (m *Modular) Sub(a, b uint64) uint64 { return m.Add(a, m.Neg(b)) }

// Mul returns a b.
func (m *Modular) Mul(a, b uint64) uint64 { return m.reduce(bits.Mul64(a, b)) }

// Inv returns a^(p-2), which is 1/a.
func (m *Modular) Inv(a uint64) uint64 {
	m.Spoiled = m.Spoiled || a == 0
	return m.Pow(a, m.p-2)
}

// One returns 1.
func (m *Modular) One() uint64 { return m.reduce(0, m.square) }

// Pow returns a^n.
func (m *Modular) Pow(a, n uint64) uint64 {
	power := m.One()
	for ; n > 0; n /= 2 {
		if n%2 == 1 {
			power = m.Mul(power, a)
		}
		a = m.Mul(a, a)
	}
	return power
}

// Size is the same for every value but 0.
func (m *Modular) Size(a uint64) int {
	if a == 0 {
		return math.MinInt
	}
	return 0
}

// Dot is that of a Ring.
func (m *Modular) Dot(table []uint64, factors []int32, values []uint64, columns []int32) uint64 {
	var hi, lo uint64
	p := m.p
	columns = columns[:len(factors)]
	for i, factor := range factors {
		hi, lo = accumulate(hi, lo, table[factor], values[columns[i]], p)
	}
	return m.reduce(hi, lo)
}

// AddScaled adds c * src to dst.
func (m *Modular) AddScaled(dst []uint64, c uint64, src []uint64) {
	for i, x := range src {
		dst[i] = m.Add(dst[i], m.Mul(c, x))
	}
}

// Convolve returns the coefficient of t^n in the product of a polynomial a and a
// series b that reaches that power.
func (m *Modular) Convolve(a, b []uint64, n int) uint64 {
	var hi, lo uint64
	p := m.p
	for i, x := range a[:min(len(a), n+1)] {
		hi, lo = accumulate(hi, lo, x, b[n-i], p)
	}
	return m.reduce(hi, lo)
}
