package fit

import (
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// A spectrum cannot tell a zero of the taps from its mirror image in the unit circle.
// For a Gaussian signal nothing can, and it does not matter. For any other, undoing the
// true taps gives the samples that are least Gaussian (Shalvi and Weinstein).

const (
	mostMirrored = 6 // zeros or conjugate pairs, of which every subset is tried
	excerptSize  = 1 << 14
)

// choosePhase returns taps with the spectrum of the given ones. They are minimum-phase
// and start with 1, unless a search shows that others made the signal; the largest of those is 1.
func choosePhase(signal Recording, taps []float64, search bool) ([]float64, error) {
	var zeros []complex128
	for _, z := range zerosOf(taps) {
		if cmplx.Abs(z) > 1 {
			taps, z = mirrored(taps, z), 1/cmplx.Conj(z)
		}
		if imag(z) != 0 && math.Abs(imag(z)) < 0.1*math.Abs(real(z)) && cmplx.Abs(z) < 0.9 {
			// Symmetric taps give a double zero, which chance may split into a pair.
			z = complex(real(z), 0)
			zeros = append(zeros, z)
		}
		zeros = append(zeros, z)
	}
	taps = scaledBy(taps, 0)
	if !search || len(zeros) == 0 || len(zeros) > mostMirrored {
		return taps, nil
	}
	excerpt, err := signal.head(excerptSize)
	if err != nil {
		return nil, err
	}
	departure := func(taps []float64) float64 {
		scale := 1 / floats.Norm(excerpt, math.Inf(1))
		s, _ := sourceShape(Samples(excerpt), taps, scale, len(excerpt)/32) // Samples cannot fail
		return math.Abs(s.kurtosis() - 3)
	}
	candidates := [][]float64{taps}
	best, largest := taps, max(1.01*departure(taps), 5*math.Sqrt(24/float64(len(excerpt))))
	for _, z := range zeros {
		for _, c := range candidates {
			c = mirrored(c, z)
			candidates = append(candidates, c)
			if d := departure(c); d > largest {
				height := floats.Norm(c, math.Inf(1))
				peak := slices.IndexFunc(c, func(tap float64) bool { return math.Abs(tap) == height })
				best, largest = scaledBy(c, peak), d
			}
		}
	}
	return best, nil
}

func scaledBy(taps []float64, i int) []float64 {
	scaled := make([]float64, len(taps))
	for k, tap := range taps {
		scaled[k] = tap / taps[i]
	}
	return scaled
}

// zerosOf returns the real zeros and one of each conjugate pair, except any on the unit circle.
func zerosOf(taps []float64) []complex128 {
	n := len(taps) - 1
	if n == 0 || taps[0] == 0 {
		return nil
	}
	companion := mat.NewDense(n, n, nil)
	for i := range n {
		companion.Set(0, i, -taps[i+1]/taps[0])
		if i > 0 {
			companion.Set(i, i-1, 1)
		}
	}
	var eigen mat.Eigen
	if !eigen.Factorize(companion, mat.EigenNone) {
		return nil
	}
	return slices.DeleteFunc(eigen.Values(nil), func(z complex128) bool {
		return imag(z) < 0 || math.Abs(cmplx.Abs(z)-1) < 1e-6
	})
}

// mirrored moves a zero, and its conjugate, to the other side of the unit circle.
func mirrored(taps []float64, zero complex128) []float64 {
	size := powerOfTwo(2 * len(taps))
	fft := fourier.NewFFT(size)
	response := fft.Coefficients(nil, padded(taps, size))
	for i := range response {
		delay := cmplx.Rect(1, -2*math.Pi*fft.Freq(i))
		response[i] *= (delay - cmplx.Conj(zero)) / (1 - zero*delay) / complex(float64(size), 0)
		if imag(zero) != 0 {
			response[i] *= (delay - zero) / (1 - cmplx.Conj(zero)*delay)
		}
	}
	return fft.Sequence(nil, response)[:len(taps)]
}
