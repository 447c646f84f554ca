package theory

import (
	"context"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"

	"eea/eea/internal/dense"
	"eea/eea/model"
	"eea/solver"
)

// TextbookBounds are the usual rules for the step size of LMS. R is the covariance of
// the regressor, which under a path is the input filtered by the path's estimate.
type TextbookBounds struct {
	Mean       float64 // 2 / lambda_max
	Trace      float64 // 2 / tr R
	ThirdTrace float64 // 2 / (3 tr R)
}

// Textbook returns the bounds of a valid model, to 9 digits.
func Textbook(m model.Model) (TextbookBounds, error) {
	r := regressorCorrelation(m)
	trace := float64(m.N) * r[0]
	top, err := topEigenvalue(r)
	return TextbookBounds{Mean: 2 / top, Trace: 2 / trace, ThirdTrace: 2 / (3 * trace)}, err
}

// TraceBound returns 2 / tr R alone.
func TraceBound(m model.Model) float64 {
	return 2 / (float64(m.N) * m.FilteredAutocorrelation(model.Floats(m.EstimateTaps()), 1)[0])
}

func isWhite(r []float64) bool { return isZero(r[1:]) }

// topEigenvalue returns that of the Toeplitz covariance whose first row is r.
func topEigenvalue(r []float64) (float64, error) {
	const mostDense = 96 // beyond this, iterating by the FFT costs less than a factorisation
	if isWhite(r) || !(r[0] > 0) {
		return r[0], nil
	}
	if len(r) > mostDense {
		normalised := floats.ScaleTo(make([]float64, len(r)), 1/r[0], r)
		return r[0] * longTopEigenvalue(normalised), nil
	}
	values, _, err := dense.Eigen(len(r), func(i, j int) float64 { return r[j-i] }, false)
	if err != nil {
		return 0, err
	}
	return values[len(r)-1], nil
}

// A circle multiplies by Toeplitz matrices, which it embeds in circulant ones.
type circle struct {
	fft          *fourier.FFT
	samples      []float64
	coefficients []complex128
}

func newCircle(n int) circle {
	size := 2 << bits.Len(uint(n-1)) // a power of 2, and at least 2n so that nothing wraps round
	return circle{fourier.NewFFT(size), make([]float64, size), make([]complex128, size/2+1)}
}

// spectrum returns the transform of the even sequence r(t) window(t).
func (c circle) spectrum(r []float64, window func(t float64) float64) []float64 {
	clear(c.samples)
	for t, x := range r {
		c.samples[t] = x * window(float64(t))
		c.samples[(len(c.samples)-t)%len(c.samples)] = c.samples[t]
	}
	s := make([]float64, len(c.coefficients))
	for i, z := range c.fft.Coefficients(c.coefficients, c.samples) {
		s[i] = real(z)
	}
	return s
}

// filter returns x times the Toeplitz matrix that has a spectrum.
func (c circle) filter(spectrum, x []float64) []float64 {
	copy(c.samples, x)
	clear(c.samples[len(x):])
	c.fft.Coefficients(c.coefficients, c.samples)
	for i, s := range spectrum {
		c.coefficients[i] *= complex(s/float64(len(c.samples)), 0)
	}
	return slices.Clone(c.fft.Sequence(c.samples, c.coefficients)[:len(x)])
}

// longTopEigenvalue seeks one that is only about 1/N^2 clear of the next. It
// preconditions by the depth of the spectrum below its peak, as a sine taper sees it.
func longTopEigenvalue(r []float64) float64 {
	n, c := len(r), newCircle(len(r))
	symbol := c.spectrum(r, func(float64) float64 { return 1 })
	// This window is the autocorrelation of the taper.
	inverse := c.spectrum(r, func(t float64) float64 {
		angle := math.Pi * t / float64(n+1)
		return (1-angle/math.Pi)*math.Cos(angle) + math.Sin(angle)/math.Pi
	})
	at := floats.MaxIdx(inverse)
	peak := inverse[at]
	// The depth is kept from 0 by about its value one bin from the peak, which on a parabola is
	// a quarter of that two bins away. If the peak is flat, 1e-12 of it keeps the inverse finite.
	beside := min(inverse[max(at-2, 0)], inverse[min(at+2, len(inverse)-1)])
	for i, s := range inverse {
		inverse[i] = 1 / (peak - s + (peak-beside)/4 + 1e-12*peak)
	}

	random := rand.New(rand.NewPCG(1, 1))
	start := each(r, func(float64) float64 { return random.NormFloat64() })
	start = c.filter(inverse, c.filter(inverse, start))
	problem := solver.Davidson{
		Apply: func(dst, x []float64) { copy(dst, c.filter(symbol, x)) },
		Precondition: func(residual []float64, _, _ float64) []float64 {
			return c.filter(inverse, residual)
		},
		Length: 48, // the vectors are short, so memory is cheap beside a restart
	}
	// Short of its tolerance, the last value is still far closer than its residual.
	top, _ := problem.Largest(context.Background(), start)
	return top
}
