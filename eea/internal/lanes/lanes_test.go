package lanes

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// TestKernelsEqualTheirTwins gives each the same arrays a and rows r, and compares them all afterwards.
func TestKernelsEqualTheirTwins(t *testing.T) {
	type call func(vector bool, a, r [][]float64)
	for name, kernel := range map[string]call{
		"Dot":            func(v bool, a, r [][]float64) { either(v, Dot, dot)(r[0], a[0], a[1]) },
		"SquareDistance": func(v bool, a, r [][]float64) { either(v, SquareDistance, squareDistance)(r[0], a[0], a[1]) },
		"AddScaled":      func(v bool, a, r [][]float64) { either(v, AddScaled, addScaled)(a[0], a[1], r[0]) },
		"Mix":            func(v bool, a, r [][]float64) { either(v, Mix, mix)(a[0], a[1], a[2], 0.3, -2) },
		"Track":          func(v bool, a, r [][]float64) { either(v, Track, track)(a[0], a[1], 0.9, 0.2, 0.01) },
		"DivideBySize":   func(v bool, a, r [][]float64) { either(v, DivideBySize, divideBySize)(a[0], a[1], a[2], 0.5) },
		"CountBeyond": func(v bool, a, r [][]float64) {
			a[0][0] = math.NaN()
			either(v, CountBeyond, countBeyond)(r[0], a[0], 0.5)
			a[0][0] = 0
		},
		"Normalise": func(v bool, a, r [][]float64) {
			floats.AddConst(3, a[1])
			either(v, Normalise, normalise)(r[0], a[0], a[1], a[2], a[3], r[1], r[2])
		},
		"Descend": func(v bool, a, r [][]float64) { either(v, Descend, descend)(a[0], a[1], a[2], a[3], r[0], r[1], 0.9) },
		"Turn":    func(v bool, a, r [][]float64) { either(v, Turn, turn)(a[0], a[1], a[2], a[3], a[4], r[0], r[1]) },
	} {
		for _, lanes := range []int{1, 3, Width, 3 * Width, 4 * Width} {
			for rows := 1; rows < 40; rows++ {
				var after [2][]float64
				for i := range after {
					source := rand.New(rand.NewPCG(1, 2))
					after[i] = make([]float64, (5*rows+3)*lanes)
					for j := range after[i] {
						after[i][j] = 2*source.Float64() - 1
					}
					kernel(i == 0, slices.Collect(slices.Chunk(after[i][3*lanes:], rows*lanes)), slices.Collect(slices.Chunk(after[i][:3*lanes], lanes)))
				}
				if !floats.EqualApprox(after[0], after[1], 1e-13) {
					t.Fatalf("%s differs with %d rows of %d lanes", name, rows, lanes)
				}
			}
		}
	}
}

func either[F any](first bool, a, b F) F {
	if first {
		return a
	}
	return b
}

func TestFIRConvolves(t *testing.T) {
	f, out := NewFIR(Taps([]float64{1, 10, 100}, 2), 2), make([]float64, 2)
	for k := range 1000 {
		x := float64(k)
		f.Apply(out, []float64{x, -x})
		if want := x + 10*max(x-1, 0) + 100*max(x-2, 0); out[0] != want || out[1] != -want {
			t.Fatalf("output %d is %v, want %g and its negative", k, out, want)
		}
	}
}
