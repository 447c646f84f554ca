package particles

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"eea/eea/internal/evaluate"
	"eea/eea/model"
	"eea/moments"
)

// A source is the part of a particle that holds one source's samples and their costs. The context
// of a sample is the earlier ones on which its draw depends: some lags of u, and then of x.
type source struct {
	*proposal
	colour Colour
	gain   float64   // the root mean square of x, for u of variance 1
	dues   []float64 // the share of a sample's cost that is paid at each lag
	uLags  int       // in the context

	u, x, cost evaluate.Line // x is scaled to unit power
	age        evaluate.Line // of the last spike, once the sample is drawn; only if timed

	// For each regime: its pull (see tilt), and its probability given the samples so far.
	pull, share []evaluate.Cell
}

const (
	// resonanceLags is what a context needs beside the colour's own taps: two lags are the fewest
	// with which an autoregression can ring at a frequency of its choice.
	resonanceLags = 2
	// mostLags bounds each part of the context, since a fit takes the square of its length.
	mostLags = 32 + resonanceLags
)

// newSource lays out a source of a filter with some taps, given how much the recursion uses each
// lag of x. Lags that it uses beyond the taps come from a further filter, which colours its bursts
// as the source's own colour does.
func newSource(
	l *evaluate.Layout, law moments.Law, c Colour, usage []float64, taps int,
) (*source, error) {
	s := &source{
		colour: c,
		gain:   floats.Norm(c.Response, 2),
		dues:   instalments(usage, c),
		uLags:  min(len(c.B)+resonanceLags+max(0, len(usage)-taps), mostLags),
	}
	span := len(s.dues)
	excerptLags := span + excerptLength // an excerpt is of samples that have left the span
	xLags := len(usage) - 1
	if len(c.AR) > 0 {
		xLags = excerptLags + len(c.AR)
	}
	s.u = l.Line(excerptLags + s.uLags)
	s.x = l.Line(xLags)
	s.cost = l.Line(span)

	// In each step of its span, a sample multiplies the state twice, and the state is squared.
	letters, err := newAlphabet(law, 4*span)
	if err != nil {
		return nil, err
	}
	s.proposal = s.newProposal(letters)
	for range s.regimes {
		s.pull = append(s.pull, l.Scratch())
		s.share = append(s.share, l.Carried())
	}
	if s.timed() {
		s.age = l.Line(excerptLags)
	}
	return s, nil
}

// newProposal returns a proposal for this source that has learnt nothing.
func (s *source) newProposal(a *alphabet) *proposal {
	return newProposal(a, len(s.context(0)), len(s.dues))
}

// instalments returns dues, given how much the recursion uses each lag of x. They add up to 1, so
// every cost is paid in full, however well or badly they match the harm.
func instalments(usage []float64, c Colour) []float64 {
	dues := model.Convolve(usage, c.influence())
	floats.Scale(1/floats.Sum(dues), dues)
	return dues
}

// context returns the cells of the context of the sample at a lag.
func (s *source) context(lag int) []evaluate.Cell {
	var cells []evaluate.Cell
	for i := range s.uLags {
		cells = append(cells, s.u.At(lag+1+i))
	}
	for i := range min(len(s.colour.AR), mostLags) {
		cells = append(cells, s.x.At(lag+1+i))
	}
	return cells
}

// assignPulls adds to a program the pull of each regime on the sample that is about to be drawn.
func (s *source) assignPulls(p *evaluate.Program) {
	context := s.context(0)
	for j, t := range s.regimes {
		var sum []evaluate.Product
		for i, c := range context {
			if t.memory[i] != 0 {
				sum = append(sum, evaluate.Scaled(t.memory[i], c))
			}
		}
		p.Assign(s.pull[j], sum...)
	}
}

// coloured returns the sum that gives x, once u is drawn.
func (s *source) coloured() []evaluate.Product {
	var sum []evaluate.Product
	for m, b := range s.colour.B {
		sum = append(sum, evaluate.Scaled(b/s.gain, s.u.At(m)))
	}
	for i, c := range s.colour.AR {
		sum = append(sum, evaluate.Scaled(c, s.x.At(1+i)))
	}
	return sum
}

// paymentChange returns the payment of this step less that of the last. The dues are
// mostly level, so that takes few products.
func (s *source) paymentChange() []evaluate.Product {
	const rounding = 1e-12 // a smaller change, as a share, is an error of the arithmetic
	var sum []evaluate.Product
	level := 0.0
	for lag, due := range slices.Concat(s.dues, []float64{0}) {
		if math.Abs(due-level) > rounding*math.Abs(due) {
			sum = append(sum, evaluate.Scaled(due-level, s.cost.At(lag)))
			level = due
		}
	}
	return sum
}

// appendExcerpt appends a lane's latest observations whose costs are paid, and whose harm is done.
func (s *source) appendExcerpt(to []observation, block *evaluate.Block, lane int) []observation {
	span := len(s.dues)
	for lag := span + excerptLength - 1; lag >= span; lag-- {
		cells := s.context(lag)
		o := observation{
			letter:  s.alphabet.index(block.Row(s.u.At(lag))[lane]),
			context: make([]float64, len(cells)),
		}
		for i, c := range cells {
			o.context[i] = block.Row(c)[lane]
		}
		if s.timed() {
			o.age = int(block.Row(s.age.At(lag + 1))[lane])
		}
		to = append(to, o)
	}
	return to
}
