package particles

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// A tilt is a law for a sample u, given some earlier ones, its context:
//
//	q(u) is proportional to p(u) exp(pull u + shape . even(u)),   pull = memory . context.
//
// So the pull draws u towards one sign, and the shape widens or narrows it. For a Gaussian p that
// is an autoregression, which is the law of a long filter's bursts.
type tilt struct {
	memory, shape []float64
}

// The pull is rounded to one of a few values, so that q can be tabulated. That biases nothing,
// since a cost comes from the same table as its sample. A pull moves the mean of a unit Gaussian
// by its own size, so these reach 8 standard deviations either way, in sixteenths.
const (
	pullsPerUnit = 16
	middlePull   = 8 * pullsPerUnit // the index of a pull of 0
	pulls        = 2*middlePull + 1
)

// pullIndex returns the index of the nearest pull that is tabulated.
func pullIndex(pull float64) int {
	index := int(pull*pullsPerUnit + (middlePull + 0.5))
	return min(max(index, 0), pulls-1)
}

func pullAt(index int) float64 { return float64(index-middlePull) / pullsPerUnit }

// law fills q with the probability of each letter at a pull, and returns the log of the
// sum that they were divided by.
func (t tilt) law(q []float64, a *alphabet, pull float64) float64 {
	const negligible = 50 // e^-50 of the largest term is lost in the rounding of the sum
	for i, u := range a.letters {
		q[i] = a.logP[i] + pull*u + floats.Dot(t.shape, a.even[i])
	}
	top := floats.Max(q)
	sum := 0.0
	for i, exponent := range q {
		q[i] = 0
		if exponent > top-negligible {
			q[i] = math.Exp(exponent - top)
		}
		sum += q[i]
	}
	floats.Scale(1/sum, q)
	return top + math.Log(sum)
}

// untilted returns the tilt that is the law itself, for a context of some length (its order).
func untilted(a *alphabet, order int) tilt {
	return tilt{memory: make([]float64, order), shape: make([]float64, len(a.even[0]))}
}

// widened returns a tilt without memory whose mean square is the given power, or halfway to
// the largest possible if that is less.
func widened(a *alphabet, order int, power float64) tilt {
	t := untilted(a, order)
	lowest, highest := a.even[0][evenSquare], a.even[len(a.even)-1][evenSquare]
	if len(a.letters) <= 2 && math.Abs(lowest-highest) < 1e-9 { // a binary law has one power, whatever its shape
		return t
	}
	free := &t.shape[evenSquare]
	if a.spike > 0 {
		// A heavy tail would run off to its end. A Gaussian of twice the power holds it back.
		t.shape[evenSquare] = -1 / (4 * power)
		free = &t.shape[evenSize]
	}
	power = min(power, (1+max(lowest, highest))/2)

	// The mean square rises with the free coefficient, so bisect. The steps reach 128 either way,
	// which is ample for letters of variance 1, and end far finer than a first guess needs.
	const firstStep, lastStep = 64.0, 1e-6
	q := make([]float64, len(a.letters))
	for step := firstStep; step > lastStep; step /= 2 {
		t.law(q, a, 0)
		got := 0.0
		for i, u := range a.letters {
			got += q[i] * u * u
		}
		*free += math.Copysign(step, power-got)
	}
	return t
}
