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
//
// The two parts of a complex u are drawn from one regime, and by one tilt. That is so because a quarter turn,
// from u to -j u, makes the imaginary part the real one and changes neither the law nor the growth.
type source struct {
	*proposal
	outline
	gain  float64   // the root mean square of a part of x, if those of x and u had the same variance
	dues  []float64 // the share of a sample's cost that is paid at each lag
	uLags int       // in the context

	u, x []evaluate.Line // of each part; those of x have unit power on average
	cost evaluate.Line
	age  evaluate.Line // of the last spike, once the sample is drawn; only if timed

	// For each regime: its pull (see tilt) on each part, and its probability given the samples so far.
	pull  [mostParts][]evaluate.Cell
	share []evaluate.Cell
}

// mostParts are the real and the imaginary.
const mostParts = 2

// An outline is what a recursion and its colour say of a source.
type outline struct {
	law        moments.Law
	colour     Colour
	parts      int        // of x
	usage      []float64  // how much the recursion uses each lag of x
	taps       int        // of the filter
	resonances [2]float64 // if x is complex, the angles at which its bursts are likely
}

const (
	// resonanceLags is what a context needs beside the colour's own taps: two lags are the fewest
	// with which an autoregression can ring at a frequency of its choice.
	resonanceLags = 2
	// mostLags bounds each part of the context, since a fit takes the square of its length.
	mostLags = 32 + resonanceLags
)

// newSource lays out a source. Lags that the recursion uses beyond the taps come from a further filter,
// which colours its bursts as the source's own colour does.
func newSource(l *evaluate.Layout, o outline) (*source, error) {
	c := o.colour
	s := &source{
		outline: o,
		gain:    math.Sqrt(c.Response.Energy()),
		dues:    instalments(o.usage, c),
		uLags:   min(c.B.Len()+resonanceLags+max(0, len(o.usage)-o.taps), mostLags),
	}
	span := len(s.dues)
	excerptLags := span + excerptLength // an excerpt is of samples that have left the span
	xLags := len(o.usage) - 1
	if c.AR.Len() > 0 {
		xLags = excerptLags + c.AR.Len()
	}
	for range o.parts {
		s.u = append(s.u, l.Line(excerptLags+s.uLags))
		s.x = append(s.x, l.Line(xLags))
	}
	if c.RealLaw != nil {
		s.law = *c.RealLaw
		s.u = s.u[:1]
	}
	s.cost = l.Line(span)

	// In each step of its span, a sample multiplies the state twice, and the state is squared.
	letters, err := newAlphabet(s.law, 4*span)
	if err != nil {
		return nil, err
	}
	s.proposal = s.newProposal(letters, s.plainRuns())
	for range s.regimes {
		for part := range s.u {
			s.pull[part] = append(s.pull[part], l.Scratch())
		}
		s.share = append(s.share, l.Carried())
	}
	if s.timed() {
		s.age = l.Line(excerptLags)
	}
	return s, nil
}

// newProposal returns a proposal for this source that has learnt nothing. runs are as for lastingRegimes.
func (s *source) newProposal(a *alphabet, runs [][]float64) *proposal {
	return newProposal(a, len(s.context(0, 0)), len(s.dues), runs)
}

// plainRuns returns the runs in which each sample follows the last. A real source bursts in runs of one sign, or
// of alternating signs.
func (s *source) plainRuns() [][]float64 {
	if len(s.u) == 1 {
		return [][]float64{{1}, {-1}}
	}
	var runs [][]float64
	for _, angle := range s.resonances {
		runs = append(runs, []float64{math.Cos(angle), -math.Sin(angle)}) // Re(exp(j angle) u)
	}
	return runs
}

// instalments returns dues, given how much the recursion uses each lag of x. They add up to 1, so
// every cost is paid in full, however well or badly they match the harm.
func instalments(usage []float64, c Colour) []float64 {
	dues := model.Convolve(usage, c.influence())
	floats.Scale(1/floats.Sum(dues), dues)
	return dues
}

// context returns the context of one part of the sample at a lag, as cells with their signs. That of the
// imaginary part is turned by -j.
func (s *source) context(part, lag int) []evaluate.Product {
	var cells []evaluate.Product
	add := func(signal []evaluate.Line, lags int) {
		for at := lag + 1; at <= lag+lags; at++ {
			if part == 1 {
				cells = append(cells, evaluate.Scaled(1, signal[1].At(at)), evaluate.Scaled(-1, signal[0].At(at)))
				continue
			}
			for _, line := range signal {
				cells = append(cells, evaluate.Scaled(1, line.At(at)))
			}
		}
	}
	add(s.u, s.uLags)
	add(s.x, min(s.colour.AR.Len(), mostLags))
	return cells
}

// assignPulls adds to a program the pull of each regime on the sample that is about to be drawn.
func (s *source) assignPulls(p *evaluate.Program) {
	for part := range s.u {
		context := s.context(part, 0)
		for j, t := range s.regimes {
			var sum []evaluate.Product
			for i, c := range context {
				if t.memory[i] != 0 {
					sum = append(sum, evaluate.Scaled(t.memory[i]*c.Coefficient, c.A))
				}
			}
			p.Assign(s.pull[part][j], sum...)
		}
	}
}

// assignColoured adds to a program the sums that give x, once u is drawn.
func (s *source) assignColoured(p *evaluate.Program) {
	scale := math.Sqrt(float64(len(s.x))/float64(len(s.u))) / s.gain
	var sum complexSum
	for part, u := range s.u {
		sum.addFiltered(complex(scale, 0)*unitOf(part), s.colour.B, u, 0)
	}
	for part, x := range s.x {
		sum.addFiltered(unitOf(part), s.colour.AR, x, 1)
	}
	for part, x := range s.x {
		p.Assign(x.At(0), sum[part]...)
	}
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
		for part, u := range s.u {
			cells := s.context(part, lag)
			o := observation{
				letter:  s.alphabet.index(block.Row(u.At(lag))[lane]),
				context: make([]float64, len(cells)),
			}
			for i, c := range cells {
				o.context[i] = c.Coefficient * block.Row(c.A)[lane]
			}
			if s.timed() {
				o.age = int(block.Row(s.age.At(lag + 1))[lane])
			}
			to = append(to, o)
		}
	}
	return to
}
