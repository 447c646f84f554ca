package random

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"eea/eea/model"
	"eea/moments"
	"eea/monomial"
)

func TestGeneratorIsXoshiro(t *testing.T) {
	g := Generator{state: state{1, 2, 3, 4}}
	for _, want := range []uint64{41943041, 58720359, 3588806011781223, 3591011842654386} {
		if got := g.Uint64(); got != want {
			t.Fatalf("got %d, want %d", got, want)
		}
	}
}

func TestSamplersHaveTheMomentsOfTheirLaws(t *testing.T) {
	checkMoments(t, func() *Generator { return New(1, 0) })
}

func TestPlayedTapesHaveTheMomentsOfTheirLaws(t *testing.T) {
	tape := new(Tape)
	checkMoments(t, func() *Generator {
		g := New(1, 0)
		g.Play(tape)
		return g
	})
}

// Laplace's law has P(u > x) = exp(-sqrt(2) x) / 2.
func TestAPlayedTapeReachesTheFarTail(t *testing.T) {
	z := []float64{0.3, -2, 5.01, 9.99, -13}
	u := make([]float64, len(z))
	g := New(1, 0)
	g.Play(&Tape{Samples: z})
	NewSampler(model.Laplace.Distribution())(g, u)
	for i, got := range u {
		want := math.Copysign(math.Log(math.Erfc(math.Abs(z[i])/math.Sqrt2))/math.Sqrt2, z[i])
		if math.Abs(got-want) > 1e-4 {
			t.Errorf("%g becomes %g, want %g", z[i], got, want)
		}
	}
}

// skewedLaws returns a choice among three values, and the size of a Gaussian.
func skewedLaws(t *testing.T) map[string]moments.Law {
	b, n := moments.NewBuilder(), monomial.Int
	u := b.Source(model.Gaussian.Source("u", model.Float(2)))
	b.Choice("c", []monomial.Poly{n(5), n(-1), n(0)}, []monomial.Poly{n(1), n(6), n(3)})
	w := b.State("w", moments.Number(1))
	b.Update(w, b.Sign(u(0)))
	r, err := b.Recursion(w, w)
	if err != nil {
		t.Fatal(err)
	}
	return map[string]moments.Law{"size": r.Sources[0].Law, "choice": r.Sources[1].Law}
}

func checkMoments(t *testing.T, generator func() *Generator) {
	samples := make([]float64, 200_000)
	laws := skewedLaws(t)
	for _, law := range []model.Law{
		model.Gaussian, model.Uniform, model.Laplace, model.Binary, model.PAM4,
		"kurtosis=1.0001", "kurtosis=1.3", "kurtosis=2.5", "kurtosis=2.99999", "kurtosis=4", "kurtosis=20", "kurtosis=1000",
	} {
		laws[string(law)] = law.Distribution()
	}
	for law, exact := range laws {
		NewSampler(exact)(generator(), samples)
		for n := 1; n <= 6; n++ {
			var sum float64
			for _, x := range samples {
				power := x
				for range n - 1 {
					power *= x
				}
				sum += power
			}
			want, _ := exact.Moment(n).Float64()
			square, _ := exact.Moment(2 * n).Float64()
			count := float64(len(samples))
			if got := sum / count; !(math.Abs(got-want) <= 4.5*math.Sqrt((square-want*want)/count)) {
				t.Errorf("%s: moment %d is %g, want %g", law, n, got, want)
			}
		}
	}
}

func TestZigguratLayersHaveEqualAreas(t *testing.T) {
	z := theZiggurat()
	top, base := z.width[layers-1]*(1-z.height[layers-1]), z.width[0]*z.height[1]
	if math.Abs(top/base-1) > 1e-9 {
		t.Errorf("the top layer has area %g, and the base %g", top, base)
	}
}

func TestGaussianTails(t *testing.T) {
	samples := make([]float64, 4_000_000)
	New(2, 0).Gaussian(samples)
	for _, edge := range []float64{0.1, 0.5, 1, 2, 3, 3.8, tailStart, 4.4} {
		got := float64(floats.Count(func(x float64) bool { return math.Abs(x) > edge }, samples))
		share := math.Erfc(edge / math.Sqrt2)
		if want := share * float64(len(samples)); math.Abs(got-want) > 4*math.Sqrt(want*(1-share)) {
			t.Errorf("%g samples are beyond %g, want %.0f", got, edge, want)
		}
	}
}

func TestStreamsRepeatAndAreUncorrelated(t *testing.T) {
	draw := func(seed, stream uint64) []float64 {
		out := make([]float64, 10_000)
		New(seed, stream).Gaussian(out)
		return out
	}
	if !slices.Equal(draw(1, 2), draw(1, 2)) {
		t.Error("a stream does not repeat")
	}
	for _, other := range [][]float64{draw(1, 3), draw(2, 2), draw(2, 1)} {
		if z := floats.Dot(draw(1, 2), other) / 100; math.Abs(z) > 4 {
			t.Errorf("two streams are correlated by %g standard errors", z)
		}
	}
}

func BenchmarkGaussian(b *testing.B) {
	g, out := New(1, 0), make([]float64, 64)
	for b.Loop() {
		g.Gaussian(out)
	}
}
