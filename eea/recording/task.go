package recording

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"eea/eea/filter"
	"eea/eea/model"
)

// A Task is an input and the signal that a filter should match with it.
type Task struct {
	Samples int64   // as many as the shorter signal has
	Lengths []int64 // of each signal

	InputPower, DesiredPower float64
	Peak                     float64 // of the desired signal
	// Lag is the least age of the weights that make the held-out error.
	Lag int

	signals []Signal
	taps    []float64
	tones   []model.Tone
}

// NewTask reads through an input and a desired signal, so that any fault is found before
// the work starts. Given taps, it takes the input alone, and they make the desired signal.
func NewTask(ctx context.Context, signals []Signal, taps []float64) (*Task, error) {
	if len(signals)+min(1, len(taps)) != 2 {
		return nil, errors.New("a filter needs an input, and either a desired signal or the taps that make it")
	}
	t := &Task{signals: signals, taps: taps}
	return t, t.measure(ctx)
}

// NewToneTask is NewTask for a desired signal whose input is the sum of some tones.
func NewToneTask(ctx context.Context, desired Signal, tones []model.Tone) (*Task, error) {
	t := &Task{signals: []Signal{desired}, tones: tones}
	return t, t.measure(ctx)
}

func (t *Task) measure(ctx context.Context) (err error) {
	var inputEnergy, desiredEnergy float64
	t.Lengths, err = t.stream(ctx, func(x, d []float64) error {
		inputEnergy += floats.Dot(x, x)
		desiredEnergy += floats.Dot(d, d)
		t.Peak = max(t.Peak, floats.Norm(d, math.Inf(1)))
		return nil
	})
	first, last := t.signals[0].Path, t.signals[len(t.signals)-1].Path
	switch {
	case err != nil:
		return err
	case inputEnergy == 0:
		return fileError(first, errors.New("the input is silent; check the channel"))
	case desiredEnergy == 0:
		return fileError(last, errors.New("the desired signal is silent; check the channel or the taps"))
	}
	t.Samples = slices.Min(t.Lengths)
	t.InputPower = inputEnergy / float64(t.Samples)
	t.DesiredPower = desiredEnergy / float64(t.Samples)
	t.Lag, err = t.lag()
	return err
}

// lag outlasts the correlation of a voice or a heartbeat, unless the recording is too short to spare it.
func (t *Task) lag() (int, error) {
	const (
		perSecond    = 8
		perRecording = 50
		usualRate    = 8000
	)
	first, last := t.signals[0], t.signals[len(t.signals)-1]
	predicts := len(t.signals) == 2 && first.Name() == last.Name() && first.Channel == last.Channel
	if predicts || len(t.taps) > 0 {
		return 0, nil // the desired signal has no part that the filter should leave alone
	}
	rate, err := CommonRate(t.signals...)
	if rate == 0 {
		rate = usualRate
	}
	return max(1, min(rate/perSecond, int(t.Samples/perRecording))), err
}

// Stream passes visit each block of the input and of the desired signal.
func (t *Task) Stream(ctx context.Context, visit func(x, desired []float64) error) error {
	_, err := t.stream(ctx, visit)
	return err
}

func (t *Task) stream(ctx context.Context, visit func(x, d []float64) error) ([]int64, error) {
	var ringing []float64 // what earlier blocks add to the next
	var time int64
	made := make([]float64, BlockSize)
	return Stream(ctx, t.signals, func(blocks [][]float64) error {
		n := len(blocks[0])
		switch {
		case len(t.tones) > 0:
			filter.Tones(made[:n], t.tones, time)
			time += int64(n)
			return visit(made[:n], blocks[0])
		case len(t.taps) == 0:
			return visit(blocks[0], blocks[1])
		}
		d := model.Convolve(t.taps, blocks[0])
		floats.Add(d[:len(ringing)], ringing)
		ringing = d[n:]
		return visit(blocks[0], d[:n])
	})
}

// SafeStep returns a step size with which a guarded filter is stable at any level.
// A delay of D samples lowers the bound on a narrow-band input from 2 to about pi/(2D+1).
func SafeStep(m model.Model) float64 {
	beta := 0.5 / float64(len(m.PathTaps()))
	if m.Algorithm.HasBins() { // each bin's power is 1/N of the regressor's
		beta /= float64(m.N + 2)
	}
	return beta
}

// Run runs a filter over the task, in constant memory. It passes emit each block of the
// output and the error, all finite, or stops with a *DivergenceError. Several errors are interleaved.
func (t *Task) Run(ctx context.Context, f *filter.Filter, emit func(y, e []float64) error) (*Outcome, error) {
	tally := NewTally(t.Samples, t.Peak)
	tally.Start(f, t.Lag)
	_, errors := f.Latest()
	y, e := make([]float64, BlockSize*len(errors)), make([]float64, BlockSize*len(errors))
	err := t.Stream(ctx, func(x, d []float64) error {
		if err := tally.Play(ctx, filter.Block{X: x, Desired: d}, y, e); err != nil {
			return err
		}
		return emit(y[:len(x)*len(errors)], e[:len(x)*len(errors)])
	})
	if err != nil {
		return nil, err
	}
	return tally.Outcome()
}
