package recording

import (
	"context"
	"fmt"
	"slices"
)

// BlockSize is the most samples of a signal that Stream passes at once.
const BlockSize = 4096

// Stream reads some signals side by side, and passes visit an equally long block of
// each, until the shortest ends. visit may change the blocks, which last until it
// returns. Stream returns the whole length of each signal.
func Stream(ctx context.Context, signals []Signal, visit func(blocks [][]float64) error) ([]int64, error) {
	if _, err := CommonRate(signals...); err != nil {
		return nil, err
	}
	files, frames := make([]*file, len(signals)), make([][]float64, len(signals))
	opener := make([]int, len(signals)) // the first signal with the same file
	storage, blocks := make([]float64, BlockSize*len(signals)), make([][]float64, len(signals))
	for i, s := range signals {
		if opener[i] = slices.IndexFunc(signals, func(o Signal) bool { return o.Path == s.Path }); opener[i] == i {
			f, err := open(s.Path)
			if err != nil {
				return nil, err
			}
			defer f.Close()
			files[i], frames[i] = f, make([]float64, BlockSize*f.channels)
		}
		if s.Channel < 0 || s.Channel >= files[opener[i]].channels {
			return nil, fileError(s.Path, fmt.Errorf("has no channel %d", s.Channel+1))
		}
	}
	lengths := make([]int64, len(signals))
	for longest := len(signals); longest > 0; {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		shortest := BlockSize
		longest = 0
		for i, s := range signals {
			if f := files[i]; f != nil {
				n, err := f.read(frames[i][:cap(frames[i])])
				if err != nil {
					return nil, err
				}
				frames[i] = frames[i][:n]
			}
			interleaved, channels := frames[opener[i]], files[opener[i]].channels
			n := len(interleaved) / channels
			for k := range n {
				storage[i*BlockSize+k] = interleaved[k*channels+s.Channel]
			}
			lengths[i] += int64(n)
			shortest, longest = min(shortest, n), max(longest, n)
		}
		if shortest == 0 {
			continue
		}
		for i := range blocks {
			blocks[i] = storage[i*BlockSize:][:shortest]
		}
		if err := visit(blocks); err != nil {
			return nil, err
		}
	}
	return lengths, nil
}

// Load returns all the samples of the signal that Find gives for a name.
func Load(ctx context.Context, name string, mostSamples int) ([]float64, Signal, error) {
	s, err := Find(name)
	if err != nil {
		return nil, s, err
	}
	samples, err := s.Load(ctx, mostSamples)
	return samples, s, err
}

// Load returns all the samples of the signal.
func (s Signal) Load(ctx context.Context, mostSamples int) ([]float64, error) {
	var parts [][]float64
	total := 0
	_, err := Stream(ctx, []Signal{s}, func(blocks [][]float64) error {
		total += len(blocks[0])
		if total > mostSamples {
			const format = "has more than %d samples, which is the limit: use a part of it"
			return fileError(s.Path, fmt.Errorf(format, mostSamples))
		}
		parts = append(parts, slices.Clone(blocks[0]))
		return nil
	})
	if err != nil {
		return nil, err
	}
	return slices.Concat(parts...), nil
}
