package particles

import (
	"context"
	"math"
)

// A measurement is what one population found.
type measurement struct {
	logRho       float64
	observations [][]observation // of each source, in excerpts
	survivors    []survivor
}

const (
	// visits is the number of times that a population gives excerpts. At any one time its particles
	// have few ancestors, so excerpts taken all at once would be much alike.
	visits = 16
	// keptSurvivors is enough to carry the kinds of burst that a population has found.
	keptSurvivors = 32
)

// measure runs a fresh population, and takes about the given number of excerpts from it. If
// every particle vanishes, or one overflows, log rho is infinite.
func (p *population) measure(
	ctx context.Context, s schedule, excerpts int, elders []survivor,
) measurement {
	m := measurement{observations: make([][]observation, len(p.sources))}
	// Step 0 is the first that is measured.
	for k := -s.fill - s.settle; k < s.measure && ctx.Err() == nil; k++ {
		if k == -s.settle {
			p.adopt(elders)
		}
		growth := p.step(k >= -s.settle)
		if math.IsNaN(growth) {
			growth = math.Inf(1)
		}
		if math.IsInf(growth, 0) {
			return measurement{logRho: growth}
		}
		if k >= 0 {
			m.logRho += growth / float64(s.measure)
			if (k+1)%(s.measure/visits) == 0 {
				p.observe(m.observations, excerpts/visits)
			}
		}
		if p.uneven() {
			p.resample()
		}
	}
	m.survivors = p.survivors(keptSurvivors)
	return m
}

// observe adds n excerpts to the observations of each source, from particles chosen by weight.
func (p *population) observe(observations [][]observation, n int) {
	for particle, copies := range p.offspring(n) {
		for range copies {
			block, lane := p.store.Blocks[particle/lanes], particle%lanes
			for i, source := range p.sources {
				observations[i] = source.appendExcerpt(observations[i], block, lane)
			}
		}
	}
}
