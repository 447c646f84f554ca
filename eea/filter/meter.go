package filter

import "math"

// least is added to every running power. It is far below any signal, and keeps the powers
// from being zero or denormal in silence.
const least = 1e-100

const (
	// memory is the number of samples over which long-run levels are kept.
	memory      = 1 << 17
	reviewEvery = 16 // samples
	// The guard adds to each power these shares of the input's long-run level, and of the
	// input power that would explain the error.
	levelShare = 1e-4
	errorShare = 0.25
	// useless is the share of the desired signal's power that weights fitted to noise leave, at least.
	useless = 0.7
)

// A meter measures the signals of one run. The input is what the update sees, which under a
// path is the source filtered by the estimate. Whatever it gives scales with the signals, so
// nothing depends on their units.
type meter struct {
	source, input, desired, error float64 // recent powers
	peak                          float64 // of the source's power, slowly falling
	noise                         float64 // the least of the error's power, slowly rising
	age                           float64 // in time constants of the recent powers

	shrink float64 // the guard's factor on the weights, at the latest sample

	// Long-run sums of the input's power times 1, itself and the desired signal's. Weighting
	// by that power keeps pauses from lowering the level or raising the gain.
	weight, byInput, byDesired float64
	level                      float64 // the input's power while it is active
	loss                       float64 // that over the desired signal's, which estimates 1 / |w*|^2
}

func smooth(power, rate, x float64) float64 { return (1-rate)*power + (rate*x*x + least) }

// hearSource returns the factor by which to shrink the weights. Weights that hardly reduce
// the error have been fitted to noise while the source was faint, so when it grows louder
// than ever their output is held at the power that it had.
func (m *meter) hearSource(rate, source float64) (shrink float64) {
	m.source = smooth(m.source, rate, source)
	if peak := m.peak; m.source > peak {
		m.peak = m.source
		if m.error > useless*m.desired {
			return math.Sqrt(peak / m.source)
		}
	}
	return 1
}

func (m *meter) hear(rate, input, desired, e float64) {
	m.input = smooth(m.input, rate, input)
	m.desired = smooth(m.desired, rate, desired)
	m.error = smooth(m.error, rate, e)
}

// review updates the long-run figures.
func (m *meter) review(rate float64) {
	const forget = float64(reviewEvery) / memory
	const settled = 4 // the age from which the recent powers can be trusted
	m.weight = (1-forget)*m.weight + m.input
	m.byInput = (1-forget)*m.byInput + m.input*m.input
	m.byDesired = (1-forget)*m.byDesired + m.input*m.desired
	m.level = m.byInput / m.weight
	m.loss = m.byInput / m.byDesired
	m.peak *= 1 - forget
	m.noise = m.noise*(1+8*forget) + 1e-6*forget*m.error
	m.age += reviewEvery * rate
	if m.age < settled || m.error < m.noise {
		m.noise = m.error
	}
}

// floor is what the guard adds to each power. An input below it says little about the plant.
func (m *meter) floor() float64 { return levelShare*m.level + errorShare*m.loss*m.error }
