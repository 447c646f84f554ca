package theory

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/floats"

	"eea/eea/model"
	"eea/solver"
)

// A Tone is LMS with a tone for its input, with no assumption of independence.
//
// The regressor is cos(t) c + sin(t) s for two fixed, orthogonal vectors, where t advances by
// the frequency. On their plane the update is a periodic linear map of the weights and of the
// outputs still in the path. The mean square over the random phase grows as the worst phase does.
type Tone struct {
	axes     []float64  // the lengths of c and s; N = 1 has no s
	estimate complex128 // the response of the path's estimate at the tone's frequency
	path     []float64  // oldest first
	leak     float64
	filtered bool // whether there is a path
	outside  bool // whether the weights have a part off the plane, which only a leak moves

	turns   []complex128 // exp(i t) over a period
	rounded bool         // whether the frequency was moved, to shorten the period
}

const (
	// A longer period is cut to this, a prime, so that the phase still covers the circle.
	longestPeriod = 65537
	// The time to find a bound grows as the square of the path's length.
	mostTonePath = 1024
	// The map that growth analyses lasts at least this many lengths of the path. A longer one
	// costs more for each product, and leaves fewer modes to find.
	settling = 8
	// The outputs of a stretch of steps are written in a row, and then the last are moved back to
	// the start. A longer stretch moves them less often, and takes more of the cache.
	stretch = 1024
)

// NewTone takes a valid model that has a Tone.
func NewTone(m model.Model) (*Tone, error) {
	a, path := m.Algorithm, model.Floats(m.PathTaps())
	switch {
	case !a.IsLMS() || !m.HasEqualBins([]float64{1}):
		return nil, model.Invalid("Tones", "has a bound only for LMS, with `Leak` and `Path`")
	case !m.SensorVar.IsZero():
		return nil, model.Invalid("SensorVar", "makes a tone random, "+
			"so that it has no bound here")
	case len(path) > mostTonePath:
		return nil, model.Invalid("Path",
			"has %d taps, and the limit for a tone's bound is %d", len(path), mostTonePath)
	}
	omega := 2 * math.Pi * m.Tones[0].Frequency.Float()
	t := &Tone{
		axes:     make([]float64, 2),
		path:     reversed(path),
		filtered: m.HasPath(),
		outside:  m.N > 2,
	}
	t.leak = m.Leak.Float() + newSetting(m, []float64{1}, false).penalty[0]
	// Time is measured from the middle tap, which makes c and s orthogonal.
	for i := range m.N {
		sin, cos := math.Sincos(omega * (float64(i) - float64(m.N-1)/2))
		t.axes[0] += cos * cos
		t.axes[1] += sin * sin
	}
	amplitude := m.Tones[0].Amplitude.Float()
	t.axes = each(t.axes[:min(m.N, 2)], func(x float64) float64 { return amplitude * math.Sqrt(x) })
	taps := model.Floats(m.EstimateTaps())
	for d, tap := range taps {
		t.estimate += cmplx.Rect(tap, -omega*float64(d))
	}
	const null = 1e-12 // a response this small beside the taps may be all rounding
	if cmplx.Abs(t.estimate) < null*floats.Norm(taps, 1) {
		return nil, model.Invalid("PathEstimate", "passes nothing at the tone's frequency, "+
			"so the filter would have nothing to learn from")
	}

	// The map repeats when t has advanced by a multiple of pi, but for the sign of the outputs.
	halves := new(big.Rat).Add(m.Tones[0].Frequency.Rat(), m.Tones[0].Frequency.Rat())
	t.rounded = halves.Denom().Cmp(big.NewInt(longestPeriod)) > 0
	if t.rounded {
		nearest := math.Round(omega / math.Pi * longestPeriod)
		halves.SetFrac64(int64(min(max(1, nearest), longestPeriod-1)), longestPeriod)
	}
	step, period := halves.Num().Int64(), halves.Denom().Int64()
	t.turns = make([]complex128, period*(1+step%2))
	for k := range t.turns {
		t.turns[k] = cmplx.Rect(1, math.Pi*float64(int64(k)*step%(2*period))/float64(period))
	}
	return t, nil
}

// Exact reports whether the tone's period was short enough to follow. Otherwise the results
// are estimates, for a frequency within 1e-5 of it.
func (t *Tone) Exact() bool { return !t.rounded }

// Random returns the modes of a Gaussian input with the same covariance, under the
// independence assumption, and without the path's delay.
func (t *Tone) Random() *Modes {
	gain := cmplx.Abs(t.estimate)
	const leastPower = 1e-100 // the theory divides by the power of each mode
	b := diagonal(each(t.axes, func(x float64) float64 { return max(gain*gain*x*x/2, leastPower) }))
	rate := diagonal(each(b.data, func(x float64) float64 { return x + t.leak }))
	return &Modes{rate: rate, update: b, heard: b, cross: b}
}

