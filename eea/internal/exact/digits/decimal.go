// Package digits computes steady states, curves, bounds and decay rates to many digits.
// It computes each number at two precisions, and raises both until they agree.
package digits

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"eea/eea/internal/exact/ring"
)

// A Decimal is a number in JSON's syntax, rounded to the significant digits that were
// asked for, with its trailing zeros. It is empty where there is no number.
type Decimal string

// A Count is a number of significant digits.
type Count int

// guardDigits are confirmed beyond those that are shown, so that rounding goes the right way.
const guardDigits = 12

// bits returns the precision to which two results must agree.
func (n Count) bits() int { return int(float64(n+guardDigits)*math.Log2(10)) + 4 }

// Format rounds x, with halves away from zero. A nil x gives the empty Decimal.
func (n Count) Format(x *big.Float) Decimal {
	switch {
	case x == nil:
		return ""
	case x.Sign() == 0:
		return "0"
	}
	// Conversion takes time in the square of the exponent, so bring that near 0 first.
	f := ring.NewFloats(n.bits() + 64)
	shift := int(float64(ring.Exponent(x)) * math.Log10(2))
	scaled := f.Mul(f.New().Abs(x), powerOfTen(f, -shift))
	mantissa, tail, _ := strings.Cut(scaled.Text('e', int(n)+guardDigits-1), "e")
	exponent, _ := strconv.Atoi(tail)
	mantissa = mantissa[:1] + mantissa[2:]
	rounded, _ := new(big.Int).SetString(mantissa[:n], 10)
	if mantissa[n] >= '5' {
		rounded.Add(rounded, big.NewInt(1))
	}
	text := rounded.String()
	text = layOut(text[:n], exponent+shift+len(text)-int(n))
	if x.Sign() < 0 {
		text = "-" + text
	}
	return Decimal(text)
}

func powerOfTen(f *ring.Floats, n int) *big.Float {
	if n < 0 {
		return f.Inv(powerOfTen(f, -n))
	}
	power := ring.Int(f, 1)
	for base := ring.Int(f, 10); n > 0; n /= 2 {
		if n%2 == 1 {
			power = f.Mul(power, base)
		}
		base = f.Mul(base, base)
	}
	return power
}

// layOut places the point in some digits, the first of which counts 10^exponent.
func layOut(digits string, exponent int) string {
	switch {
	case exponent < -4 || exponent >= len(digits):
		return fmt.Sprintf("%se%+03d", layOut(digits, 0), exponent)
	case exponent < 0:
		return "0." + strings.Repeat("0", -exponent-1) + digits
	}
	return strings.TrimSuffix(digits[:exponent+1]+"."+digits[exponent+1:], ".")
}
