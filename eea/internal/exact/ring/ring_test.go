package ring

import (
	"errors"
	"math/big"
	"math/rand/v2"
	"testing"
)

func TestModularEqualsBigIntegers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var primes Primes
	for range 5 {
		m := primes.Next()
		p := m.Prime()
		if p.BitLen() <= PrimeBits {
			t.Fatalf("%v is too small", p)
		}
		integers := []*big.Int{big.NewInt(0), big.NewInt(1), big.NewInt(-1), new(big.Int).Sub(p, big.NewInt(2))}
		for range 300 {
			integers = append(integers, new(big.Int).Lsh(big.NewInt(int64(random.Uint64())), random.UintN(100)))
		}
		check := func(name string, got uint64, want *big.Int) {
			t.Helper()
			want.Mod(want, p)
			if m.Residue(got) != want.Uint64() || got >= m.p {
				t.Fatalf("%s gives %d, not %v", name, m.Residue(got), want)
			}
		}
		var values []uint64
		var forward, backward []int32
		sum := new(big.Int)
		for i, a := range integers {
			b := integers[len(integers)-1-i]
			x, y := m.Integer(a), m.Integer(b)
			check("Add", m.Add(x, y), new(big.Int).Add(a, b))
			check("Mul", m.Mul(x, y), new(big.Int).Mul(a, b))
			check("Neg", m.Neg(x), new(big.Int).Neg(a))
			if x != 0 {
				check("Inv", m.Inv(x), new(big.Int).ModInverse(a, p))
			}
			values = append(values, x)
			forward = append(forward, int32(i))
			backward = append(backward, int32(len(integers)-1-i))
			sum.Add(sum, new(big.Int).Mul(a, b))
		}
		check("Dot", m.Dot(values, forward, values, backward), sum)
		check("Convolve", m.Convolve(values, values, len(values)-1), sum)
		if m.Spoiled {
			t.Error("spoiled with no division by zero")
		}
		m.Rat(new(big.Rat).SetFrac(big.NewInt(1), p))
		if !m.Spoiled {
			t.Error("1/p passed unnoticed")
		}
	}
}

func solved[T any](t *testing.T, f Field[T], columns [][]int64, right ...int64) ([]T, error) {
	convert := func(xs []int64) (ys []T) {
		for _, x := range xs {
			ys = append(ys, Int(f, x))
		}
		return ys
	}
	var matrix [][]T
	for _, column := range columns {
		matrix = append(matrix, convert(column))
	}
	lu, err := Factor(t.Context(), f, matrix)
	x := convert(right)
	if err == nil {
		lu.Solve(x)
	}
	return x, err
}

func TestLUPivots(t *testing.T) {
	columns, m := [][]int64{{0, 1, 4}, {2, 0, 1}, {1, 3, 0}}, new(Primes).Next()
	residues, _ := solved(t, m, columns, 7, 10, 6)
	floats, _ := solved(t, NewFloats(200), columns, 7, 10, 6)
	for i := range int64(3) {
		miss := new(big.Float).Sub(floats[i], big.NewFloat(float64(i+1)))
		if residues[i] != Int(m, i+1) || Exponent(miss) > -190 {
			t.Errorf("x[%d] is %d and %v", i, m.Residue(residues[i]), floats[i])
		}
	}
	if _, err := solved(t, m, [][]int64{{1, 2}, {2, 4}}, 1, 1); !errors.Is(err, ErrSingular) {
		t.Errorf("a singular matrix gives %v", err)
	}
}

func TestShadowedTellsZeroFromSmall(t *testing.T) {
	s := Shadowed{NewFloats(64), new(Primes).Next()}
	sum := Int(s, -1)
	for range 10 {
		sum = s.Add(sum, s.Rat(big.NewRat(1, 10)))
	}
	if sum.Float.Sign() != 0 || sum.Lost() {
		t.Errorf("ten tenths less one is %v", sum)
	}
	tiny, _ := new(big.Rat).SetString("1e-40")
	if rest := s.Add(s.Add(Int(s, 1), s.Rat(tiny)), Int(s, -1)); !rest.Lost() {
		t.Errorf("1 + 1e-40 - 1 is %v, and not marked as lost", rest)
	}
}
