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
			got := floats.LogSumExp(terms)
			want := math.Log(fraction) + float64(exponent)*math.Ln2
			if !(math.Abs(got-want) < 1e-5) {
				t.Errorf("%v: log E u^%d = %v, want %v", law, n, got, want)
			}
		}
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
				want := draws * tb.probability(pull, letter)
				if !(math.Abs(count-want) <= 1) {
					t.Fatalf("%v, pull %d: letter %d came %v times, want %v",
						law, pull, letter, count, want)
				}
			}
		}
	}
}

// u(k) = 0.6 u(k-1) + noise of variance 4 is the Gaussian tilted by 0.15 u(k-1) u + 0.375 u^2.
func TestNewtonFindsAnAutoregression(t *testing.T) {
	a := alphabetOf(t, kurtosis(30), 0)
	g := random.New(2, 0)
	truth := tilt{memory: []float64{0.15, 0}, shape: []float64{0.375}}.tabulate(a)
	observations := make([]observation, 500*excerptLength)
	context := []float64{0, 0}
	for k := range observations {
		letter := truth.draw(pullIndex(0.15*context[0]), g.Float64())
		observations[k] = observation{letter: letter, context: context}
		context = []float64{a.letters[letter], context[0]}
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
	r := round{gap: gapsPerMargin * distance, near: nearPopulations, far: farPopulations}
	g := random.New(3, 0)
	logRhos := make([]float64, r.near+r.far)
	covered := 0
	for range trials {
		g.Gaussian(logRhos)
		floats.Scale(0.002, logRhos)
		floats.AddConst(slope*distance, logRhos)
		floats.AddConst(slope*r.gap, logRhos[r.near:])
		got := r.read(logRhos)
		if math.Abs(got.distance-distance) <= got.scatter {
			covered++
		}
	}
	share := float64(covered) / trials
	if math.Abs(share-0.95) > 0.015 {
		t.Errorf("the interval covers %v of the crossings", share)
	}
}

// The totals of these populations are log-normal with a mean of exactly 1, so that log rho is 0.
// Adding back the bias that their own variance implies must find that.
func TestBiasIsThatOfALogNormalWeight(t *testing.T) {
	const populations, steps, spread, slope = 100_000, 100, 1.5, 2.0
	r := round{gap: 0.1, near: populations, far: populations, schedule: schedule{measure: steps}}
	logRhos := make([]float64, 2*populations)
	random.New(4, 0).Gaussian(logRhos)
	for i, z := range logRhos {
		logRhos[i] = (spread*z - spread*spread/2) / steps
	}
	floats.AddConst(slope*r.gap, logRhos[r.near:])
	got := r.read(logRhos)
	if left := got.distance + got.bias; !(math.Abs(left) < 0.02*got.bias) {
		t.Errorf("the crossing is %v too high, and the bias is %v", -got.distance, got.bias)
	}
}

func alphabetOf(t *testing.T, law moments.Law, degree int) *alphabet {
	t.Helper()
	a, err := newAlphabet(law, degree)
	if err != nil {
		t.Fatal(err)
	}
	return a
}
