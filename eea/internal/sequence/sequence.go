// Package sequence chooses a step size for each update, and keeps two promises about them: under 1
// in 1,000 runs diverge, and the last MSD is no worse than that of the best constant step, to 0.1 dB.
//
// Where the moments are exact, they choose the steps (exact.go), and only the divergence is simulated,
// since no moment shows it. Elsewhere a search compares sequences on simulated runs (search.go).
// Either way, the runs that judge a sequence are fresh: none of them took part in its choice.
package sequence

import (
	"cmp"
	"errors"
	"math"

	"github.com/dustin/go-humanize"

	"eea/eea/internal/method"
	"eea/eea/model"
	"eea/eea/simulate"
)

// A Problem says which sequence is wanted.
type Problem struct {
	method.Subject
	Iterations int
	Objective  method.Objective
	MaxStep    float64 // 0 is no limit
	MaxPeak    float64 // for the MSD; 0 is PeakRatio times the peak of a plain sequence
	// Open returns a simulation of the filter. It is given Trials, Seed and Progress, and adds the rest.
	Open func(simulate.Options) (*simulate.Simulation, error)
	Seed uint64
}

// PeakRatio is the default bound on the MSD of a search, over the peak of the one-step rule or,
// in a simulation, of the best constant step.
const PeakRatio = 2

func (p Problem) highestStep() float64 { return cmp.Or(p.MaxStep, math.Inf(1)) }

// peakBound returns the bound on the MSD, given the peak of a plain sequence.
func (p Problem) peakBound(plain float64) float64 { return cmp.Or(p.MaxPeak, PeakRatio*plain) }

// checkPeak refuses a bound below a peak that cannot be avoided.
func (p Problem) checkPeak(unavoidable float64) error {
	const rounding = 1e-12
	if p.MaxPeak > 0 && p.MaxPeak < unavoidable*(1-rounding) {
		const format = "is %g, but the MSD reaches %.6g at the start or under the most cautious steps: raise it"
		return model.Invalid("MaxPeak", format, p.MaxPeak, unavoidable)
	}
	return nil
}

// CheckMemory refuses a length at which so many sequences do not fit.
func (p Problem) CheckMemory(sequences int) error {
	if need := 8 * int64(sequences) * int64(p.Iterations); need > p.MaxMemory {
		const format = "so many step sizes need %s of memory: use fewer, or a larger `MaxMemory`"
		return model.Invalid("Iterations", format, humanize.IBytes(uint64(need)))
	}
	return nil
}

// A Constant is the constant step size with the least last MSD.
type Constant struct {
	Beta    float64
	MSD     simulate.Estimate
	IsExact bool // and so has no standard error
}

// Beats reports whether the constant ends more than 0.1 dB below an MSD. Less is a tie, in which the
// published one-step rule stands.
func (c Constant) Beats(msd float64) bool { return 10*math.Log10(msd/c.MSD.Mean) > 0.1 }

// mostAttempts bounds the times that a sequence is made more cautious.
const mostAttempts = 20

// ErrNeverSafe says that runs diverge however short the steps.
var ErrNeverSafe = errors.New("even with far shorter steps, more than 1 run in 1,000 passes the limits of " +
	"`Question: simulate, Divergence`, so no sequence is safe: look for clicks in the signals")
