package fit

import (
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"

	"eea/eea/model"
)

const mostKurtosis = 1000 // of a model.Law

// A shape sums the powers of samples of zero mean, scaled to a variance near 1.
type shape struct {
	scale                 float64
	n, s2, s3, s4, s6, s8 float64
	nearZero              float64 // how many samples are
}

func (s *shape) add(block []float64) {
	for _, x := range block {
		x *= s.scale
		square := x * x
		fourth := square * square
		s.s2, s.s3, s.s4, s.s6, s.s8 = s.s2+square, s.s3+square*x, s.s4+fourth, s.s6+fourth*square, s.s8+fourth*fourth
		if square < 0.04 {
			s.nearZero++
		}
	}
	s.n += float64(len(block))
}

func (s *shape) moment(sum float64, order float64) float64 {
	return sum / s.n / math.Pow(s.s2/s.n, order/2)
}

func (s *shape) kurtosis() float64 { return s.moment(s.s4, 4) }

// margin is how far the true kurtosis may lie from that of the samples, which are
// correlated over a span: 3.5 standard errors, within reason.
func (s *shape) margin(span int) float64 {
	k := s.kurtosis()
	variance := (s.moment(s.s8, 8) - 4*k*s.moment(s.s6, 6) + 4*k*k*k - k*k) * float64(span) / s.n
	return min(3.5*math.Sqrt(max(0, variance)), 0.2*k) + 0.02*k
}

// sourceShape returns the shape of a signal with some taps undone, by a two-sided
// filter of about the given length.
func sourceShape(signal Recording, taps []float64, scale float64, length int) (*shape, error) {
	size, energy := powerOfTwo(max(length, 2*len(taps))), floats.Dot(taps, taps)
	fft := fourier.NewFFT(size)
	response := fft.Coefficients(nil, padded(taps, size))
	for i, z := range response {
		response[i] = cmplx.Conj(z) / complex(float64(size)*(squared(z)+1e-5*energy), 0)
	}
	inverse := fft.Sequence(nil, response)
	s := &shape{scale: scale}
	return s, signal.filtered(slices.Concat(inverse[size/2:], inverse[:size/2]))(func(blocks [][]float64) error {
		s.add(blocks[0])
		return nil
	})
}

// fitLaw estimates the kurtosis of the source from the signal with its taps undone. The
// taps shrink its excess over 3 by sum b^4 / (sum b^2)^2. If the result is not the
// signal's own kurtosis, or the taps fit poorly, the law is made to give that instead.
func (p *Process) fitLaw(signal Recording) (err error) {
	source := &p.shape
	if len(p.Taps) > 1 && p.Misfit <= poorFit {
		length := int(min(2048, p.samples/16))
		if source, err = sourceShape(signal, p.Taps, 1/math.Sqrt(p.Variance), length); err != nil {
			return err
		}
	}
	shrinking := math.Pow(floats.Norm(p.Taps, 4)/floats.Norm(p.Taps, 2), 4)
	// Errors in the mean and the taps blur the source, by about 1/n for each.
	k, margin := source.kurtosis(), source.margin(1)+min(0.15, 20*float64(len(p.Taps))/p.samples)
	ownMargin := p.shape.margin(len(p.Taps))
	if p.Misfit > poorFit || !(math.Abs(3+(k-3)*shrinking-p.shape.kurtosis()) <= ownMargin) {
		k, margin = 3+(p.shape.kurtosis()-3)/shrinking, ownMargin
	}
	p.Kurtosis = max(1, min(k, mostKurtosis))
	p.Law = model.WithKurtosis(model.Float(significant(p.Kurtosis, 3)))
	discrete := source.nearZero < 0.02*source.n
	for _, law := range []model.Law{model.Gaussian, model.Laplace, model.Uniform, model.Binary, model.PAM4} {
		distance := math.Abs(law.Kurtosis().Float() - p.Kurtosis)
		if distance <= margin && discrete == (law.Distribution().Levels > 0) {
			p.Law, margin = law, distance
		}
	}
	return nil
}
