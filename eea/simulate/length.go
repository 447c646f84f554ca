package simulate

// A Length is how long runs must be for a divergence to show, and how long they can be.
type Length struct {
	Needed     float64 // updates
	Cause      Cause   // of that need
	Iterations int     // Needed, or the fewer that the limit on work allows
	MostTrials int     // runs of that length within the limit, and at least FewestTrials
}

// IsCapped reports whether the runs are shorter than they need to be.
func (l Length) IsCapped() bool { return l.Needed >= float64(l.Iterations+1) }

// A Cause is what needs the longest runs.
type Cause string

// The causes.
const (
	Shortest    Cause = "shortest"     // nothing needs more than ShortestDivergence
	SlowestMode Cause = "slowest_mode" // TimeConstants of it
	Delay       Cause = "delay"        // Spans of the filter and its path
	Recording   Cause = "recording"    // one pass, so that every run meets its loudest part
)

const (
	// ShortestDivergence gives bursts a chance where every mode is fast.
	ShortestDivergence = 10_000
	// TimeConstants is the length of a run, in those of the slowest mode. Half way, the start's
	// share of the MSD is e^-24, and a mode that grows has long since passed any limit.
	TimeConstants = 24
	// Spans is the length of a run, in the taps of the filter and its path. A step that is too large
	// by a share s multiplies the error's power by about exp(4 s) in a span, so 1% gains 40 dB in this.
	Spans = 250
	// FewestTrials is the number of runs of the greatest length that fit in the limit on work. Where a
	// mode grows slowly, every run diverges in the end, so length shows more than numbers do.
	FewestTrials = 32

	// mostDivergenceWork bounds runs times updates times their cost, for each step size.
	mostDivergenceWork = 1 << 35
	// updateOverhead is the cost of an update that does not grow with the taps.
	updateOverhead = 32
)

// DivergenceLength returns one length for all the step sizes, so that their shares can be compared.
// It does not depend on the trials.
func (s *Simulation) DivergenceLength(steps ...float64) Length {
	l := Length{Needed: ShortestDivergence, Cause: Shortest}
	need := func(updates float64, cause Cause) {
		if updates > l.Needed {
			l.Needed = updates
			l.Cause = cause
		}
	}
	size := s.subject.shape()
	need(Spans*float64(size.span), Delay)
	need(float64(max(len(s.options.Signal), len(s.options.NoiseSignal))), Recording)
	if beta := leastPositive(steps); beta > 0 {
		need(TimeConstants/s.subject.rate(beta), SlowestMode)
	}
	updates := mostDivergenceWork / float64(size.cost+updateOverhead)
	l.Iterations = int(min(l.Needed, max(ShortestDivergence, updates/FewestTrials)))
	l.MostTrials = max(FewestTrials, int(updates/float64(l.Iterations)))
	return l
}

// leastPositive returns 0 if no value is positive.
func leastPositive(values []float64) (least float64) {
	for _, x := range values {
		if x > 0 && (least == 0 || x < least) {
			least = x
		}
	}
	return least
}
