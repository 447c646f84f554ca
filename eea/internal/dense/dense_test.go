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
		a, b := randomMatrix(random, shape[0], shape[1]), randomMatrix(random, shape[2], shape[1])
		for i := range shape[0] { // a triangle, whose zeros are skipped
			clear(a.RawRowView(i)[:min(i/2, shape[1])])
		}
		var want, square mat.Dense
		if want.Mul(a, b.T()); !mat.EqualApprox(Product(a, b.T()), &want, 1e-13) {
			t.Errorf("the product of shape %v is wrong", shape)
		}
		got := Product(a, a.T())
		AddSymmetric(got, mat.DenseCopyOf(a.T()).T(), a.T())
		square.Mul(a, a.T())
		if square.Scale(2, &square); !mat.EqualApprox(got, &square, 1e-13) {
			t.Errorf("the symmetric product of shape %v is wrong", shape)
		}
	}
}

func TestFastTileMatchesPlain(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	left, right := randomMatrix(random, 11, tileRows).RawMatrix().Data, randomMatrix(random, 11, tileColumns).RawMatrix().Data
	var got, want tile
	fastTile(&got, left, right)
	if plainTile(&want, left, right); !floats.EqualApprox(got[:], want[:], 1e-14) {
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
