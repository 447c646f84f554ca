package solver

import (
	"math"
	"testing"
)

func TestGoldenSection(t *testing.T) {
	const tolerance = 1e-6
	walled := func(x float64) float64 {
		if x > 0.1 {
			return math.Inf(1)
		}
		return -x
	}
	for _, c := range []struct {
		name string
		f    func(float64) float64
		want float64
	}{
		{"above the start", func(x float64) float64 { return (x - 0.3) * (x - 0.3) }, 0.3},
		{"below the start", func(x float64) float64 { return math.Abs(x + 0.7) }, -0.7},
		{"out of reach", func(x float64) float64 { return x }, -1},
		{"beside +Inf", walled, 0.1},
		{"flat", func(float64) float64 { return 1 }, 0},
	} {
		if got := GoldenSection(c.f, 0, 1, tolerance); !(math.Abs(got-c.want) <= tolerance) {
			t.Errorf("%s: the minimum is at %g, and should be at %g", c.name, got, c.want)
		}
	}
}
