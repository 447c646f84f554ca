package simulate

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"eea/eea/internal/lanes"
	"eea/eea/internal/random"
)

// signals draws the signals of a batch.
type signals struct {
	*sources
	g             *random.Generator
	x, v, desired []float64 // the drawn rows; desired includes v
	u             []float64 // zeros, unless it is kept
	least         []float64 // the error of the Wiener solution; v itself under a plant

	b, ar, a, onX, onU, wiener *lanes.FIR
	inputPlayer, noisePlayer   player
	cos, sin                   []float64 // a row for each tone: of each run's phase, times the amplitude
	time                       int
	drift                      *drift
	scratch                    []float64
}

func (s *sources) fir(taps []float64) *lanes.FIR {
	if taps == nil {
		return nil
	}
	return lanes.NewFIR(taps, s.lanes)
}

func (s *sources) newSignals(rows int) *signals {
	array := func(rows int) []float64 { return make([]float64, rows*s.lanes) }
	z := &signals{
		sources: s, u: array(rows), x: array(rows), v: array(rows), desired: array(rows), scratch: array(1),
		cos: array(len(s.tones)), sin: array(len(s.tones)),
		b: s.fir(s.b), ar: s.fir(s.ar), a: s.fir(s.a), onX: s.fir(s.onX), onU: s.fir(s.onU),
		inputPlayer: player{s.signal, make([]int, s.lanes)},
		noisePlayer: player{s.noiseSignal, make([]int, s.lanes)},
	}
	z.least = z.v
	if s.wiener != nil {
		z.wiener, z.least = s.fir(s.wiener), array(rows)
	}
	if s.driftPerStep > 0 {
		z.drift = &drift{array(s.n), array(s.n), lanes.NewLine(s.n, s.lanes), s.fir(s.path)}
	}
	return z
}

func (s *sources) at(array []float64, row int) []float64 { return array[row*s.lanes:][:s.lanes] }

// restart draws the past of new runs, and passes to prime the part of x that a filter holds.
func (s *signals) restart(ctx context.Context, g *random.Generator, iterations int, prime func(x []float64)) error {
	s.g, s.time = g, 0
	s.inputPlayer.cue(g, s.history+iterations)
	s.noisePlayer.cue(g, iterations)
	for i := range s.cos {
		amplitude := s.tones[i/s.lanes].Amplitude.Float()
		sin, cos := math.Sincos(2 * math.Pi * g.Float64())
		s.cos[i], s.sin[i] = amplitude*cos, amplitude*sin
	}
	if s.a != nil {
		s.noiseLaw(g, s.a.Window())
	}
	if s.ar != nil {
		s.ar.Reset()
	}
	if s.drift != nil {
		clear(s.drift.offset)
		s.drift.path.Reset()
	}
	x := s.at(s.x, 0)
	for ago := s.settling + s.history; ago > 0; ago-- {
		if ago%16 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		if ago > s.history {
			s.drawU(0)
			continue
		}
		s.drawX(0)
		if ago <= s.primed {
			prime(x)
		}
	}
	return nil
}

// drawU feeds the filters of u. The autoregression comes before b, which gives the same x.
func (s *signals) drawU(row int) {
	u := s.b.Advance()
	s.inputLaw(s.g, u)
	if s.uScale > 0 {
		lanes.Mix(s.at(s.u, row), u, u, s.uScale, 0)
	}
	if s.onU != nil {
		s.onU.Push(u)
	}
	if s.ar != nil {
		s.ar.Output(s.scratch)
		lanes.Mix(u, u, s.scratch, 1, 1)
		s.ar.Push(u)
	}
}

// drawX sets a row to the next input, and feeds the filters of x.
func (s *signals) drawX(row int) {
	x := s.at(s.x, row)
	switch {
	case s.signal != nil:
		s.inputPlayer.play(x)
	case s.b == nil:
		clear(x)
	default:
		s.drawU(row)
		s.b.Output(x)
	}
	s.addTones(x)
	if s.mean != 0 {
		floats.AddConst(s.mean, x)
	}
	if s.sensor > 0 {
		s.noiseLaw(s.g, s.scratch)
		lanes.Mix(x, x, s.scratch, 1, s.sensor)
	}
	if s.onX != nil {
		s.onX.Push(x)
	}
	if s.wiener != nil {
		s.wiener.Push(x)
	}
	if s.drift != nil {
		s.drift.x.Push(x)
	}
}

// addTones adds the next sample of each tone: cos(t + phase) = cos t cos phase - sin t sin phase.
func (s *signals) addTones(x []float64) {
	for i, tone := range s.tones {
		_, cycle := math.Modf(tone.Frequency.Float() * float64(s.time))
		sin, cos := math.Sincos(2 * math.Pi * cycle)
		lanes.Mix(s.scratch, s.at(s.cos, i), s.at(s.sin, i), cos, -sin)
		lanes.Mix(x, x, s.scratch, 1, 1)
	}
	s.time++
}

func (s *signals) draw(rows int) {
	for row := range rows {
		v, wanted := s.at(s.v, row), s.at(s.desired, row)
		s.drawX(row)
		switch {
		case s.onX != nil:
			s.onX.Output(wanted)
		case s.onU != nil:
			s.onU.Output(wanted)
		default:
			clear(wanted)
		}
		if s.wiener != nil {
			s.wiener.Output(s.scratch)
			lanes.Mix(s.at(s.least, row), wanted, s.scratch, 1, -1)
		}
		if s.drift != nil {
			s.drift.advance(s.g, s.driftPerStep, s.scratch)
			lanes.Mix(wanted, wanted, s.scratch, 1, 1)
		}
		if s.noiseSignal != nil {
			s.noisePlayer.play(v)
		} else if s.a != nil {
			s.noiseLaw(s.g, s.a.Advance())
			s.a.Output(v)
		}
	}
	lanes.Mix(s.desired[:rows*s.lanes], s.desired, s.v, 1, 1)
	if s.wiener != nil {
		lanes.Mix(s.least[:rows*s.lanes], s.least, s.v, 1, 1)
	}
}

// A drift is the random walk of w*.
type drift struct {
	offset, step []float64 // arrays, in the order of the line
	x            lanes.Line
	path         *lanes.FIR
}

// advance sets a row to what the walk adds to the wanted signal, and takes a step.
func (d *drift) advance(g *random.Generator, size float64, row []float64) {
	lanes.Dot(row, d.offset, d.x.Window())
	d.path.Apply(row, row)
	g.Gaussian(d.step)
	lanes.Mix(d.offset, d.offset, d.step, 1, size)
}

// A player plays a recording to each run, in a loop.
type player struct {
	samples   []float64
	positions []int
}

// cue chooses random offsets. They leave so many samples to play if the recording has those, which
// spares the runs the jump from its end to its start.
func (p player) cue(g *random.Generator, length int) {
	if p.samples == nil {
		return
	}
	offsets := len(p.samples)
	if length <= len(p.samples) {
		offsets -= length - 1
	}
	for run := range p.positions {
		p.positions[run] = g.IntN(offsets)
	}
}

func (p player) play(row []float64) {
	for run, at := range p.positions {
		if at == len(p.samples) {
			at = 0
		}
		row[run], p.positions[run] = p.samples[at], at+1
	}
}
