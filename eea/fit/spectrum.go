package fit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"
)

const longestSegment = 4096

// A spectrum is a measured power density, scaled to average 1.
type spectrum struct {
	density []float64 // from 0 to half the sample rate
	weights []float64 // the share of the circle that each frequency stands for
	samples float64
	fft     *fourier.FFT
}

// measureSpectrum is Welch's estimate for n samples, fine enough for a number of taps.
func measureSpectrum(signal Recording, n int64, taps int) (*spectrum, error) {
	size := powerOfTwo(max(32, 4*taps, int(min(longestSegment, n/16))))
	s := &spectrum{make([]float64, size/2+1), make([]float64, size/2+1), float64(n), fourier.NewFFT(size)}
	floats.AddConst(2/float64(size), s.weights)
	s.weights[0], s.weights[size/2] = 1/float64(size), 1/float64(size)
	err := signal.segments(s.fft, func(transforms [][]complex128) {
		for i, z := range transforms[0] {
			s.density[i] += squared(z)
		}
	})
	floats.Scale(1/floats.Dot(s.density, s.weights), s.density)
	return s, err
}

// segments passes visit the transform of each signal, one segment after another. Sine
// windows that overlap by half give every sample the same weight.
func (r Recording) segments(fft *fourier.FFT, visit func(transforms [][]complex128)) error {
	size := fft.Len()
	window, segment := make([]float64, size), make([]float64, size)
	for k := range window {
		window[k] = math.Sin(math.Pi * (float64(k) + 0.5) / float64(size))
	}
	var transforms [][]complex128
	flushed := Recording(func(visit func([][]float64) error) error {
		signals := 0
		err := r(func(blocks [][]float64) error {
			signals = len(blocks)
			return visit(blocks)
		})
		if err != nil || signals == 0 {
			return err
		}
		return visit(slices.Repeat([][]float64{make([]float64, size/2)}, signals))
	})
	return flushed.frames(size, size/2, func(frames [][]float64, _ int64, _ int) error {
		for i, frame := range frames {
			if i == len(transforms) {
				transforms = append(transforms, make([]complex128, size/2+1))
			}
			fft.Coefficients(transforms[i], floats.MulTo(segment, window, frame))
		}
		visit(transforms)
		return nil
	})
}

func squared(z complex128) float64 { return real(z)*real(z) + imag(z)*imag(z) }

func (s *spectrum) response(taps []float64) []complex128 {
	return s.fft.Coefficients(nil, padded(taps, s.fft.Len()))
}

// of returns the density that some taps give, scaled to average 1.
func (s *spectrum) of(taps []float64) []float64 {
	density, energy := make([]float64, len(s.density)), floats.Dot(taps, taps)
	for i, z := range s.response(taps) {
		density[i] = squared(z) / energy
	}
	return density
}

// misfit returns the rms distance in dB from the density of some taps, over up to 64
// bands, less what chance explains. Depths below -30 dB count for little.
func (s *spectrum) misfit(taps []float64) float64 {
	const depth = 1e-3
	fitted, last := s.of(taps), len(s.density)-1
	bands := min(64, last, max(2, int(s.samples/128)))
	sum := 0.0
	for band := range bands {
		lo, hi := band*last/bands, (band+1)*last/bands
		floor := depth * float64(hi-lo)
		distance := math.Log((floats.Sum(s.density[lo:hi]) + floor) / (floats.Sum(fitted[lo:hi]) + floor))
		sum += distance * distance
	}
	chance := 2 * float64(bands) / s.samples
	return 10 / math.Ln10 * math.Sqrt(max(0, sum/float64(bands)-chance))
}