// run advances a state, which is the weights and then the past outputs, by some periods. It
// leaves that a unit vector, and returns the logarithm of the length that it had. It
// overwrites outputs, which has room for the path's delay and a stretch.
func (t *Tone) run(state, outputs []float64, beta, phase float64, periods int) (logLength float64) {
	// The state is rescaled outside these sizes, which leaves a step room to grow.
	const tiny, huge = 1e-50, 1e50
	weights, delay := len(t.axes), len(t.path)-1
	unit := floats.Max(t.axes) // outputs are in this unit, to be like the weights in size
	var w, axes [2]float64
	copy(axes[:], t.axes)
	floats.Scale(1/unit, axes[:])
	copy(w[:], state[:weights])
	copy(outputs, state[weights:])
	rescale := func(outputs []float64) {
		size := max(math.Abs(w[0]), math.Abs(w[1]), floats.Norm(outputs, math.Inf(1)))
		if size > 0 {
			floats.Scale(1/size, w[:])
			floats.Scale(1/size, outputs)
			logLength += math.Log(size)
		}
	}
	start, keep := cmplx.Rect(1, phase), 1-beta*t.leak
	gain := t.estimate * complex(beta*unit*unit, 0)
	for range periods {
		for turns := range slices.Chunk(t.turns, stretch) {
			for k, turn := range turns {
				x, line := start*turn, outputs[k:k+delay+1]
				line[delay] = axes[0]*real(x)*w[0] + axes[1]*imag(x)*w[1]
				e, u := floats.Dot(t.path, line), gain*x
				w[0] = keep*w[0] - axes[0]*real(u)*e
				w[1] = keep*w[1] - axes[1]*imag(u)*e
				if size := math.Abs(w[0]) + math.Abs(w[1]); size > huge || size < tiny {
					rescale(line[1:])
				}
			}
			copy(outputs, outputs[len(turns):][:delay])
		}
	}
	copy(state, w[:weights])
	copy(state[weights:], outputs)
	length := math.Sqrt(floats.Dot(state, state))
	if length > 0 {
		floats.Scale(1/length, state)
	}
	return logLength + math.Log(length)
}

// growth returns the logarithm of the growth of the weights in one step, at one phase, by
// Arnoldi's method on a map long enough that few of the path's modes survive it.
func (t *Tone) growth(beta, phase float64) float64 {
	const (
		mostProducts = 30  // trades time against the number of modes that may survive
		mostLogScale = 300 // the square of e^300 is still within floating point
	)
	delay := len(t.path) - 1
	periods := 1 + settling*delay/len(t.turns)
	start := make([]float64, len(t.axes)+delay)
	for i := range start { // with no pattern, so that it excites every mode
		start[i] = math.Sin(float64((i + 1) * (i + 1)))
	}
	outputs := make([]float64, delay+min(stretch, len(t.turns)))
	// The map's size may be far beyond floating point, so its unit is the first image's length.
	logUnit, isFirst := 0.0, true
	scaled := func(dst, state []float64) {
		copy(dst, state)
		logLength := t.run(dst, outputs, beta, phase, periods)
		if isFirst {
			logUnit, isFirst = logLength, false
		}
		floats.Scale(math.Exp(min(logLength-logUnit, mostLogScale)), dst)
	}
	radius := solver.ProjectedRadius(scaled, start, min(len(start), mostProducts))
	if !isFinite(logUnit) {
		return logUnit
	}
	return (logUnit + math.Log(radius)) / float64(periods*len(t.turns))
}

// work is about the number of multiplications in one growth. It only sets how finely the searches
// look, so its figures are rough: 8 products, each with the overhead of 100 steps, and 20
// multiplications in a step besides the path's.
func (t *Tone) work() float64 {
	products := min(len(t.path)+1, 8)
	steps := len(t.turns) + settling*len(t.path) + 100
	return float64(products * steps * (len(t.path) + 20))
}

// worst returns the phase with the most growth, and that growth. Phases that differ by a
// step of the tone are alike. It looks between the points of its grid only if asked.
func (t *Tone) worst(ctx context.Context, beta float64, closely bool) (phase, growth float64) {
	const (
		// The grid has as many points as some multiplications pay for, within limits. More would
		// take longer, and be less likely to miss a narrow peak.
		effort                  = 2e5
		leastPoints, mostPoints = 2, 16
		// The growth is flat at its peak, so this share of the spacing gives it twice the digits.
		tolerance = 1e-5
	)
	points := int(min(max(leastPoints, effort/t.work()), mostPoints))
	spacing := 2 * math.Pi / float64(len(t.turns)*points)
	at := func(phase float64) float64 {
		if ctx.Err() != nil {
			return math.Inf(1)
		}
		return t.growth(beta, phase)
	}
	growth = math.Inf(-1)
	for i := range points {
		if g := at(spacing * float64(i)); g > growth {
			phase, growth = spacing*float64(i), g
		}
	}
	if closely {
		decay := func(phase float64) float64 { return -at(phase) }
		phase = solver.GoldenSection(decay, phase, spacing, tolerance*spacing)
		growth = at(phase)
	}
	return phase, growth
}

