package closure

import (
	"math"
	"slices"

	"eea/eea/model"
	"eea/moments"
)

// outputs reads the MSE and the MSD off the states of an operator.
type outputs struct {
	mse, msd   moments.Output
	unmodelled float64 // the constant part of the MSD
	unmatched  float64 // the constant part of the EMSE: the power of unmodelled taps
	floor      float64 // the MSE less the EMSE
	truncated  bool
}

func (m *Method) outputs(r *moments.Recursion, maker moments.Outputs) outputs {
	o := outputs{
		mse: maker.Mean(r.ErrorSquares()...), msd: maker.Mean(r.Powers(2)...),
		unmodelled: r.Unmodelled.Float(), truncated: m.IsTruncated(),
	}
	for _, t := range r.Variables[r.Errors[0]].Terms { // a model with a plant has one error
		if !m.HasPlant() || t.Of != moments.One {
			continue
		}
		switch c := t.Coefficient.Float(); t.Sample.Source {
		case moments.NoSource: // the input's mean
			o.unmatched += c * c
		case noiseSource(r):
		default:
			o.unmatched += c * c * r.Sources[t.Sample.Source].Variance.Float()
		}
	}
	if m.HasPlant() {
		o.floor = m.Model.NoisePower()
	} else {
		o.floor = o.mse.Constant()
	}
	return o
}

// noiseSource returns the index of the measurement noise, or moments.NoSource.
func noiseSource(r *moments.Recursion) int {
	isNoise := func(s moments.Source) bool { return s.Name == model.NoiseSource }
	return slices.IndexFunc(r.Sources, isNoise)
}

// meanSquare keeps rounding from making one negative, and an overflow from being NaN. A truncated
// order is the moments of no filter, and can give one that really is negative: that is NaN.
func (o outputs) meanSquare(x float64) float64 {
	switch {
	case math.IsNaN(x) || math.IsInf(x, 0):
		return math.Inf(1)
	case x < 0 && o.truncated:
		return math.NaN()
	}
	return max(x, 0)
}

func (o outputs) mseAt(y []float64, beta float64) float64 { return o.meanSquare(o.mse.At(y, beta)) }

func (o outputs) msdAt(y []float64) float64 { return o.meanSquare(o.msd.At(y, 0) + o.unmodelled) }

// emseAt leaves the noise out, since subtracting it would lose digits at a small step size.
func (o outputs) emseAt(y []float64, beta float64) float64 {
	return o.mse.Varying().At(y, beta) + o.unmatched
}
