package particles

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"eea/solver/machine"
)

// A proposal is a hidden Markov model of a source, whose regimes are tilts of its law. A
// particle carries the probability of each regime given its past, and draws from the mixture.
// Regime 0 is always the law itself.
//
// With heavy tails a burst is a chain of spikes, each of which enters the delay line just as
// the last one leaves it. So the moves between regimes depend on the age of the last spike.
type proposal struct {
	alphabet *alphabet
	regimes  []tilt
	tables   []table
	moves    []moves // at each age; light tails have only one
	usual    moves   // at all ages together
	rarest   float64 // no move is less likely
}

const mostRegimes = 7

// shares has a probability for each regime.
type shares [mostRegimes]float64

// moves[i][j] is the probability that regime j follows regime i.
type moves [mostRegimes]shares

// next sets the probabilities of the regimes one step on. The sums are named so that they stay
// in registers.
func (m *moves) next(then *shares, now []float64) {
	var a, b, c, d, e, f, g float64
	for i, share := range now {
		to := &m[i]
		a, b, c, d = a+share*to[0], b+share*to[1], c+share*to[2], d+share*to[3]
		e, f, g = e+share*to[4], f+share*to[5], g+share*to[6]
	}
	then[0], then[1], then[2], then[3], then[4], then[5], then[6] = a, b, c, d, e, f, g
}

// timed reports whether the moves depend on the age.
func (p *proposal) timed() bool { return len(p.moves) > 1 }

// older returns the age after a sample. That is 1 after a spike, and 0 after two in a row.
func (p *proposal) older(age int, u float64) int {
	switch {
	case math.Abs(u) < max(3, p.alphabet.spike/6):
		return min(max(age, 1)+1, len(p.moves)-1)
	case age <= 1:
		return 0
	}
	return 1
}

// newProposal returns one regime for each kind of burst: loud samples, runs of one sign, runs
// of alternating signs, and for heavy tails, spikes of a few sizes that come about once in a span.
func newProposal(a *alphabet, order, span int) *proposal {
	p := &proposal{alphabet: a, rarest: 0.01 / float64(span+10)}
	p.regimes = []tilt{{make([]float64, order), make([]float64, len(a.even[0]))}, widened(a, order, 5)}
	for _, memory := range []float64{0.375, -0.375} {
		t := widened(a, order, 2)
		t.memory[0] = memory
		p.regimes = append(p.regimes, t)
	}
	lasting := len(p.regimes)
	for size := a.spike; size > max(3, a.spike/5); size /= 2 {
		p.regimes = append(p.regimes, widened(a, order, size*size))
	}
	for i := range p.regimes {
		counts := p.usual[i][:len(p.regimes)]
		counts[i] = 1
		for j := lasting; j < len(counts) && (i == 0 || i >= lasting); j++ {
			counts[0] = 1
			counts[j] += 0.5 / float64(span)
		}
		floats.AddConst(0.02/float64(span+2), counts)
		p.normalise(counts)
	}
	if p.moves = []moves{p.usual}; a.spike > 0 {
		p.moves = slices.Repeat(p.moves, span+8)
	}
	p.tabulate()
	return p
}

func (p *proposal) normalise(counts []float64) {
	floats.AddConst(p.rarest*floats.Sum(counts), counts)
	floats.Scale(1/floats.Sum(counts), counts)
}

func (p *proposal) tabulate() {
	p.tables = make([]table, len(p.regimes))
	machine.Each(len(p.regimes), func(_, j int) { p.tables[j] = p.regimes[j].tabulate(p.alphabet) })
}
