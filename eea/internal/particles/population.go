package particles

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"eea/eea/internal/random"
)

// A population is a set of weighted particles at one step size.
type population struct {
	*dynamics
	before, after program
	generator     *random.Generator

	blocks  [][]row
	rowOf   []int32
	weights []float64 // their sum is 1
}

// newPopulation returns particles with random states, shared out among the regimes.
func newPopulation(d *dynamics, beta float64, particles int, g *random.Generator) *population {
	p := &population{
		dynamics: d, generator: g, rowOf: make([]int32, d.cells),
		weights: slices.Repeat([]float64{1 / float64(particles)}, particles),
	}
	p.before, p.after = d.programs(beta)
	for c := range p.rowOf {
		p.rowOf[c] = int32(c)
	}
	p.blocks = slices.Collect(slices.Chunk(make([]row, d.cells*particles/lanes), d.cells))
	for _, block := range p.blocks {
		for _, state := range d.states {
			g.Gaussian(block[state.at(0)][:])
		}
		for lane := range lanes {
			block[d.one][lane], block[d.size][lane] = 1, 1
			for _, s := range d.sources {
				block[s.share[lane%len(s.regimes)]][lane] = 1
			}
		}
	}
	return p
}

// step moves every particle on, and returns the log of the growth of the total weight. Unless
// weighted, it only fills the delay lines.
func (p *population) step(weighted bool) float64 {
	p.advance(p.rowOf)
	// Payments are taken relative to the largest so far, so that their exponentials stay in range.
	top := math.Inf(-1)
	for b, block := range p.blocks {
		size, payment, weights := &block[p.size], &block[p.payment], p.weights[b*lanes:][:lanes]
		earlier := *size
		p.before.run(block, p.rowOf)
		for _, s := range p.sources {
			s.draw(block, p.rowOf, p.generator)
		}
		p.after.run(block, p.rowOf)
		for lane := range lanes {
			if weighted {
				weights[lane] *= size[lane] / earlier[lane]
			}
			if payment[lane] > top && weights[lane] > 0 {
				top = payment[lane]
			}
			if !(1e-60 < size[lane] && size[lane] < 1e60) {
				p.rescale(block, lane)
			}
		}
	}
	if !weighted {
		return 0
	}
	for b, block := range p.blocks {
		for lane, payment := range &block[p.payment] {
			p.weights[b*lanes+lane] *= math.Exp(min(payment-top, 0))
		}
	}
	total := floats.Sum(p.weights)
	floats.Scale(1/total, p.weights)
	return top + math.Log(total)
}

// rescale returns a lane's states to a size of 1. If they have all vanished, so has its
// weight, and any direction will do.
func (p *population) rescale(block []row, lane int) {
	root := math.Sqrt(block[p.size][lane])
	for _, state := range p.states {
		if value := &block[p.rowOf[state.at(0)]][lane]; root > 0 {
			*value /= root
		} else {
			*value = 1 / math.Sqrt(float64(len(p.states)))
		}
	}
	block[p.size][lane] = 1
}

// offspring calls do with each particle and its number of copies in a systematic sample of n.
func (p *population) offspring(n int, do func(particle, copies int)) {
	position, taken := p.generator.Float64(), 0
	for i, w := range p.weights {
		position += w * float64(n)
		reached := min(int(position), n)
		do(i, reached-taken)
		taken = reached
	}
}

// resample makes the weights equal, by copying heavy particles over light ones.
func (p *population) resample() {
	var from, to []int
	p.offspring(len(p.weights), func(particle, copies int) {
		if copies == 0 {
			to = append(to, particle)
		}
		for range copies - 1 {
			from = append(from, particle)
		}
	})
	rows := make([]int32, len(p.carried))
	for i, c := range p.carried {
		rows[i] = p.rowOf[c]
	}
	for i, particle := range from {
		source, target := p.blocks[particle/lanes], p.blocks[to[i]/lanes]
		sourceLane, targetLane := uint(particle)%lanes, uint(to[i])%lanes
		for _, r := range rows {
			target[r][targetLane] = source[r][sourceLane]
		}
	}
	for i := range p.weights {
		p.weights[i] = 1 / float64(len(p.weights))
	}
}

// A survivor is a copy of one particle: the value of each carried cell.
type survivor []float64

func (p *population) survivors(n int) (found []survivor) {
	p.offspring(n, func(particle, copies int) {
		for range copies {
			s := make(survivor, len(p.carried))
			for i, c := range p.carried {
				s[i] = p.blocks[particle/lanes][p.rowOf[c]][particle%lanes]
			}
			found = append(found, s)
		}
	})
	return found
}

// adopt puts survivors of earlier populations in half of the blocks, so that a kind of burst
// is not lost once it is found. The other half may still find a worse one.
func (p *population) adopt(elders []survivor) {
	if len(elders) == 0 {
		return
	}
	for _, block := range p.blocks[:len(p.blocks)/2] {
		for lane := range lanes {
			for i, value := range elders[p.generator.IntN(len(elders))] {
				block[p.rowOf[p.carried[i]]][lane] = value
			}
		}
	}
}

// A schedule divides a run into steps that fill the delay lines, steps in which the population
// settles, and steps that are measured.
type schedule struct {
	fill, settle, measure int
}

func (s schedule) steps() int { return s.fill + s.settle + s.measure }

// A measurement is what one population found.
type measurement struct {
	logRho       float64
	observations [][]observation // of each source
	survivors    []survivor
}

// measure runs a fresh population, and takes about the given number of excerpts from it. If
// every particle vanishes, or one overflows, log rho is infinite.
func (p *population) measure(ctx context.Context, s schedule, excerpts int, elders []survivor) measurement {
	const visits = 16
	m := measurement{observations: make([][]observation, len(p.sources))}
	for k := -s.fill - s.settle; k < s.measure && ctx.Err() == nil; k++ {
		if k == -s.settle {
			p.adopt(elders)
		}
		growth := p.step(k >= -s.settle)
		if math.IsInf(growth, -1) {
			return measurement{logRho: growth}
		} else if !(growth < math.Inf(1)) {
			return measurement{logRho: math.Inf(1)}
		}
		if k >= 0 {
			m.logRho += growth / float64(s.measure)
		}
		if k >= 0 && (k+1)%(s.measure/visits) == 0 {
			p.offspring(excerpts/visits, func(particle, copies int) {
				for i, source := range p.sources {
					for range copies {
						m.observations[i] = source.excerpt(m.observations[i], p.blocks[particle/lanes], p.rowOf, particle%lanes)
					}
				}
			})
		}
		if effective := 1 / floats.Dot(p.weights, p.weights); effective < 0.6*float64(len(p.weights)) {
			p.resample()
		}
	}
	m.survivors = p.survivors(lanes)
	return m
}
