package particles

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// heavyRule returns the alphabet of a law with heavy tails: a Gaussian whose variance is itself
// gamma-distributed, with mean 1 and some shape. A Gauss rule would need a letter for every two
// degrees, and here the degree can be thousands.
//
// It is the trapezoidal rule in t, where u = scale log(1 + e^t)^2. So the letters are spaced as
// log u near the density's cusp at 0, and as sqrt u in its tail, which resolves u^n p(u) for every
// n up to the degree. TestAlphabetsHaveTheMomentsOfTheirLaws holds the constants to that.
func heavyRule(shape, degree float64) alphabet {
	const (
		step     = 0.25  // in t
		smallest = 0.003 // the first letter; all below it together have almost no variance
		// The rule stops where the terms of the highest moment are e^-20 of their peak.
		negligible = 20
		// The tail falls as exp(-rate u), with rate = sqrt(2 shape). In t, u^n p(u) then peaks with
		// a standard deviation of 1 / (2 sqrt(rate scale)), whatever n is. With rate scale = 1.6^2,
		// that is 1.25 steps, and the trapezoidal rule is exact for a bell so wide, to rounding.
		rateTimesScale = 2.56
	)
	// A nearly Gaussian law is still Gaussian where its highest moment peaks, at u = sqrt(degree),
	// and its rate there is u.
	rate := math.Sqrt(min(2*shape, degree))
	scale := rateTimesScale / rate

	var a alphabet // at first only its positive half
	peak := math.Inf(-1)
	for t := math.Log(smallest/scale) / 2; ; t += step {
		soft := max(t, 0) + math.Log1p(math.Exp(-math.Abs(t))) // log(1 + e^t), without overflow
		u := scale * soft * soft
		width := 2 * scale * soft * step / (1 + math.Exp(-t)) // step du/dt
		logP := logHeavyDensity(shape, u) + math.Log(width)
		term := logP + degree*math.Log(u)
		if term < peak-negligible {
			break
		}
		if term > peak {
			peak = term
			a.spike = u
		}
		a.letters = append(a.letters, u)
		a.logP = append(a.logP, logP)
	}
	logRest := math.Log1p(-2 * math.Exp(floats.LogSumExp(a.logP))) // which goes to the letter 0
	a.letters = mirrored(a.letters, -1, 0)
	a.logP = mirrored(a.logP, 1, logRest)
	return a
}

// mirrored returns sign times the half in reverse, then the middle, and then the half.
func mirrored(half []float64, sign, middle float64) []float64 {
	left := floats.ScaleTo(make([]float64, len(half)), sign, half)
	slices.Reverse(left)
	return slices.Concat(left, []float64{middle}, half)
}

// logHeavyDensity returns log p(u). It integrates over the log of the variance v, by the
// trapezoidal rule about the integrand's peak:
//
//	p(u) = shape^shape / (Gamma(shape) sqrt(2 pi)) times the integral of
//	       v^(shape - 1/2) exp(-shape v - u^2 / (2 v)) d log v.
func logHeavyDensity(shape, u float64) float64 {
	const (
		// The step is this share of the peak's standard deviation, at which the rule is exact for
		// a bell, to rounding. A flat peak has steep sides, which need a limit of their own.
		stepShare, longestStep = 0.7, 0.3
		// At the longest step, these reach a factor of e^36 in v on each side.
		pointsEachSide = 120
	)
	power := shape - 0.5
	peak := (power + math.Sqrt(power*power+2*shape*u*u)) / (2 * shape)
	curvature := shape*peak + u*u/(2*peak)
	step := min(longestStep, stepShare/math.Sqrt(curvature))
	terms := make([]float64, 2*pointsEachSide+1)
	for i := range terms {
		v := peak * math.Exp(step*float64(i-pointsEachSide))
		terms[i] = power*math.Log(v) - shape*v - u*u/(2*v)
	}
	logIntegral := floats.LogSumExp(terms) + math.Log(step/math.Sqrt(2*math.Pi))
	logGamma, _ := math.Lgamma(shape)
	return logIntegral + shape*math.Log(shape) - logGamma
}