// Contractive returns 2 / (max |X|^2 + leak), or 0 under a path. Below it no update can lengthen
// the weights. Between it and the Bound they may surge in each cycle, by any factor.
func (t *Tone) Contractive() float64 {
	if t.filtered {
		return 0
	}
	return 2 * t.scale()
}

// scale returns a step size somewhat below the usual bound.
func (t *Tone) scale() float64 {
	longest := floats.Max(t.axes)
	gain := float64(len(t.path)) * floats.Norm(t.path, 1) * cmplx.Abs(t.estimate)
	return 1 / (gain*longest*longest + t.leak)
}

// LogGrowth returns the logarithm of the factor by which the weights grow in one step, at the
// worst phase. Weights off the plane count only if they leak, since otherwise they never move.
func (t *Tone) LogGrowth(ctx context.Context, beta float64) (float64, error) {
	// Beyond these limits, the factor's logarithm goes as beta, and the factor itself as beta.
	// Rounding would hide a smaller growth, and a larger one could overflow within a step.
	at := min(max(beta, 1e-7*t.scale()), 1e30*t.scale())
	_, growth := t.worst(ctx, at, true)
	if beta < at {
		growth *= beta / at
	} else {
		growth += math.Log(beta) - math.Log(at)
	}
	if pull := beta * t.leak; t.outside && t.leak > 0 {
		growth = max(growth, math.Log1p(max(-pull, pull-2)))
	}
	return growth, ctx.Err()
}

// Bound returns the smallest step size at which the weights grow at some phase. Stable and
// unstable ranges can alternate, so it climbs in small steps before it bisects.
func (t *Tone) Bound(ctx context.Context) (float64, error) {
	const (
		// The climb starts just inside the range that is known to be stable.
		inside = 0.999
		// Its stride is finer where a growth is cheap. These figures trade time against the
		// width of an unstable range that it may step over.
		leastStride, mostStride, effort = 0.002, 0.08, 5e7
		// It gives up at this multiple of the usual bound.
		highest = 1e9
	)
	lo := inside * t.Contractive()
	if t.filtered {
		var err error
		lo, err = t.stableStep(ctx)
		if err != nil {
			return 0, err
		}
	}
	stride := 1 + min(max(leastStride, t.work()/effort), mostStride)
	hi := lo * stride
	for !t.unstable(ctx, hi) {
		if hi > highest*t.scale() {
			return 0, solver.ErrAlwaysStable
		}
		lo = hi
		hi *= stride
	}
	bound := t.narrow(ctx, lo, hi, stride)
	if t.outside && t.leak > 0 {
		bound = min(bound, 2/t.leak)
	}
	return bound, ctx.Err()
}

// leastGrowth is the growth that counts as unstable. Rounding can give less to a mode that
// neither grows nor decays.
const leastGrowth = 1e-13

// unstable reports whether the weights grow at some phase of the grid.
func (t *Tone) unstable(ctx context.Context, beta float64) bool {
	_, growth := t.worst(ctx, beta, false)
	return growth > leastGrowth
}

// stableStep returns a stable step size under a path, where none is known in advance.
func (t *Tone) stableStep(ctx context.Context) (float64, error) {
	const (
		fall   = 4    // a larger factor takes fewer trials, and leaves a longer climb
		lowest = 1e-6 // of the usual bound: so slow a filter does not feel the path's delay
	)
	beta := t.scale() / 2
	for t.unstable(ctx, beta) && ctx.Err() == nil {
		if beta < lowest*t.scale() {
			return 0, fmt.Errorf("%w, since the path's estimate is more than 90 degrees out "+
				"at the tone's frequency: improve it, or add `Leak`", solver.ErrNeverStable)
		}
		beta /= fall
	}
	return beta, nil
}

// narrow returns the bound, given an unstable step size hi, and one lo that is a stride below it
// and stable on the grid of phases. It bisects at the worst phase, and then finds that again.
func (t *Tone) narrow(ctx context.Context, lo, hi, stride float64) float64 {
	const (
		// The worst phase moves with the step size, but the bound is flat in it. So after a
		// round that moves the bound by this share, the next would move it by about the square.
		settled = 1e-6
		// The bisection goes two digits beyond the 9 of a bound.
		tolerance = 1e-11
	)
	last := math.Inf(1)
	for last-hi > settled*hi && ctx.Err() == nil {
		last = hi
		phase, _ := t.worst(ctx, hi, true)
		for t.growth(lo, phase) > leastGrowth && ctx.Err() == nil {
			lo /= stride
		}
		for below := lo; hi-below > tolerance*hi && ctx.Err() == nil; {
			if middle := (below + hi) / 2; t.growth(middle, phase) > leastGrowth {
				hi = middle
			} else {
				below = middle
			}
		}
	}
	return hi
}
