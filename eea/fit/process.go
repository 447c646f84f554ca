package fit

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"eea/eea/model"
)

// A Process is a signal fitted as i.i.d. samples through some taps. It has the measured
// power about the mean, and as nearly as can be the measured kurtosis.
type Process struct {
	Taps     []float64
	Variance float64   // of the i.i.d. samples
	Law      model.Law // of the same
	Kurtosis float64   // the estimate that chose the law

	Mean, Power float64
	// The spectra lie on an even grid from 0 to half the sample rate. Each averages to Power.
	Measured, Fitted []float64
	Misfit           float64 // the rms distance between them, beyond chance, in dB

	samples float64
	shape   shape
	levels  levels
	crest   float64 // the furthest sample from the mean, in deviations
	moves   bool    // the spectrum changes with time
}

// fitProcess fits a recording of one signal with a number of taps, or 0 to choose it.
func fitProcess(ctx context.Context, signal Recording, e extent, length int) (*Process, error) {
	signal = signal.centred(e)
	p := &Process{Mean: e.mean, Power: e.power(), samples: float64(e.n), levels: levels{power: e.power()}}
	p.crest = max(e.high-e.mean, e.mean-e.low) / math.Sqrt(p.Power)
	p.shape.scale = 1 / math.Sqrt(p.Power)
	observed := Recording(func(visit func([][]float64) error) error {
		return signal(func(blocks [][]float64) error {
			p.shape.add(blocks[0])
			p.levels.add(blocks[0])
			return visit(blocks)
		})
	})
	measured, err := measureSpectrum(observed, e.n, length)
	if err != nil {
		return nil, err
	}
	if p.moves, err = spectrumMoves(signal, e.n); err != nil {
		return nil, err
	}
	taps, err := measured.bestTaps(ctx, length)
	if err != nil {
		return nil, err
	}
	if p.Taps, err = choosePhase(signal, taps, measured.misfit(taps) <= poorFit); err != nil {
		return nil, err
	}
	p.Misfit, p.Measured, p.Fitted = measured.misfit(p.Taps), measured.density, measured.of(p.Taps)
	floats.Scale(p.Power, p.Measured)
	floats.Scale(p.Power, p.Fitted)
	p.Variance = p.Power / floats.Dot(p.Taps, p.Taps)
	return p, p.fitLaw(signal)
}
