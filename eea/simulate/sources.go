package simulate

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

	"eea/eea/internal/graph"
	"eea/eea/internal/lanes"
	"eea/eea/internal/random"
	"eea/eea/model"
)

// sources is the constant description of a model's signals. Each array of taps is from
// lanes.Taps, or nil if it has no part, and takes samples of variance 1.
type sources struct {
	lanes                int
	inputLaw, noiseLaw   random.Sampler
	b, ar, a             []float64
	onX, onU             []float64 // one of which makes the wanted signal
	path                 []float64
	wiener               []float64 // w* through the path, if there is no plant
	tones                []model.Tone
	mean                 float64
	signal, noiseSignal  []float64
	sensor, driftPerStep float64 // standard deviations
	uScale               float64 // that of u, if u is to be kept

	n          int
	settling   int // samples of u before x is stationary
	history    int // samples of x before k = 0 that matter
	primed     int // those of them that the filter holds
	noisePower float64
	power      func(taps []float64) float64 // of x through a filter
}

func checkRecordings(m model.Model, o Options) error {
	if o.Signal != nil && len(m.Desired) > 0 {
		return model.Invalid("Signal",
			"cannot go with `Desired`, which filters the u of a model's input: use `Plant` or `Primary`")
	}
	if power := meanSquare(o.Signal); o.Signal != nil && !(1e-40 <= power && power <= 1e40) {
		return model.Invalid("Signal", "is empty, silent or not finite: its power must be from 1e-40 to 1e40")
	}
	if o.NoiseSignal != nil && !(meanSquare(o.NoiseSignal) <= 1e40) {
		return model.Invalid("NoiseSignal", "is empty or not finite: its power must be at most 1e40")
	}
	return nil
}

// noiseInTaps returns the size of a tap that passes as much power as the noise has.
func (s *sources) noiseInTaps() float64 { return math.Sqrt(s.noisePower / s.power([]float64{1})) }

// wantedPower returns that of d without its noise.
func (s *sources) wantedPower(m model.Model) float64 {
	if s.signal != nil {
		return s.power(m.WantedTaps())
	}
	return m.WantedPower()
}

// keepOnly drops the signals that a file never reads, and has u kept if it reads that.
func (s *sources) keepOnly(needs graph.Needs, m model.Model) {
	s.wiener = nil
	if needs&graph.NeedsU != 0 {
		s.uScale = math.Sqrt(m.InputVar.Float())
	}
	if needs&graph.NeedsD == 0 {
		s.onX, s.onU = nil, nil
	}
	if needs&(graph.NeedsD|graph.NeedsV) == 0 {
		s.a = nil
	}
	if needs&(graph.NeedsD|graph.NeedsX|graph.NeedsU) == 0 {
		s.b, s.ar, s.sensor, s.settling = nil, nil, 0, 0
	}
}

// prime sets the samples of x from before k = 0 that the filter holds.
func (s *sources) prime(samples int) {
	s.primed = samples
	s.history = max(samples, len(s.onX)/s.lanes-1, len(s.wiener)/s.lanes-1)
}

func meanSquare(x []float64) float64 { return floats.Dot(x, x) / float64(len(x)) }

func newSources(m model.Model, o Options, optimum []float64, runs int) (*sources, error) {
	taps := func(numbers []model.Number, variance float64) []float64 {
		if len(numbers) == 0 || variance == 0 {
			return nil
		}
		values := model.Floats(numbers)
		floats.Scale(math.Sqrt(variance), values)
		return lanes.Taps(values, runs)
	}
	s := &sources{
		lanes: runs, n: m.N, inputLaw: random.NewSampler(m.Input.Distribution()),
		noiseLaw: random.NewSampler(m.Noise.Distribution()),
		onU:      taps(m.Desired, m.InputVar.Float()), path: taps(m.PathTaps(), 1),
		signal: o.Signal, noiseSignal: o.NoiseSignal,
		sensor: math.Sqrt(m.SensorVar.Float()), driftPerStep: math.Sqrt(m.DriftVar.Float()),
		noisePower: m.NoisePower(),
		power:      func(taps []float64) float64 { return m.FilteredAutocorrelation(taps, 1)[0] },
	}
	if s.onU == nil {
		s.onX = lanes.Taps(m.WantedTaps(), runs)
	}
	if !m.HasPlant() {
		s.wiener = lanes.Taps(model.Convolve(model.Floats(m.PathTaps()), optimum), runs)
	}
	s.prime(m.N + len(m.EstimateTaps()) - 2)
	if o.NoiseSignal != nil {
		s.noisePower = meanSquare(o.NoiseSignal)
	} else {
		s.a = taps(m.A, m.NoiseVar.Float())
	}
	if o.Signal != nil {
		s.power = func(taps []float64) float64 {
			filtered := model.Convolve(taps, o.Signal)
			return floats.Dot(filtered, filtered)/float64(len(o.Signal)) + m.SensorVar.Float()*floats.Dot(taps, taps)
		}
		return s, nil
	}
	s.tones, s.mean = m.Tones, m.InputMean.Float()
	if !m.InputVar.IsZero() {
		memory, err := arMemory(m)
		if err != nil {
			return nil, err
		}
		s.b, s.ar = taps(m.B, m.InputVar.Float()), taps(m.AR, 1)
		s.settling = max(memory+len(m.B), len(m.Desired)) - 1
	}
	return s, nil
}

// arMemory returns the samples after which the autoregression has forgotten its start: the
// energy of its response beyond them is below 1e-10 of the whole.
func arMemory(m model.Model) (int, error) {
	if len(m.AR) == 0 {
		return 0, nil
	}
	m.B = model.Numbers(1)
	for n := max(16, len(m.AR)); n <= 1<<22 && n <= 1<<27/len(m.AR); n *= 2 {
		if h := m.Response(2 * n); floats.Dot(h[n:], h[n:]) <= 1e-10*floats.Dot(h, h) {
			return n, nil
		}
	}
	return 0, errors.New("the input of `AR` takes too long to become stationary: " +
		"move its poles away from the unit circle, or use `Tones` or `Signal`")
}
