package particles

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"eea/solver/machine"
)

// An excerpt is this many successive observations of one survivor.
const excerptLength = 24

// fit raises the likelihood of some excerpts, laid end to end, by Baum and Welch's algorithm.
func (p *proposal) fit(observations []observation) {
	const passes = 3
	n := len(p.regimes)
	regimes, weights := make([]*likelihood, n), make([][]float64, n)
	for j, t := range p.regimes {
		regimes[j], weights[j] = &likelihood{tilt: t, alphabet: p.alphabet}, make([]float64, len(observations))
	}
	start := slices.Repeat([]float64{1}, n)
	for range passes {
		machine.Each(n, func(_, j int) {
			for k, o := range observations {
				weights[j][k], _ = regimes[j].of(o)
			}
		})
		counts := make([]moves, len(p.moves))
		for first := 0; first < len(observations); first += excerptLength {
			p.smooth(observations, weights, first, start, counts)
		}
		for j := range n {
			start[j] = 1 + floats.Sum(weights[j])
		}
		p.fitMoves(counts)
		machine.Each(n-1, func(_, j int) { regimes[j+1] = regimes[j+1].improved(observations, weights[j+1]) })
	}
	for j, l := range regimes {
		p.regimes[j] = l.tilt
	}
	p.tabulate()
}

// fitMoves sets the moves from their counts at each age. Where counts are few it keeps to the
// usual moves, and a tenth of it always does, so that other timings are still tried.
func (p *proposal) fitMoves(counts []moves) {
	const prior = 10
	n := len(p.regimes)
	for i := range n {
		usual := p.usual[i][:n]
		floats.Scale(prior, usual)
		for age := range counts {
			floats.Add(usual, counts[age][i][:n])
		}
		p.normalise(usual)
		for age := range counts {
			seen := counts[age][i][:n]
			p.normalise(floats.AddScaledTo(p.moves[age][i][:n], seen, prior+floats.Sum(seen)/10, usual))
		}
	}
}

// smooth replaces the log likelihoods of one excerpt, weights[regime][first:], by the
// probability of each regime given the whole excerpt, and adds the expected moves to counts.
func (p *proposal) smooth(observations []observation, weights [][]float64, first int, start []float64, counts []moves) {
	n := len(p.regimes)
	var predicted, filtered [excerptLength]shares
	copy(predicted[0][:], start)
	for k := range excerptLength {
		if k > 0 {
			p.moves[observations[first+k].age].next(&predicted[k], filtered[k-1][:n])
		}
		now := filtered[k][:n]
		for j := range now {
			now[j] = weights[j][first+k]
		}
		top := floats.Max(now)
		for j := range now {
			now[j] = predicted[k][j] * math.Exp(now[j]-top)
		}
		floats.Scale(1/floats.Sum(now), now)
	}
	later := filtered[excerptLength-1]
	for k := excerptLength - 1; ; k-- {
		for j := range n {
			weights[j][first+k] = later[j]
		}
		if k == 0 {
			return
		}
		var earlier shares
		age := observations[first+k].age
		for j := range n {
			ratio := later[j] / predicted[k][j]
			for i := range n {
				both := filtered[k-1][i] * p.moves[age][i][j] * ratio
				counts[age][i][j] += both
				earlier[i] += both
			}
		}
		later = earlier
	}
}
