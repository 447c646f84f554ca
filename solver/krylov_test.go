package solver

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func randomVector(n int, seed uint64) []float64 {
	random := rand.New(rand.NewPCG(seed, 1))
	v := make([]float64, n)
	for i := range v {
		v[i] = random.NormFloat64()
	}
	return v
}

func diagonalMap(values []float64) Map {
	return func(dst, x []float64) { floats.MulTo(dst, values, x) }
}

func TestOrthonormalise(t *testing.T) {
	// The lengths take the short path, one job, and several jobs.
	for _, n := range []int{7, 3000, 2*jobLength + 5} {
		var basis [][]float64
		for j := range 6 {
			// The vectors are nearly parallel, so that one pass would not do.
			v := randomVector(n, 0)
			floats.AddScaled(v, 1e-9, randomVector(n, uint64(j+1)))
			basis = append(basis, slices.Clone(v))
			length := norm(v)
			for i, coordinate := range orthonormalise(basis) {
				floats.AddScaled(v, -coordinate, basis[i])
			}
			if !(norm(v) < 1e-14*length) {
				t.Errorf("n = %d: coordinates %d leave a share %g", n, j, norm(v)/length)
			}
			products := dots(basis, basis[j])
			products[j]--
			if !(norm(products) < 1e-14) {
				t.Errorf("n = %d: the products of vector %d are out by %g", n, j, products)
			}
		}
	}
}

func TestOrthonormaliseReportsAVectorInTheSpan(t *testing.T) {
	coordinates := orthonormalise([][]float64{{0.6, 0.8}, {0.8, -0.6}, {1, 2}})
	if !floats.EqualApprox(coordinates, []float64{2.2, -0.4, 0}, 1e-15) || coordinates[2] != 0 {
		t.Errorf("the coordinates are %g", coordinates)
	}
}

func TestFixedPoint(t *testing.T) {
	values := floats.Span(make([]float64, 200), -0.5, 0.7)
	values[0] = 0.999
	// The shorter basis must restart. At the extreme scales, the squares of b are out of range.
	for _, length := range []int{20, 200} {
		for _, scale := range []float64{0, 1e-200, 1, 1e200} {
			b := randomVector(len(values), 1)
			floats.Scale(scale, b)
			x, err := FixedPoint(t.Context(), diagonalMap(values), b, length)
			if err != nil {
				t.Fatal(err)
			}
			for i, value := range values {
				residual := value*x[i] + b[i] - x[i]
				if !(math.Abs(residual) <= 1e-11*scale) {
					t.Fatalf("length %d, scale %g: residual %d is %g", length, scale, i, residual)
				}
			}
		}
	}
}

func TestFixedPointFails(t *testing.T) {
	for _, values := range [][]float64{{1, 1}, {math.NaN(), 0}, {math.Inf(1), 0}} {
		_, err := FixedPoint(t.Context(), diagonalMap(values), []float64{1, 0}, 2)
		if !errors.Is(err, ErrNotConverged) {
			t.Errorf("the eigenvalues %g give %v", values, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := FixedPoint(ctx, diagonalMap([]float64{0.5}), []float64{1}, 1)
	if !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled context gives %v", err)
	}
}

func TestDavidsonFindsTheTopAndNotTheLargestInSize(t *testing.T) {
	problem := Davidson{
		Apply: diagonalMap(floats.Span(make([]float64, 100), -5, 2)),
		Precondition: func(residual []float64, _, _ float64) []float64 {
			return slices.Clone(residual)
		},
		Length: 9, // short enough to restart
	}
	top, err := problem.Largest(t.Context(), randomVector(100, 1))
	if err != nil || !(math.Abs(top-2) < 1e-12) {
		t.Errorf("the top is %g, with error %v", top, err)
	}
	_, err = problem.Largest(t.Context(), make([]float64, 100))
	if !errors.Is(err, ErrNotConverged) {
		t.Errorf("a start of zero gives %v", err)
	}
}

func TestProjectedRadiusStopsWhenTheSpanDoes(t *testing.T) {
	// The eigenvalues are 3 + 4i, 3 - 4i, and otherwise 0.
	products := 0
	turn := func(dst, x []float64) {
		products++
		clear(dst)
		dst[0], dst[1] = 3*x[0]-4*x[1], 4*x[0]+3*x[1]
	}
	radius := ProjectedRadius(turn, randomVector(50, 1), 30)
	if !(math.Abs(radius-5) < 1e-13) || products != 3 {
		t.Errorf("the radius is %g, after %d products", radius, products)
	}
	radius = ProjectedRadius(diagonalMap([]float64{1e200, 1}), []float64{1, 1}, 2)
	if !math.IsInf(radius, 1) {
		t.Errorf("an overflow gives %g", radius)
	}
}
