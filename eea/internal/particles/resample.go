package particles

import (
	"iter"

	"gonum.org/v1/gonum/floats"

	"eea/eea/internal/evaluate"
)

// offspring yields each particle and its number of copies in a systematic sample of n. That lays
// the weights end to end, and takes n equally spaced points from one random start. So the number of
// copies is within 1 of n times the weight, and is right on average.
func (p *population) offspring(n int) iter.Seq2[int, int] {
	return func(yield func(particle, copies int) bool) {
		position := p.generator.Float64()
		taken := 0
		for particle, w := range p.weights {
			position += w * float64(n)
			reached := min(int(position), n)
			if !yield(particle, reached-taken) {
				return
			}
			taken = reached
		}
	}
}

// uneven reports whether it is time to resample: the weights are worth less than a certain share of
// as many equal ones. Copying adds noise and takes time, so the custom is to wait for about half.
func (p *population) uneven() bool {
	const leastShare = 0.6
	effective := 1 / floats.Dot(p.weights, p.weights)
	return effective < leastShare*float64(len(p.weights))
}

// resample makes the weights equal, by copying heavy particles over light ones.
func (p *population) resample() {
	var from, to []int
	for particle, copies := range p.offspring(len(p.weights)) {
		if copies == 0 {
			to = append(to, particle)
		}
		for range copies - 1 {
			from = append(from, particle)
		}
	}
	p.store.CopyRuns(to, from)
	for i := range p.weights {
		p.weights[i] = 1 / float64(len(p.weights))
	}
}

// A survivor is a copy of a particle, chosen by weight as its population ends. In the next round it
// is called an elder.
type survivor = evaluate.Snapshot

func (p *population) survivors(n int) []survivor {
	var found []survivor
	for particle, copies := range p.offspring(n) {
		for range copies {
			found = append(found, p.store.Save(particle))
		}
	}
	return found
}

// adopt puts elders in half of the blocks, so that a kind of burst is not lost once it is found.
// The other half may still find a worse one.
func (p *population) adopt(elders []survivor) {
	if len(elders) == 0 {
		return
	}
	for particle := range len(p.store.Blocks) / 2 * lanes {
		p.store.Restore(particle, elders[p.generator.IntN(len(elders))])
	}
}
