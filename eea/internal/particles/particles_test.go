package particles

import (
	"math"
	"math/big"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"eea/eea/internal/random"
	"eea/moments"
)

func kurtosis(tenths int64) moments.Law { return moments.Law{Kurtosis: big.NewRat(tenths, 10)} }

func TestAlphabetsHaveTheMomentsOfTheirLaws(t *testing.T) {
	const degree = 120
	laws := []moments.Law{{Levels: 4}}
	for _, tenths := range []int64{10, 11, 18, 29, 30, 31, 60, 200, 10000} {
		laws = append(laws, kurtosis(tenths))
	}
	for _, law := range laws {
		a := alphabetOf(t, law, degree)
		for _, n := range []int{0, 2, 4, 8, 30, degree} {
			var terms []float64
			for i, u := range a.letters {
				terms = append(terms, a.logP[i]+math.Log(math.Pow(math.Abs(u), float64(n)/4))*4)
			}
			var mantissa big.Float
			exponent := new(big.Float).SetRat(law.Moment(n)).MantExp(&mantissa)
			fraction, _ := mantissa.Float64()
			if got, want := floats.LogSumExp(terms), math.Log(fraction)+float64(exponent)*math.Ln2; !(math.Abs(got-want) < 1e-5) {
				t.Errorf("%v: log E u^%d = %v, want %v", law, n, got, want)
			}
		}
	}
}

func TestKernelEqualsItsPlainTwin(t *testing.T) {
	g, block, rowOf := random.New(1, 0), make([]row, 5), []int32{3, 0, 4, 1, 2}
	for i := range block {
		g.Gaussian(block[i][:])
	}
	var sum []product
	for range 9 {
		var got, want row
		sumProducts(&got, sum, block, rowOf)
		sumProductsPlain(&want, sum, block, rowOf)
		if !floats.EqualApprox(got[:], want[:], 1e-13) {
			t.Fatalf("%d products: got %v, want %v", len(sum), got, want)
		}
		sum = append(sum, product{g.Float64(), cell(g.IntN(5)), cell(g.IntN(5))})
	}
}

// A weight is right only if letters are drawn with the very probabilities that it divides by.
func TestTablesDrawWhatTheySay(t *testing.T) {
	const draws = 100_000
	for _, law := range []moments.Law{kurtosis(10), kurtosis(30), kurtosis(60)} {
		a := alphabetOf(t, law, 40)
		wide := widened(a, 1, 4)
		wide.memory[0] = 1
		tb := wide.tabulate(a)
		for _, pull := range []int{0, middlePull, middlePull + 9, pulls - 1} {
			counts := make([]float64, len(a.letters))
			for i := range draws {
				counts[tb.draw(pull, (float64(i)+0.5)/draws)]++
			}
			for letter, count := range counts {
				if want := draws * tb.probability(pull, letter); !(math.Abs(count-want) <= 1) {
					t.Fatalf("%v, pull %d: letter %d came %v times, want %v", law, pull, letter, count, want)
				}
			}
		}
	}
}

// u(k) = 0.6 u(k-1) + noise of variance 4 is the Gaussian tilted by 0.15 u(k-1) u + 0.375 u^2.
func TestNewtonFindsAnAutoregression(t *testing.T) {
	a, g := alphabetOf(t, kurtosis(30), 0), random.New(2, 0)
	truth := tilt{[]float64{0.15, 0}, []float64{0.375}}.tabulate(a)
	observations, context := make([]observation, 500*excerptLength), []float64{0, 0}
	for k := range observations {
		letter := truth.draw(pullIndex(0.15*context[0]), g.Float64())
		observations[k], context = observation{letter: letter, context: context}, []float64{a.letters[letter], context[0]}
	}
	l := &likelihood{tilt: widened(a, 2, 1), alphabet: a}
	for range 10 {
		l = l.improved(observations, slices.Repeat([]float64{1}, len(observations)))
	}
	if !floats.EqualApprox(slices.Concat(l.memory, l.shape), []float64{0.15, 0, 0.375}, 0.01) {
		t.Errorf("got %v", l.tilt)
	}
}

func TestScatterCoversTheCrossing(t *testing.T) {
	const trials, slope, distance = 2000, 2.3, 0.005
	r, g := round{gap: 3 * distance, near: 8, far: 4}, random.New(3, 0)
	covered, logRhos := 0, make([]float64, r.near+r.far)
	for range trials {
		g.Gaussian(logRhos)
		floats.Scale(0.002, logRhos)
		floats.AddConst(slope*distance, logRhos)
		floats.AddConst(slope*r.gap, logRhos[r.near:])
		if got := r.read(logRhos); math.Abs(got.distance-distance) <= got.scatter {
			covered++
		}
	}
	if share := float64(covered) / trials; math.Abs(share-0.95) > 0.015 {
		t.Errorf("the interval covers %v of the crossings", share)
	}
}

func alphabetOf(t *testing.T, law moments.Law, degree int) *alphabet {
	a, err := newAlphabet(law, degree)
	if err != nil {
		t.Fatal(err)
	}
	return a
}
