package edge

import (
	"math/bits"
	"math/cmplx"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"

	"eea/eea/model"
)

// WrongBand returns the frequencies around the worst at which a path and its estimate are over 90
// degrees apart. A mode at a frequency decays at a rate of Re(path conj(estimate)) there.
func WrongBand(m model.Model) (low, high float64, found bool) {
	const negligible = 1e-4 // of the fastest rate
	path, estimate := model.Floats(m.PathTaps()), model.Floats(m.EstimateTaps())
	size := 16 << bits.Len(uint(max(len(path), len(estimate))))
	fft := fourier.NewFFT(size)
	response := func(taps []float64) []complex128 {
		return fft.Coefficients(nil, append(taps, make([]float64, size-len(taps))...))
	}
	estimated := response(estimate)
	rates := make([]float64, len(estimated))
	for i, z := range response(path) {
		rates[i] = real(z * cmplx.Conj(estimated[i]))
	}
	worst := floats.MinIdx(rates)
	first, last := worst, worst
	for first > 0 && rates[first-1] < 0 {
		first--
	}
	for last < len(rates)-1 && rates[last+1] < 0 {
		last++
	}
	return fft.Freq(first), fft.Freq(last), rates[worst] < -negligible*floats.Max(rates)
}
