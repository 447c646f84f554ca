package solver

import "testing"

func TestKahanAddKeepsIncrementsBelowRounding(t *testing.T) {
	// Plain addition would leave the sum at 1.
	sum, carry := 1.0, 0.0
	for range 1 << 20 {
		sum, carry = KahanAdd(sum, carry, 0x1p-60)
	}
	if want := 1 + 0x1p-40; sum != want {
		t.Errorf("the sum is %x, and should be %x", sum, want)
	}
}
