package particles

import (
	"math"
	"math/big"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"eea/moments"
	"eea/solver"
)

// An alphabet is a finite law of variance 1 that stands in for a source's. rho depends on a
// law only through its moments, so a quadrature rule serves, and every proposal is a table.
type alphabet struct {
	letters []float64 // rising
	logP    []float64
	// even holds the even functions of each letter by which a tilt may weight it: u^2, and
	// for heavy tails also |u| and log(1 + u^2), which together can shape a spike.
	even [][]float64
	// spike, for heavy tails, is the size of sample that makes most of the highest moment.
	spike float64
}

// gaussPoints letters give every moment up to degree 127. Higher ones of a light-tailed law
// come from lone samples, which do far less harm for their rarity than bursts do.
const gaussPoints = 64

// newAlphabet returns the alphabet of a law whose moments matter up to some degree.
func newAlphabet(law moments.Law, degree int) (*alphabet, error) {
	var a alphabet
	var err error
	if law.Levels > 0 {
		a, err = gaussRule(law)
	} else if kurtosis, _ := law.Kurtosis.Float64(); kurtosis > 3+1e-6 {
		a = heavyRule(3/(kurtosis-3), float64(max(degree, 16)))
	} else if kurtosis > 3-1e-6 {
		a, err = gaussRule(moments.Law{Kurtosis: big.NewRat(3, 1)})
	} else {
		a, err = gaussRule(moments.Law{Kurtosis: big.NewRat(int64(math.Round(kurtosis*1e9)), 1e9)})
	}
	for _, u := range a.letters {
		even := []float64{u * u}
		if a.spike > 0 {
			even = append(even, math.Abs(u), math.Log1p(u*u))
		}
		a.even = append(a.even, even)
	}
	return &a, err
}

// gaussRule returns the eigenvalues of the law's Jacobi matrix, with Christoffel's weights,
// which are accurate however small. A law of few points is its own rule.
func gaussRule(law moments.Law) (alphabet, error) {
	c := []float64{0} // u phi_n = c[n+1] phi_(n+1) + c[n] phi_(n-1)
	for _, square := range law.Recurrence(gaussPoints - 1)[1:] {
		if f, _ := square.Float64(); f > 0 {
			c = append(c, math.Sqrt(f))
		}
	}
	jacobi := mat.NewSymDense(len(c), nil)
	for n := 1; n < len(c); n++ {
		jacobi.SetSym(n-1, n, c[n])
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(jacobi, false) {
		return alphabet{}, solver.ErrNotConverged
	}
	a := alphabet{letters: eigen.Values(nil)}
	for _, u := range a.letters {
		older, phi, sum := 0.0, 1.0, 1.0
		for n := 1; n < len(c); n++ {
			older, phi = phi, (u*phi-c[n-1]*older)/c[n]
			sum += phi * phi
		}
		a.logP = append(a.logP, -math.Log(sum))
	}
	floats.AddConst(-floats.LogSumExp(a.logP), a.logP)
	return a, nil
}

// heavyRule returns the trapezoidal rule in t, where u = scale log(1 + e^t)^2, for a Gaussian
// whose variance is gamma-distributed. The letters are spaced as log u near the density's
// cusp, and as sqrt u in its tail, which resolves u^n p(u) for every n up to the degree.
func heavyRule(shape, degree float64) alphabet {
	const step, smallest, negligible = 0.25, 0.003, 20
	scale := 2.56 / math.Sqrt(min(2*shape, degree))
	var a alphabet
	peak := math.Inf(-1)
	for t := math.Log(smallest/scale) / 2; ; t += step {
		soft := max(t, 0) + math.Log1p(math.Exp(-math.Abs(t)))
		u, width := scale*soft*soft, 2*scale*soft*step/(1+math.Exp(-t))
		logP := logHeavyDensity(shape, u) + math.Log(width)
		if term := logP + degree*math.Log(u); term > peak {
			peak, a.spike = term, u
		} else if term < peak-negligible {
			break
		}
		a.letters, a.logP = append(a.letters, u), append(a.logP, logP)
	}
	mirror := func(half []float64, sign, middle float64) []float64 {
		left := floats.ScaleTo(make([]float64, len(half)), sign, half)
		slices.Reverse(left)
		return slices.Concat(left, []float64{middle}, half)
	}
	rest := math.Log1p(-2 * math.Exp(floats.LogSumExp(a.logP)))
	a.letters, a.logP = mirror(a.letters, -1, 0), mirror(a.logP, 1, rest)
	return a
}

// logHeavyDensity integrates over the log of the variance, about the integrand's peak.
func logHeavyDensity(shape, u float64) float64 {
	power := shape - 0.5
	peak := (power + math.Sqrt(power*power+2*shape*u*u)) / (2 * shape)
	step := min(0.3, 0.7/math.Sqrt(shape*peak+u*u/(2*peak)))
	terms := make([]float64, 241)
	for i := range terms {
		v := peak * math.Exp(step*float64(i-len(terms)/2))
		terms[i] = power*math.Log(v) - shape*v - u*u/(2*v)
	}
	logGamma, _ := math.Lgamma(shape)
	return floats.LogSumExp(terms) + math.Log(step/math.Sqrt(2*math.Pi)) + shape*math.Log(shape) - logGamma
}

// index returns the position of a letter.
func (a *alphabet) index(u float64) int {
	i, _ := slices.BinarySearch(a.letters, u)
	return i
}
