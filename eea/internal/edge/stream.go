package edge

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"eea/eea/internal/random"
)

// A Stream passes blocks of an input and of a desired signal to visit, which must not change them,
// until they end or it returns an error. Each call gives the same signals.
type Stream func(ctx context.Context, visit func(x, desired []float64) error) error

// errEnough ends a stream early.
var errEnough = errors.New("enough")

// Take passes visit the start of a stream: so many samples of the input as a primer, and then
// so many of both signals.
func (s Stream) Take(
	ctx context.Context, toPrime int, toPlay int64, visit func(primer, x, desired []float64) error,
) error {
	err := s(ctx, func(x, desired []float64) error {
		primed := min(toPrime, len(x))
		end := primed + int(min(toPlay, int64(len(x)-primed)))
		toPrime -= primed
		toPlay -= int64(end - primed)
		if err := cmp.Or(visit(x[:primed], x[primed:end], desired[primed:end]), ctx.Err()); err != nil {
			return err
		}
		if toPlay == 0 {
			return errEnough
		}
		return nil
	})
	if errors.Is(err, errEnough) {
		return nil
	}
	return err
}

// A short recording is held in memory, and tiled to blocks that are worth sharing among the cores.
const (
	mostHeld  = 1 << 16
	heldBlock = 4096
)

// Looped returns a stream that plays one of so many samples again and again.
func Looped(ctx context.Context, once Stream, samples int64) (Stream, error) {
	if samples <= mostHeld {
		var err error
		if once, err = held(ctx, once); err != nil {
			return nil, err
		}
	}
	return func(ctx context.Context, visit func(x, desired []float64) error) (err error) {
		for err == nil {
			err = once(ctx, visit)
		}
		return err
	}, nil
}

func held(ctx context.Context, once Stream) (Stream, error) {
	var input, wanted []float64
	err := once(ctx, func(x, desired []float64) error {
		input = append(input, x...)
		wanted = append(wanted, desired...)
		return nil
	})
	if err != nil {
		return nil, err
	}
	copies := max(1, heldBlock/len(input))
	input, wanted = slices.Repeat(input, copies), slices.Repeat(wanted, copies)
	return func(_ context.Context, visit func(x, desired []float64) error) (err error) {
		for from := 0; from < len(input) && err == nil; from += heldBlock {
			to := min(from+heldBlock, len(input))
			err = visit(input[from:to], wanted[from:to])
		}
		return err
	}, nil
}

// Probed returns the same input, with white noise of unit power as the desired signal. A filter
// that is linear in the desired signal has the same edge whatever its plant and its noise.
func Probed(input Stream, seed uint64) Stream {
	const probeStream = 1 << 62 // apart from those of a simulation's runs
	return func(ctx context.Context, visit func(x, desired []float64) error) error {
		generator := random.New(seed, probeStream)
		var probe []float64
		return input(ctx, func(x, _ []float64) error {
			probe = slices.Grow(probe[:0], len(x))[:len(x)]
			generator.Gaussian(probe)
			return visit(x, probe)
		})
	}
}
