package recording

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"
)

func streamAll(t *testing.T, signals ...Signal) (samples [][]float64, lengths []int64) {
	samples = make([][]float64, len(signals))
	lengths, err := Stream(t.Context(), signals, func(blocks [][]float64) error {
		for i, block := range blocks {
			samples[i] = append(samples[i], block...)
			clear(block) // which a visitor may do
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return samples, lengths
}

func TestScaleAndDelay(t *testing.T) {
	const length = 3*BlockSize + 2
	want := pattern(length, 0)
	plain := Signal{Path: save(t, npyFile(fmt.Sprint(length, ","), twoChannels(length)))}
	for _, delay := range []int{0, 1, 7, BlockSize, BlockSize + 1, length - 1, length, length + 9} {
		changed := plain
		changed.Scale = -0.5
		changed.Delay = delay
		got, lengths := streamAll(t, changed, plain)
		late := append(make([]float64, delay), mapped(want, -0.5, 0)...)[:length]
		if !slices.Equal(got[0], late) || !slices.Equal(got[1], want) {
			t.Errorf("a delay of %d gives the wrong samples", delay)
		}
		if !slices.Equal(lengths, []int64{length, length}) {
			t.Errorf("a delay of %d gives the lengths %v", delay, lengths)
		}
	}
}

func TestBadScaleOrDelay(t *testing.T) {
	for want, signals := range map[string][]Signal{
		"`Delay`": {{Delay: -1}, {Delay: MostDelay + 1}},
		"`Scale`": {{Scale: 1e20}, {Scale: math.NaN()}},
	} {
		for _, s := range signals {
			s.Path = "testdata/version1.npy"
			_, err := s.Load(t.Context(), 100)
			expectFault(t, err, want)
		}
	}
}

func TestAVisitorStopsTheStream(t *testing.T) {
	enough := errors.New("enough")
	visits := 0
	_, err := Stream(t.Context(), []Signal{{Path: "testdata/stereo16.flac"}}, func([][]float64) error {
		visits++
		return enough
	})
	if err != enough || visits != 1 {
		t.Errorf("%d visits: %v", visits, err)
	}
}
