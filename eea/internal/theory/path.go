package theory

import (
	"context"
	"fmt"
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"eea/eea/internal/dense"
	"eea/eea/model"
	"eea/solver"
)

// A pathRate is what is known of an A that is not symmetric.
type pathRate struct {
	values []complex128
	// A K + K A' = Y is K = Q K Q' + M Y M', where Q = (A - c)(A + c)^-1 and M = sqrt(2c) (A + c)^-1.
	powers    []square // Q, Q^2, Q^4, ...
	resolvent square   // M
}

// throughPath sets A and B for a filtered-x filter.
func (s *Modes) throughPath(m model.Model, pulls []float64) error {
	heard, update := input(m, model.Floats(m.PathTaps())), input(m, model.Floats(m.EstimateTaps()))
	analyser := s.analyser()
	own := func(a signal) square { return analyser.about(toeplitz(even(covariance(m, a, a, m.N)[m.N-1:]))) }
	s.update, s.heard = own(update), own(heard)
	s.cross = analyser.mul(toeplitz(covariance(m, update, heard, m.N))).mul(analyser.transposed())
	s.rate = s.cross.zero()
	s.rate.add(1, s.cross)
	s.rate.add(1, diagonal(pulls))

	var eigen mat.Eigen
	if !isFinite(floats.Sum(s.rate.data)) || !eigen.Factorize(s.rate.dense(), mat.EigenNone) {
		return solver.ErrNotConverged
	}
	s.path = &pathRate{values: eigen.Values(nil)}
	least, most := math.Inf(1), floats.Norm(s.rate.data, math.Inf(1))
	for _, z := range s.path.values {
		most = max(most, cmplx.Abs(z))
	}
	for i, z := range s.path.values {
		if least = min(least, cmplx.Abs(z)); math.Abs(real(z)) <= singular*most {
			s.path.values[i] = complex(0, imag(z))
		}
	}
	if s.MeanBound() == 0 {
		return nil
	}
	return s.path.prepare(s.rate, math.Sqrt(least*most))
}

// margin returns the least eigenvalue of the symmetric part of G = D^(-1/2) A D^(-1/2).
func (s *Modes) margin() (float64, error) {
	a := s.rate.dense()
	values, _, err := dense.Eigen(s.rate.n, func(i, j int) float64 {
		return (a.At(i, j) + a.At(j, i)) / (2 * math.Sqrt(s.gains[i]*s.gains[j]))
	}, false)
	if err != nil {
		return 0, err
	}
	return values[0], nil
}

// prepare readies Smith's doubling, with the shift c.
func (p *pathRate) prepare(a square, c float64) error {
	shifted := a.zero()
	shifted.add(1, a)
	shifted.add(c, scalar(a.n, 1))
	p.resolvent = a.zero()
	if p.resolvent.dense().Inverse(shifted.dense()) != nil {
		return solver.ErrNotConverged
	}
	q := a.zero()
	q.add(1, scalar(a.n, 1))
	q.add(-2*c, p.resolvent)
	floats.Scale(math.Sqrt(2*c), p.resolvent.data)
	for ; !(floats.Norm(q.data, 2) < 1e-8); q = q.mul(q) {
		if p.powers = append(p.powers, q); len(p.powers) > 60 {
			return solver.ErrNotConverged
		}
	}
	return nil
}

// undecay replaces y by the K with A K + K A' = y.
func (p *pathRate) undecay(y square) {
	k := y.zero()
	k.addAbout(p.resolvent, y)
	for _, q := range p.powers {
		copy(y.data, k.data)
		k.addAbout(q, y)
	}
	copy(y.data, k.data)
}

var errPoorEstimate = fmt.Errorf("%w, since the path's estimate turns a mode of the mean away from the optimum", solver.ErrNeverStable)

func (s *Modes) pathBound(ctx context.Context) (float64, error) {
	if s.MeanBound() == 0 {
		return 0, fmt.Errorf("%w: improve it, or raise the regulariser", errPoorEstimate)
	}
	// Scaled so, the radius is near 1, where its logarithm is found most closely.
	scale := 1.0
	for range 2 {
		logRadius, err := s.logRadius(ctx, func(dst, k square) {
			s.setFourth(dst, k, nil)
			s.path.undecay(dst)
			floats.Scale(scale, dst.data)
		})
		if err != nil {
			return 0, err
		}
		scale *= math.Exp(0.01 - logRadius)
	}
	return scale * math.Exp(-0.01), nil
}

func (s *Modes) pathLogRho(ctx context.Context, beta float64) (float64, error) {
	if small := 1e-8 / floats.Norm(s.rate.data, 2); beta < small { // log rho goes as beta
		return 2 * s.MeanLogRho(beta), nil
	}
	decay := s.covariance()
	return s.logRadius(ctx, func(dst, k square) {
		s.setFourth(dst, k, nil)
		decay.setLyapunov(s.rate, k)
		for i, x := range k.data {
			dst.data[i] = x + beta*(beta*dst.data[i]-decay.data[i])
		}
	})
}
