package dense

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func randomMatrix(random *rand.Rand, rows, columns int) *mat.Dense {
	a := mat.NewDense(rows, columns, nil)
	a.Apply(func(int, int, float64) float64 { return random.NormFloat64() }, a)
	return a
}

func TestProductsMatchGonum(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, shape := range [][3]int{{1, 1, 1}, {6, 3, 8}, {7, 1, 9}, {101, 37, 53}} {
		a := randomMatrix(random, shape[0], shape[1])
		b := randomMatrix(random, shape[2], shape[1])
		for i := range shape[0] { // a triangle, whose zeros are skipped
			clear(a.RawRowView(i)[:min(i/2, shape[1])])
		}
		var want, square mat.Dense
		want.Mul(a, b.T())
		if !mat.EqualApprox(Product(a, b.T()), &want, 1e-13) {
			t.Errorf("the product of shape %v is wrong", shape)
		}
		got := Product(a, a.T())
		AddSymmetric(got, mat.DenseCopyOf(a.T()).T(), a.T())
		square.Mul(a, a.T())
		square.Scale(2, &square)
		if !mat.EqualApprox(got, &square, 1e-13) {
			t.Errorf("the symmetric product of shape %v is wrong", shape)
		}
	}
}

func TestFastTileMatchesPlain(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	left := randomMatrix(random, 11, tileRows).RawMatrix().Data
	right := randomMatrix(random, 11, tileColumns).RawMatrix().Data
	var got, want tile
	fastTile(&got, left, right)
	plainTile(&want, left, right)
	if !floats.EqualApprox(got[:], want[:], 1e-14) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func BenchmarkProduct(b *testing.B) {
	a := randomMatrix(rand.New(rand.NewPCG(3, 3)), 1024, 1024)
	for b.Loop() {
		Product(a, a)
	}
}

func TestEigenRefusesWhatIsNotFinite(t *testing.T) {
	if _, _, err := Eigen(3, func(int, int) float64 { return math.NaN() }, true); err == nil {
		t.Error("got no error")
	}
}
