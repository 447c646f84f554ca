package rare

import (
	"math"

	"eea/eea/internal/random"
)

// A batch is some tapes, and their outcomes at the population's beta.
type batch struct {
	tapes, margins []float64
	counts         []bool
}

func newBatch(s Shape) batch {
	return batch{make([]float64, s.Rows*s.Lanes), make([]float64, s.Lanes), make([]bool, s.Lanes)}
}

// take copies some rows of a tape, and its outcome, from a lane of another batch.
func (b batch) take(lane int, from batch, fromLane int, rows span) {
	lanes := len(b.margins)
	for at := rows.first * lanes; at < rows.end*lanes; at += lanes {
		b.tapes[at+lane] = from.tapes[at+fromLane]
	}
	b.margins[lane] = from.margins[fromLane]
	b.counts[lane] = from.counts[fromLane]
}

// A span is the rows from first up to end.
type span struct{ first, end int }

// A population is tapes of equal weight.
type population struct {
	Shape
	event   Event
	g       *random.Generator
	batches []batch
	trial   batch

	beta     float64
	softness float64 // of phi
	logZ     float64
	reach    float64 // of a move
}

func newPopulation(event Event, tapes int, g *random.Generator) *population {
	p := &population{Shape: event.Shape(), event: event, g: g, reach: 0.5}
	p.trial = newBatch(p.Shape)
	for range (tapes + p.Lanes - 1) / p.Lanes {
		b := newBatch(p.Shape)
		g.Gaussian(b.tapes)
		p.batches = append(p.batches, b)
	}
	return p
}

func (p *population) size() int { return len(p.batches) * p.Lanes }

// playAt gives every tape its outcome at a beta.
func (p *population) playAt(beta float64) {
	for _, b := range p.batches {
		p.event.Play(beta, b.tapes, b.margins, b.counts)
	}
}

// potentials returns phi of every tape.
func (p *population) potentials(softness float64) []float64 {
	values := make([]float64, 0, p.size())
	for _, b := range p.batches {
		for _, margin := range b.margins {
			values = append(values, phi(margin, softness))
		}
	}
	return values
}

// cutoff is the margin, in units of the softness, below which phi is 0.
const cutoff = 4

// phi is half a bell below 0. It ends well above an ordinary margin, since ordinary tapes are so
// many that they would otherwise outweigh those near the event.
func phi(margin, softness float64) float64 {
	below := min(0, margin) / softness
	if !(below > -cutoff) {
		return 0
	}
	return math.Exp(-below * below / 2)
}

func (p *population) mostSoftness() float64 { return min(0.3, p.Depth/(1.5*cutoff)) }

// nextSoftness steers towards a population in which a third of the tapes have a positive margin.
func (p *population) nextSoftness() float64 {
	const wanted, gain = 1.0 / 3, 0.7
	positive := 0.0
	for _, b := range p.batches {
		for _, margin := range b.margins {
			if margin > 0 {
				positive++
			}
		}
	}
	return min(p.softness*math.Exp(gain*(positive/float64(p.size())-wanted)), p.mostSoftness())
}

// resample gives each tape copies in proportion to its weight, by systematic sampling. The copies
// take the places of the tapes that get none.
func (p *population) resample(weights []float64, mean float64) {
	var copied, dropped []int
	credit := p.g.Float64()
	for i, weight := range weights {
		credit += weight / mean
		copies := int(credit)
		credit -= float64(copies)
		if copies == 0 {
			dropped = append(dropped, i)
		}
		for range copies - 1 {
			copied = append(copied, i)
		}
	}
	for j := range min(len(copied), len(dropped)) {
		to, from := dropped[j], copied[j]
		p.batches[to/p.Lanes].take(to%p.Lanes, p.batches[from/p.Lanes], from%p.Lanes, span{0, p.Rows})
	}
	p.logZ += math.Log(mean)
}

// share returns the part of the tapes that have the event.
func (p *population) share() float64 {
	count := 0
	for _, b := range p.batches {
		for lane, margin := range b.margins {
			if margin > 0 && b.counts[lane] {
				count++
			}
		}
	}
	return float64(count) / float64(p.size())
}
