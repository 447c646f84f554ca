package random

import (
	"math"
	"sort"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/distuv"
)

// A Tape holds Gaussian samples. A Sampler that plays it turns each into the sample of its own law
// that has the same rank. So a run of any model is a function of one Gaussian vector, and a small
// change to that is a small change to the run.
type Tape struct {
	Samples []float64
	played  int
}

// Play has samplers take the tape from its start. Where it ends, the generator adds to it.
func (g *Generator) Play(t *Tape) {
	t.played = 0
	g.tape = t
}

func (g *Generator) next(count int) []float64 {
	t := g.tape
	from := t.played
	t.played += count
	if held := len(t.Samples); held < t.played {
		t.Samples = append(t.Samples, make([]float64, t.played-held)...)
		g.Gaussian(t.Samples[held:])
	}
	return t.Samples[from:t.played]
}

// A shaper sets out to the samples of a law that rank as the Gaussian samples z do. The two may be the same.
type shaper func(out, z []float64)

func levelShaper(levels int) shaper {
	values, cuts := make([]float64, levels), make([]float64, levels)
	for i := range values {
		values[i] = halfGap(levels) * float64(2*i+1-levels)
		cuts[i] = float64(i+1) / float64(levels)
	}
	return stairShaper(values, cuts[:levels-1])
}

// stairShaper gives some rising values, given their cuts as from cutsOf.
func stairShaper(values, cuts []float64) shaper {
	steps := make([]float64, len(cuts))
	for i, cut := range cuts {
		steps[i] = distuv.UnitNormal.Quantile(min(cut, 1))
	}
	return func(out, z []float64) {
		for i := range out {
			out[i] = values[sort.SearchFloat64s(steps, z[i])]
		}
	}
}

// foldedShaper gives the size of a symmetric law. A size is passed twice as often as the positive
// sample that equals it, so that sample ranks as the Gaussian with half of the tail of z.
func foldedShaper(whole shaper, mean, spread float64) shaper {
	return func(out, z []float64) {
		for i := range out {
			tail := max(math.Erfc(z[i]/math.Sqrt2)/4, math.SmallestNonzeroFloat64)
			out[i] = distuv.UnitNormal.Quantile(tail) // its mirror image, which keeps its digits
		}
		whole(out, out)
		fold(out, mean, spread)
	}
}

// tableShaper interpolates in the quantiles of a symmetric law, whose tail gives P(u > x). They are
// evenly spaced in the root of z, since a law with a gap or a peak at 0 changes fast there.
func tableShaper(tail func(x float64) float64) shaper {
	const (
		perUnit = 256
		reach   = 4 // a z beyond its square has a chance under 1e-56
	)
	table := make([]float64, reach*perUnit+2)
	for i := 1; i < len(table); i++ {
		root := float64(i) / perUnit
		table[i] = quantile(tail, math.Erfc(root*root/math.Sqrt2)/2)
	}
	return func(out, z []float64) {
		for i := range out {
			at := min(math.Sqrt(math.Abs(z[i])), reach) * perUnit
			j := int(at)
			out[i] = math.Copysign(table[j]+(at-float64(j))*(table[j+1]-table[j]), z[i])
		}
	}
}

// quantile finds where a tail falls to a chance, by bisection in log x.
func quantile(tail func(x float64) float64, chance float64) float64 {
	low, high := -30.0, 30.0
	for high-low > 1e-7 {
		if middle := (low + high) / 2; tail(math.Exp(middle)) > chance {
			low = middle
		} else {
			high = middle
		}
	}
	return math.Exp(low)
}

func symmetricBetaTail(shape float64) func(x float64) float64 {
	return func(x float64) float64 {
		return mathext.RegIncBeta(shape, shape, max(0, 1-x/math.Sqrt(2*shape+1))/2)
	}
}

// varianceGammaTail averages a Gaussian's tail over its variance v, by the trapezoid rule in log v.
func varianceGammaTail(shape float64) func(x float64) float64 {
	step := 0.1 / math.Sqrt(max(1, shape)) // the integrand's width falls with the shape
	variance := distuv.Gamma{Alpha: shape, Beta: shape}
	var scales, weights []float64
	for t := -250 * step; t < 150*step; t += step {
		v := math.Exp(t)
		scales = append(scales, 1/math.Sqrt(2*v))
		weights = append(weights, math.Exp(variance.LogProb(v))*v*step/2)
	}
	return func(x float64) (chance float64) {
		for i, scale := range scales {
			chance += weights[i] * math.Erfc(x*scale)
		}
		return chance
	}
}
