package model

import (
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"
)

// Convolve returns the taps of two filters in series.
func Convolve(a, b []float64) []float64 {
	if len(a) == 0 || len(b) == 0 {
		return nil
	}
	if len(a) > len(b) {
		a, b = b, a
	}
	n := len(a) + len(b) - 1
	if len(a) <= 2048 {
		c := make([]float64, n)
		for i, x := range a {
			floats.AddScaled(c[i:][:len(b)], x, b)
		}
		return c
	}
	size := 1 << int(math.Ceil(math.Log2(float64(n))))
	fft := fourier.NewFFT(size)
	spectrum := func(taps []float64) []complex128 {
		return fft.Coefficients(nil, slices.Concat(taps, make([]float64, size-len(taps))))
	}
	product := spectrum(a)
	for i, z := range spectrum(b) {
		product[i] *= z / complex(float64(size), 0)
	}
	return fft.Sequence(nil, product)[:n]
}

// correlate returns c with c[len(b)-1+t] equal to the sum over j of a[j+t] b[j].
func correlate(a, b []float64) []float64 {
	reversed := slices.Clone(b)
	slices.Reverse(reversed)
	return Convolve(a, reversed)
}

// stepDown runs Levinson's recursion backwards. It returns the best predictor of each
// order of an autoregression, and reports whether the process is stationary.
func stepDown(ar []float64) ([][]float64, bool) {
	predictors := make([][]float64, len(ar)+1)
	predictors[len(ar)] = ar
	for p := len(ar); p > 0; p-- {
		c := predictors[p]
		k := c[p-1]
		if !(math.Abs(k) < 1) {
			return nil, false
		}
		predictors[p-1] = make([]float64, p-1)
		for i := range p - 1 {
			predictors[p-1][i] = (c[i] + k*c[p-2-i]) / ((1 - k) * (1 + k))
		}
	}
	return predictors, true
}

func stationary(ar []float64) bool {
	_, ok := stepDown(ar)
	return ok
}

// arCorrelation returns the first n autocorrelations of an autoregression driven by
// white noise of variance 1.
func arCorrelation(ar []float64, n int) []float64 {
	predictors, _ := stepDown(ar)
	r := make([]float64, n)
	r[0] = 1
	for p, c := range predictors[1:] {
		r[0] /= (1 - c[p]) * (1 + c[p])
	}
	for lag := 1; lag < n; lag++ {
		for i, c := range predictors[min(lag, len(ar))] {
			r[lag] += c * r[lag-1-i]
		}
	}
	return r
}

// spread returns the first n values of an even sequence r convolved with the
// autocorrelation of some taps. r needs n + len(taps) - 1 values.
func spread(r, taps []float64, n int) []float64 {
	reach := len(taps) - 1
	both := make([]float64, n+2*reach)
	for i := range both {
		both[i] = r[max(i-reach, reach-i)]
	}
	return Convolve(both, correlate(taps, taps))[2*reach:][:n]
}

// Autocorrelation returns E x(k) x(k-t) for t below n, with the tones and the square of the mean.
// The model must be valid.
func (m Model) Autocorrelation(n int) []float64 {
	r := spread(arCorrelation(Floats(m.AR), n+len(m.B)), Floats(m.B), n)
	floats.Scale(m.InputVar.float, r)
	floats.AddConst(m.InputMean.float*m.InputMean.float, r)
	for _, tone := range m.Tones {
		for t := range r {
			r[t] += tone.correlation(t)
		}
	}
	r[0] += m.SensorVar.float
	return r
}

// FilteredAutocorrelation is the Autocorrelation of x filtered by some taps.
func (m Model) FilteredAutocorrelation(taps []float64, n int) []float64 {
	return spread(m.Autocorrelation(n+len(taps)), taps, n)
}

// PeakDensity returns the peak of the spectrum of the random part of x, filtered by some taps.
// The mean of that spectrum is that part's power.
func (m Model) PeakDensity(taps []float64) float64 {
	size := 16 << bits.Len(uint(len(m.B)+len(taps)))
	if len(m.AR) > 0 {
		size = max(size, 1<<16) // which resolves a pole at 0.9999
	}
	fft := fourier.NewFFT(size)
	gains := func(taps []float64) []float64 {
		padded := make([]float64, size)
		for i, tap := range taps {
			padded[i%size] += tap
		}
		squares := make([]float64, size/2+1)
		for i, z := range fft.Coefficients(nil, padded) {
			squares[i] = real(z)*real(z) + imag(z)*imag(z)
		}
		return squares
	}
	density := gains(Floats(m.B))
	floats.Div(density, gains(append([]float64{-1}, Floats(m.AR)...)))
	floats.Scale(m.InputVar.float, density)
	floats.AddConst(m.SensorVar.float, density)
	floats.Mul(density, gains(taps))
	return floats.Max(density)
}

// Response returns the first n taps of the filter that makes x from u.
func (m Model) Response(n int) []float64 {
	h, ar := make([]float64, n), Floats(m.AR)
	copy(h, Floats(m.B))
	for t := range h {
		for i, c := range ar[:min(t, len(ar))] {
			h[t] += c * h[t-1-i]
		}
	}
	return h
}

// InputPower returns E x^2.
func (m Model) InputPower() float64 { return m.Autocorrelation(1)[0] }

// NoisePower returns E v^2.
func (m Model) NoisePower() float64 { return m.NoiseVar.float * energy(m.A) }

func energy(taps []Number) float64 { return floats.Dot(Floats(taps), Floats(taps)) }

// WantedTaps returns the filter that makes the wanted signal from x, or nil under Desired.
func (m Model) WantedTaps() []float64 {
	if m.HasPlant() {
		return Convolve(Floats(m.PathTaps()), Floats(m.PlantTaps()))
	}
	return Floats(m.Primary)
}

// WantedPower returns the power of the wanted signal, without the noise.
func (m Model) WantedPower() float64 {
	if len(m.Desired) > 0 {
		return m.InputVar.float * energy(m.Desired)
	}
	taps := m.WantedTaps()
	power := m.FilteredAutocorrelation(taps, 1)[0]
	const rounding = 1e-14 // of the terms of that sum, is all that is left of tones in nulls of the taps
	if m.InputVar.IsZero() && power < rounding*m.InputPower()*math.Pow(floats.Norm(taps, 1), 2) {
		return 0
	}
	return power
}

// SNR returns the wanted signal's power over the noise's, in dB. It may be infinite or NaN.
func (m Model) SNR() float64 { return 10 * math.Log10(m.WantedPower()/m.NoisePower()) }
