package fit

import (
	"context"
	"errors"
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/cmplxs"
	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"
)

// A Recording passes visit its samples in order: a block of the input and, if there is
// one, an equally long block of the desired signal. Each call starts afresh. visit
// neither changes nor keeps the blocks.
type Recording func(visit func(blocks [][]float64) error) error

// Samples is the Recording of an input, or an input and a desired signal, as far as the shorter goes.
func Samples(signals ...[]float64) Recording {
	const blockSize = 1 << 16
	return func(visit func([][]float64) error) error {
		n := math.MaxInt
		for _, s := range signals {
			n = min(n, len(s))
		}
		blocks := make([][]float64, len(signals))
		for at := 0; at < n && len(signals) > 0; at += blockSize {
			for i, s := range signals {
				blocks[i] = s[at:min(n, at+blockSize)]
			}
			if err := visit(blocks); err != nil {
				return err
			}
		}
		return nil
	}
}

func (r Recording) watched(ctx context.Context) Recording {
	return func(visit func([][]float64) error) error {
		return r(func(blocks [][]float64) error {
			if err := ctx.Err(); err != nil {
				return err
			}
			return visit(blocks)
		})
	}
}

func (r Recording) channel(i int) Recording {
	return func(visit func([][]float64) error) error {
		return r(func(blocks [][]float64) error { return visit(blocks[i : i+1]) })
	}
}

// centred subtracts its mean from each signal.
func (r Recording) centred(extents ...extent) Recording {
	return func(visit func([][]float64) error) error {
		copies := make([][]float64, len(extents))
		return r(func(blocks [][]float64) error {
			for i, e := range extents {
				copies[i] = append(copies[i][:0], blocks[i]...)
				floats.AddConst(-e.mean, copies[i])
			}
			return visit(copies)
		})
	}
}

// head returns the first n samples of the first signal, or all if there are fewer.
func (r Recording) head(n int) ([]float64, error) {
	var samples []float64
	enough := errors.New("enough")
	err := r(func(blocks [][]float64) error {
		if samples = append(samples, blocks[0]...); len(samples) >= n {
			return enough
		}
		return nil
	})
	if err != nil && !errors.Is(err, enough) {
		return nil, err
	}
	return samples[:min(n, len(samples))], nil
}

// frames cuts each signal into frames of a size, which start with the last overlap
// samples of the one before, or at first with zeros. The rest of a frame is fresh
// samples, the first of them number at; the last frame has fewer, and then zeros.
func (r Recording) frames(size, overlap int, visit func(frames [][]float64, at int64, fresh int) error) error {
	var frames [][]float64
	var at int64
	filled := overlap
	err := r(func(blocks [][]float64) error {
		for len(frames) < len(blocks) {
			frames = append(frames, make([]float64, size))
		}
		for used := 0; used < len(blocks[0]); {
			n := 0
			for i, block := range blocks {
				n = copy(frames[i][filled:], block[used:])
			}
			if used, filled = used+n, filled+n; filled < size {
				break
			}
			if err := visit(frames, at, size-overlap); err != nil {
				return err
			}
			for _, frame := range frames {
				copy(frame, frame[size-overlap:])
			}
			at, filled = at+int64(size-overlap), overlap
		}
		return nil
	})
	if err != nil || filled == overlap {
		return err
	}
	for _, frame := range frames {
		clear(frame[filled:])
	}
	return visit(frames, at, filled-overlap)
}

// filtered passes the first signal through some taps, and drops from every signal the
// first len(taps) - 1 samples, at which the result would depend on unrecorded ones.
func (r Recording) filtered(taps []float64) Recording {
	overlap := len(taps) - 1
	size := powerOfTwo(max(256, 4*overlap))
	fft := fourier.NewFFT(size)
	response := fft.Coefficients(nil, padded(taps, size))
	cmplxs.ScaleReal(1/float64(size), response)
	return func(visit func([][]float64) error) error {
		spectrum, output := make([]complex128, size/2+1), make([]float64, size)
		var blocks [][]float64
		return r.frames(size, overlap, func(frames [][]float64, at int64, fresh int) error {
			cmplxs.Mul(fft.Coefficients(spectrum, frames[0]), response)
			blocks = append(append(blocks[:0], fft.Sequence(output, spectrum)), frames[1:]...)
			skipped := min(fresh, int(max(0, int64(overlap)-at)))
			for i := range blocks {
				blocks[i] = blocks[i][overlap+skipped : overlap+fresh]
			}
			return visit(blocks)
		})
	}
}

// shifted delays the input by some samples, or if they are negative the desired signal,
// and drops as many from the start, where the delayed one is unrecorded.
func (r Recording) shifted(delay int) Recording {
	const blockSize = 4096
	delayed, overlap := 0, delay
	if delay < 0 {
		delayed, overlap = 1, -delay
	}
	return func(visit func([][]float64) error) error {
		blocks := make([][]float64, 2)
		return r.frames(2*overlap+blockSize, overlap, func(frames [][]float64, at int64, fresh int) error {
			skipped := min(fresh, int(max(0, int64(overlap)-at)))
			blocks[delayed] = frames[delayed][skipped:fresh]
			blocks[1-delayed] = frames[1-delayed][overlap+skipped : overlap+fresh]
			return visit(blocks)
		})
	}
}

// residual is the desired signal less the input filtered by a plant.
func (r Recording) residual(plant []float64) Recording {
	filtered := r.filtered(plant)
	return func(visit func([][]float64) error) error {
		return filtered(func(blocks [][]float64) error {
			floats.SubTo(blocks[0], blocks[1], blocks[0]) // blocks[0] is the filter's scratch
			return visit(blocks[:1])
		})
	}
}

// An extent is a signal's length, range, mean and sum of squares about the mean.
type extent struct {
	n               int64
	low, high       float64
	mean, deviation float64
}

func (e extent) power() float64 { return e.deviation / float64(e.n) }

func (r Recording) extents() (extents []extent, err error) {
	err = r(func(blocks [][]float64) error {
		for i, block := range blocks {
			if len(block) == 0 {
				break
			}
			if i == len(extents) {
				extents = append(extents, extent{low: block[0], high: block[0]})
			}
			e, n := &extents[i], float64(len(block))
			mean := floats.Sum(block) / n
			for _, x := range block {
				e.deviation += (x - mean) * (x - mean)
			}
			shift, total := mean-e.mean, float64(e.n)+n
			e.deviation += shift * shift * float64(e.n) * n / total
			e.mean += shift * n / total
			e.n, e.low, e.high = e.n+int64(len(block)), min(e.low, floats.Min(block)), max(e.high, floats.Max(block))
		}
		return nil
	})
	return extents, err
}

// powerOfTwo returns the least that is at least n.
func powerOfTwo(n int) int { return 1 << bits.Len(uint(n-1)) }

func padded(taps []float64, size int) []float64 {
	return slices.Concat(taps, make([]float64, size-len(taps)))
}
