package solver

import (
	"math"
	"testing"
)

func TestParabolicFindsALopsidedMinimum(t *testing.T) {
	for start, mostValues := range map[float64]int{0.03: 5, -4: 20, 1.9: 20, 6: 25} {
		values := 0
		f := func(x float64) float64 {
			values++
			if x > 2 {
				return math.Inf(1)
			}
			return math.Exp(3*x) - 3*x
		}
		if x := Parabolic(f, start, 0.1, 0.01); math.Abs(x) > 0.025 || values > mostValues {
			t.Errorf("from %g it takes %d values to reach %g", start, values, x)
		}
	}
}
