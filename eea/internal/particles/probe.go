package particles

import (
	"cmp"
	"context"
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/floats"

	"eea/eea/internal/evaluate"
	"eea/eea/internal/random"
)

// The log of the chance that Gaussian noise follows a signal falls in proportion to that signal's energy. So
// the harm of a beat is the log of the growth that it causes, over its energy. That only ranks first guesses.

// A probe is a beat with its harm.
type probe struct {
	beat
	harm float64
}

// worstBeats returns up to two beats that do more harm at a step size than those of the rates on either side.
// Slow ones are left out, since they are as plain runs.
func (d *dynamics) worstBeats(ctx context.Context, beta float64) []beat {
	const (
		rateRatio = 1.35 // a peak of harm is about an octave wide
		rival     = 0.75 // of the most harm: the ranking is in doubt by about so much
	)
	var byRate []probe
	for rate := math.Pi / 2; rate > 2*math.Pi/float64(d.leastMemory()); rate /= rateRatio {
		byRate = append(byRate, d.worstAt(ctx, rate, beta))
	}
	var peaks []probe
	for i, p := range byRate[:len(byRate)-1] {
		if p.harm > byRate[i+1].harm && p.harm >= byRate[max(i-1, 0)].harm {
			peaks = append(peaks, p)
		}
	}
	slices.SortStableFunc(peaks, func(p, q probe) int { return cmp.Compare(q.harm, p.harm) })
	var worst []beat
	for _, p := range peaks[:min(len(peaks), 2)] {
		if p.harm > rival*peaks[0].harm {
			worst = append(worst, p.beat)
		}
	}
	return worst
}

// worstAt tries one rate, with an amplitude in each block and a carrier in each lane.
func (d *dynamics) worstAt(ctx context.Context, rate, beta float64) probe {
	spacing := 2 * math.Pi / lanes
	if len(d.sources[0].u) == 1 { // a real beat is the same at -carrier
		spacing = math.Pi / (lanes - 1)
	}
	var beats []beat
	for _, amplitude := range []float64{0.7, 1.1, 1.7, 2.7, 4.2} {
		for lane := range lanes {
			beats = append(beats, beat{spacing * float64(lane), rate, amplitude})
		}
	}
	swell := math.Pi / rate // the period of its power: part of one would favour some rates
	steps := swell * math.Ceil(float64(d.leastMemory())/swell)
	harms := d.harms(ctx, beats, beta, int(math.Round(steps)))
	i := floats.MaxIdx(harms)
	return probe{beats[i], harms[i]}
}

// harms gives each beat to every source of one particle. It measures for some steps, after filling the lines and
// letting the state turn to its worst direction.
func (d *dynamics) harms(ctx context.Context, beats []beat, beta float64, steps int) []float64 {
	p := newPopulation(d, beta, len(beats), random.New(0, 0))
	growth, energy := make([]float64, len(beats)), make([]float64, len(beats))
	settled := d.span + d.leastMemory()
	for k := 0; k < settled+steps && ctx.Err() == nil; k++ {
		if k == settled {
			clear(growth)
			clear(energy)
		}
		p.store.ShiftAll()
		p.update.SetTime(k)
		for b, block := range p.store.Blocks {
			first := b * lanes
			d.play(block, beats[first:first+lanes], k, energy[first:])
			size := rowOf(block, p.size)
			earlier := *size
			p.respond(block)
			for lane := range lanes {
				growth[first+lane] += math.Log(size[lane] / earlier[lane])
				if !inRange(size[lane]) {
					p.rescale(block, lane)
				}
			}
		}
	}
	floats.Div(growth, energy)
	return growth
}

// play sets the samples of a block to its beats at a time, and adds to the energy of each.
func (d *dynamics) play(block *evaluate.Block, beats []beat, k int, energy []float64) {
	for lane, b := range beats {
		shape := b.shape(k)
		for _, s := range d.sources {
			for part, line := range s.u {
				u := b.amplitude * real(shape*cmplx.Conj(unitOf(part)))
				rowOf(block, line.At(0))[lane] = u
				energy[lane] += u * u
			}
		}
	}
}
