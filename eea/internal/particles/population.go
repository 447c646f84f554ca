package particles

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"eea/eea/internal/evaluate"
	"eea/eea/internal/random"
)

// A population is a set of weighted particles at one step size.
type population struct {
	*dynamics
	pulls     *evaluate.Program
	update    *evaluate.Instance // the recursion at this step size
	generator *random.Generator

	store   *evaluate.Store
	weights []float64 // their sum is 1
	time    int       // the steps so far
}

// newPopulation returns particles with random states, shared out among the regimes.
func newPopulation(d *dynamics, beta float64, particles int, g *random.Generator) *population {
	p := &population{
		dynamics:  d,
		pulls:     d.pullProgram(),
		update:    d.recursion.Clone(),
		generator: g,
		store:     d.layout.NewStore(particles/lanes, lanes),
		weights:   slices.Repeat([]float64{1 / float64(particles)}, particles),
	}
	p.update.SetStepSize(beta)
	for _, block := range p.store.Blocks {
		for _, state := range p.update.States {
			g.Gaussian(block.Row(state.At(0)))
		}
		block.Fill(d.size, 1)
		for _, s := range d.sources {
			for lane := range lanes {
				block.Row(s.share[lane%len(s.regimes)])[lane] = 1
			}
		}
	}
	return p
}

// A particle is rescaled when its size leaves this range. That is seldom, and leaves one step a
// factor of over 1e240 before it overflows or vanishes.
const leastSize, mostSize = 1e-60, 1e60

func inRange(size float64) bool { return leastSize < size && size < mostSize }

// step moves every particle on, and returns the log of the growth of the total weight. Unless
// weighted, it only fills the delay lines.
func (p *population) step(weighted bool) float64 {
	p.store.ShiftAll()
	p.update.SetTime(p.time)
	p.time++
	top := math.Inf(-1) // the largest payment of a particle that has any weight
	for b, block := range p.store.Blocks {
		size := rowOf(block, p.size)
		payment := rowOf(block, p.payment)
		weights := (*row)(p.weights[b*lanes:])
		earlier := *size
		p.advance(block)
		for lane := range lanes {
			if weighted {
				weights[lane] *= size[lane] / earlier[lane]
			}
			if payment[lane] > top && weights[lane] > 0 {
				top = payment[lane]
			}
			if !inRange(size[lane]) {
				p.rescale(block, lane)
			}
		}
	}
	if !weighted {
		return 0
	}
	return p.pay(top)
}

// advance does the arithmetic of a step in one block, in the order that dynamics describes.
func (p *population) advance(block *evaluate.Block) {
	p.pulls.Run(block)
	for _, s := range p.sources {
		s.draw(block, p.generator)
	}
	p.respond(block)
}

// respond is the part of a step that follows the draws.
func (p *population) respond(block *evaluate.Block) {
	p.sampleProgram.Run(block)
	p.update.Run(block)
	p.sizeProgram.Run(block)
}

// pay multiplies each weight by the exponential of its payment, brings their sum back to 1, and
// returns the log of what it was. Payments are taken relative to the largest, top, so that their
// exponentials stay in range.
func (p *population) pay(top float64) float64 {
	for b, block := range p.store.Blocks {
		weights := (*row)(p.weights[b*lanes:])
		for lane, payment := range rowOf(block, p.payment) {
			weights[lane] *= math.Exp(min(payment-top, 0))
		}
	}
	total := floats.Sum(p.weights)
	floats.Scale(1/total, p.weights)
	return top + math.Log(total)
}

// rescale returns a lane's states to a size of 1, which changes no later growth, since the
// recursion is linear. If they have all vanished, so has its weight, and any direction will do.
func (p *population) rescale(block *evaluate.Block, lane int) {
	size := rowOf(block, p.size)
	root := math.Sqrt(size[lane])
	for _, state := range p.update.States {
		values := rowOf(block, state.At(0))
		if root > 0 {
			values[lane] /= root
		} else {
			values[lane] = 1 / math.Sqrt(float64(len(p.update.States)))
		}
	}
	size[lane] = 1
}
