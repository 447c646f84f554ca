package random

import (
	"math"
	"sort"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"eea/moments"
)

// A Sampler fills a slice with independent samples of a law, with the mean 0 and the variance 1.
// It holds no state, so goroutines may share it.
type Sampler func(g *Generator, out []float64)

// NewSampler returns the sampler of a law.
func NewSampler(law moments.Law) Sampler {
	draw, newShaper := waysOf(law)
	shape := sync.OnceValue(newShaper)
	return func(g *Generator, out []float64) {
		if g.tape == nil {
			draw(g, out)
		} else {
			shape()(out, g.next(len(out)))
		}
	}
}

// waysOf returns how to draw from a law, and how to make its shaper, which can take milliseconds.
func waysOf(law moments.Law) (Sampler, func() shaper) {
	if values, chances := law.Alphabet(); values != nil {
		return chosen(values, chances), func() shaper { return stairShaper(values, cutsOf(chances)) }
	}
	if whole, mean, spread, isFolded := law.Folded(); isFolded {
		draw, newShaper := waysOf(whole)
		return folded(draw, mean, spread), func() shaper { return foldedShaper(newShaper(), mean, spread) }
	}
	if law.Levels >= 2 {
		return levelled(law.Levels), func() shaper { return levelShaper(law.Levels) }
	}
	kurtosis, _ := law.Kurtosis.Float64()
	heavy := func() shaper { return tableShaper(varianceGammaTail(gammaShape(kurtosis))) }
	light := func() shaper { return tableShaper(symmetricBetaTail(betaShape(kurtosis))) }
	switch {
	case !(kurtosis > 1):
		return waysOf(moments.Law{Levels: 2})
	case kurtosis == 1.8:
		return uniform, light
	case kurtosis == 6:
		return laplace, heavy
	case isGaussian(kurtosis):
		return (*Generator).Gaussian, func() shaper { return func(out, z []float64) { copy(out, z) } }
	case kurtosis > 3:
		return varianceGamma(gammaShape(kurtosis)), heavy
	}
	return symmetricBeta(betaShape(kurtosis)), light
}

func isGaussian(kurtosis float64) bool { return math.Abs(kurtosis-3) < 1e-9 }

// gammaShape is that of the variance of a law with heavy tails.
func gammaShape(kurtosis float64) float64 { return 3 / (kurtosis - 3) }

// betaShape is that of a law with light tails.
func betaShape(kurtosis float64) float64 { return 3 * (kurtosis - 1) / (2 * (3 - kurtosis)) }

// halfGap is half the distance between equally spaced levels with a variance of 1.
func halfGap(levels int) float64 { return math.Sqrt(3 / float64(levels*levels-1)) }

func levelled(levels int) Sampler {
	half := halfGap(levels)
	return func(g *Generator, out []float64) {
		for i := range out {
			out[i] = half * float64(2*g.IntN(levels)+1-levels)
		}
	}
}

// cutsOf returns the chance of each value or one before it, for all but the last.
func cutsOf(chances []float64) []float64 {
	return floats.CumSum(make([]float64, len(chances)-1), chances[:len(chances)-1])
}

func chosen(values, chances []float64) Sampler {
	cuts := cutsOf(chances)
	return func(g *Generator, out []float64) {
		for i := range out {
			out[i] = values[sort.SearchFloat64s(cuts, g.Float64())]
		}
	}
}

func folded(whole Sampler, mean, spread float64) Sampler {
	return func(g *Generator, out []float64) {
		whole(g, out)
		fold(out, mean, spread)
	}
}

func fold(samples []float64, mean, spread float64) {
	for i, u := range samples {
		samples[i] = (math.Abs(u) - mean) / spread
	}
}

func uniform(g *Generator, out []float64) {
	for i := range out {
		out[i] = math.Sqrt(3) * (2*g.Float64() - 1)
	}
}

func laplace(g *Generator, out []float64) {
	for i := range out {
		u := 2*g.Float64() - 1
		out[i] = math.Copysign(math.Log(math.Abs(u))/math.Sqrt2, u)
	}
}

func varianceGamma(shape float64) Sampler {
	return func(g *Generator, out []float64) {
		g.Gaussian(out)
		for i := range out {
			out[i] *= math.Exp(g.logGamma(shape)/2) / math.Sqrt(shape)
		}
	}
}

// symmetricBeta scales (G - H) / (G + H), for two gamma samples, whose variance is 1 / (2 shape + 1).
func symmetricBeta(shape float64) Sampler {
	return func(g *Generator, out []float64) {
		for i := range out {
			out[i] = math.Sqrt(2*shape+1) * math.Tanh((g.logGamma(shape)-g.logGamma(shape))/2)
		}
	}
}

// logGamma returns the logarithm of a gamma sample, which itself underflows at a small shape.
func (g *Generator) logGamma(shape float64) float64 {
	return math.Log(distuv.Gamma{Alpha: shape + 1, Beta: 1, Src: g}.Rand()) - g.exponential()/shape
}
