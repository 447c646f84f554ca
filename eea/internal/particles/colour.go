package particles

import (
	"math"
	"math/bits"
	"math/cmplx"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"
)

// A Colour is a filter between a source u and the samples x that a recursion reads:
// x(k) is the sum of B[m] u(k-m) and of AR[i] x(k-1-i).
type Colour struct {
	B, AR []float64
	// Response is its impulse response, to well past MostSpan taps.
	Response []float64
}

func white() Colour { return Colour{B: []float64{1}, Response: []float64{1}} }

// trimmed drops the last thousandth of the energy from the response, though none within B. The
// samples still come from B and AR in full: the response only says when their costs are paid.
func (c Colour) trimmed() Colour {
	spare := floats.Dot(c.Response, c.Response) / 1000
	for len(c.Response) > len(c.B) {
		last := len(c.Response) - 1
		spare -= c.Response[last] * c.Response[last]
		if spare < 0 {
			break
		}
		c.Response = c.Response[:last]
	}
	return c
}

// influence returns, in proportion, how much of a burst in x is owed to each lag of u. At one
// frequency, tap j makes the share Re(h_j exp(-i omega j) / H) of x. That is averaged with the
// weight |H|^sharpness, since bursts gather at the peaks of the spectrum. The weight over H is
// |H|^(sharpness - 2) times the conjugate of H, so the average is an inverse transform.
func (c Colour) influence() []float64 {
	const (
		sharpness = 16 // a frequency at half the peak's power counts 1/256 as much
		// A power of the spectrum is longer in time than the response, by up to sharpness / 2 on
		// each side. This much padding keeps the transform from wrapping it onto the taps.
		padding = sharpness / 2
	)
	padded := make([]float64, 1<<bits.Len(uint(padding*len(c.Response))))
	// Scaled so that |H| is at most 1, and its power cannot overflow.
	floats.ScaleTo(padded[:len(c.Response)], 1/floats.Norm(c.Response, 1), c.Response)
	fft := fourier.NewFFT(len(padded))
	spectrum := fft.Coefficients(nil, padded)
	for i, h := range spectrum {
		spectrum[i] *= complex(math.Pow(cmplx.Abs(h), sharpness-2), 0)
	}
	shares := fft.Sequence(nil, spectrum)[:len(c.Response)]
	floats.Mul(shares, padded[:len(shares)])
	return shares
}
