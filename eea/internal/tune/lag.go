package tune

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"eea/eea/filter"
)

// Old weights flatter a filter only as far as the input and the near-end signal both stay
// correlated over their age. But they are stale too, which counts against a filter that is still
// converging, or that tracks a moving plant. So the lag should be no longer than it need be.
const (
	shortShare = 32 // of the full lag: some 4 ms, which is enough for speech and noise
	// The input needs the full lag if its rms correlation passes either of these.
	mostAtFullLag  = 0.08 // as that of a hum does, even with many harmonics
	mostAtShortLag = 0.5  // or that of a slow artefact
	// staleShare of the error, added by the full lag, shows a plant that moves.
	staleShare = 0.05
	// middleShare of the full lag then judges it.
	middleShare = 8
)

// lagOver returns a share of the full lag.
func (p Problem) lagOver(share int) int {
	if p.IsLagKnown {
		return p.Lag
	}
	return min(p.Lag, max(1, p.Lag/share))
}

// needsFullLag reports whether the input stays correlated for too long for the short lag.
func (p Problem) needsFullLag(ctx context.Context) (bool, error) {
	if p.lagOver(shortShare) == p.Lag {
		return true, nil
	}
	short, full := newCorrelator(p.lagOver(shortShare)), newCorrelator(p.Lag)
	past := make([]float64, 2*p.Lag)
	var energy float64
	err := p.Runs[0].Take(ctx, 0, p.Samples, func(_, b filter.Block) error {
		x := b.X
		past = append(past, x...)
		energy += floats.Dot(x, x)
		short.add(past, len(x))
		full.add(past, len(x))
		past = past[len(x):]
		return nil
	})
	return full.rms() > mostAtFullLag*energy || short.rms() > mostAtShortLag*energy, err
}

// A correlator sums a signal's products at some lags, from one lag to twice that.
type correlator struct {
	lags []int
	sums []float64
}

// newCorrelator spaces the lags unevenly, so that they meet a tone of any period at many phases.
func newCorrelator(lag int) correlator {
	const count = 24
	c := correlator{sums: make([]float64, count)}
	for i := range count {
		c.lags = append(c.lags, int(float64(lag)*math.Exp2(float64(i)/count)))
	}
	return c
}

// add takes a signal whose last n samples are new.
func (c correlator) add(signal []float64, n int) {
	from := len(signal) - n
	for i, lag := range c.lags {
		c.sums[i] += floats.Dot(signal[from:], signal[from-lag:][:n])
	}
}

func (c correlator) rms() float64 { return floats.Norm(c.sums, 2) / math.Sqrt(float64(len(c.sums))) }
