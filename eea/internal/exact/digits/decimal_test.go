package digits

import (
	"math/big"
	"testing"
)

func TestFormat(t *testing.T) {
	for _, c := range []struct {
		value string
		n     Count
		want  Decimal
	}{
		{"0", 5, "0"}, {"1", 1, "1"}, {"1", 3, "1.00"},
		{"-0.125", 2, "-0.13"}, {"0.15", 1, "0.2"}, {"0.1499999999", 1, "0.1"},
		{"9.996", 3, "10.0"}, {"999.6", 3, "1.00e+03"}, {"123.4", 3, "123"}, {"95", 1, "1e+02"},
		{"0.00012345", 4, "0.0001235"}, {"0.000012344", 4, "1.234e-05"}, {"7.77777e-3000000", 3, "7.78e-3000000"},
	} {
		x, _, _ := big.ParseFloat(c.value, 10, 200, big.ToNearestEven)
		if got := c.n.Format(x); got != c.want {
			t.Errorf("%s to %d digits is %s, not %s", c.value, c.n, got, c.want)
		}
	}
}

func TestConfirmRaisesThePrecision(t *testing.T) {
	large := new(big.Float).SetMantExp(big.NewFloat(1), 120)
	got, err := Count(20).confirm(func(bits int) ([]*big.Float, error) {
		x := new(big.Float).SetPrec(uint(bits)).SetRat(big.NewRat(1, 3))
		return []*big.Float{x.Sub(x.Add(x, large), large)}, nil
	})
	if err != nil || got[0] != "0.33333333333333333333" {
		t.Errorf("got %v, %v", got, err)
	}
	restless := func(bits int) ([]*big.Float, error) { return []*big.Float{big.NewFloat(float64(bits))}, nil }
	_, err = Count(20).confirm(restless)
	if err != errUnconfirmed {
		t.Errorf("results that never agree give %v", err)
	}
}
