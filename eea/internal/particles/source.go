package particles

import (
	"math"
	"math/bits"
	"math/cmplx"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"

	"eea/eea/internal/random"
	"eea/eea/model"
	"eea/moments"
)

// A Colour is a filter between a source u and the samples x that a recursion reads:
// x(k) is the sum of B[m] u(k-m) and of AR[i] x(k-1-i).
type Colour struct {
	B, AR []float64
	// Response is its impulse response, to well past MostSpan taps.
	Response []float64
}

// trimmed drops the last thousandth of the energy from the response, though none within B.
func (c Colour) trimmed() Colour {
	for spare := floats.Dot(c.Response, c.Response) / 1000; len(c.Response) > len(c.B); {
		last := len(c.Response) - 1
		if spare -= c.Response[last] * c.Response[last]; spare < 0 {
			break
		}
		c.Response = c.Response[:last]
	}
	return c
}

func white() Colour { return Colour{B: []float64{1}, Response: []float64{1}} }

// A source is the part of a particle that draws one source's samples.
type source struct {
	*proposal
	colour Colour
	gain   float64   // the root mean square of x, for u of variance 1
	dues   []float64 // the share of a sample's cost that is paid at each lag

	u, x, cost  line   // x is scaled to unit power
	uLags       int    // the context is this many lags of u, then len(colour.AR) of x
	age         line   // of the last spike, once the sample is drawn
	pull, share []cell // for each regime: its pull, and its probability given the samples so far
}

// mostLags bounds the context, since a fit takes the square of its length.
const mostLags = 34

// newSource lays out a source of a filter with some taps. Lags that it uses beyond those come
// from a further filter, which colours its bursts as the source's own colour does.
func newSource(l *layout, law moments.Law, c Colour, usage []float64, taps int) (*source, error) {
	s := &source{
		colour: c, gain: floats.Norm(c.Response, 2), dues: instalments(usage, c),
		uLags: min(len(c.B)+2+max(0, len(usage)-taps), mostLags),
	}
	span := len(s.dues)
	excerpts, xLags := span+excerptLength, len(usage)-1
	if len(c.AR) > 0 {
		xLags = excerpts + len(c.AR)
	}
	s.u, s.x, s.cost = l.line(excerpts+s.uLags), l.line(xLags), l.line(span)
	// In each step of its span, a sample multiplies the state twice, and the state is squared.
	letters, err := newAlphabet(law, 4*span)
	if err != nil {
		return nil, err
	}
	s.proposal = s.newProposal(letters)
	for range s.regimes {
		s.pull, s.share = append(s.pull, l.scratch()), append(s.share, l.kept())
	}
	if s.timed() {
		s.age = l.line(excerpts)
	}
	return s, nil
}

func (s *source) newProposal(a *alphabet) *proposal {
	return newProposal(a, len(s.context(0)), len(s.dues))
}

// influence returns, in proportion, how much of a burst in x is owed to each lag of u. At one
// frequency, tap j makes the share Re(h_j exp(-i omega j) / H) of x. That is averaged with the
// weight |H|^16, since bursts gather at the peaks of the spectrum.
func (c Colour) influence() []float64 {
	padded := make([]float64, 1<<bits.Len(uint(8*len(c.Response))))
	floats.ScaleTo(padded[:len(c.Response)], 1/floats.Norm(c.Response, 1), c.Response)
	fft := fourier.NewFFT(len(padded))
	spectrum := fft.Coefficients(nil, padded)
	for i, h := range spectrum {
		spectrum[i] *= complex(math.Pow(cmplx.Abs(h), 14), 0)
	}
	shares := fft.Sequence(nil, spectrum)[:len(c.Response)]
	floats.Mul(shares, padded[:len(shares)])
	return shares
}

// instalments returns dues, given how much the recursion uses each lag of x.
func instalments(usage []float64, c Colour) []float64 {
	dues := model.Convolve(usage, c.influence())
	floats.Scale(1/floats.Sum(dues), dues)
	return dues
}

// context returns the cells of the context of the sample at a lag.
func (s *source) context(lag int) []cell {
	var cells []cell
	for i := range s.uLags {
		cells = append(cells, s.u.at(lag+1+i))
	}
	for i := range min(len(s.colour.AR), mostLags) {
		cells = append(cells, s.x.at(lag+1+i))
	}
	return cells
}

// before returns the program that prepares a draw.
func (s *source) before(one cell) (p program) {
	for j, t := range s.regimes {
		pull := assignment{to: s.pull[j]}
		for i, c := range s.context(0) {
			if t.memory[i] != 0 {
				pull.sum = append(pull.sum, product{t.memory[i], c, one})
			}
		}
		p = append(p, pull)
	}
	return p
}

// coloured returns the assignment of x, once u is drawn.
func (s *source) coloured(one cell) assignment {
	x := assignment{to: s.x.at(0)}
	for m, b := range s.colour.B {
		x.sum = append(x.sum, product{b / s.gain, s.u.at(m), one})
	}
	for i, c := range s.colour.AR {
		x.sum = append(x.sum, product{c, s.x.at(1 + i), one})
	}
	return x
}

// paymentChange returns the payment of this step less that of the last. The dues are
// mostly level, so that takes few products.
func (s *source) paymentChange(one cell) (sum []product) {
	level := 0.0
	for lag, due := range append(s.dues[:len(s.dues):len(s.dues)], 0) {
		if math.Abs(due-level) > 1e-12*math.Abs(due) {
			sum, level = append(sum, product{due - level, s.cost.at(lag), one}), due
		}
	}
	return sum
}

// draw gives each lane a sample and its cost, and updates the probabilities of the regimes.
func (s *source) draw(block []row, rowOf []int32, g *random.Generator) {
	var pull, share [mostRegimes]*row
	tables := s.tables
	for j := range tables {
		pull[j], share[j] = &block[rowOf[s.pull[j]]], &block[rowOf[s.share[j]]]
	}
	s.predict(block, rowOf, share[:len(tables)])
	var letters [lanes]int
	for lane := range letters {
		j, left := 0, g.Float64()
		for _, share := range share[:len(tables)-1] {
			left -= share[lane]
			j += int(^math.Float64bits(left) >> 63) // one for as long as any is left
		}
		letters[lane] = tables[j].draw(pullIndex(pull[j][lane]), g.Float64())
	}
	var mixture row
	for j := range tables {
		tb, pull, share := &tables[j], pull[j], share[j]
		for lane, letter := range &letters {
			share[lane] *= tb.probability(pullIndex(pull[lane]), letter)
			mixture[lane] += share[lane]
		}
	}
	u, cost := &block[rowOf[s.u.at(0)]], &block[rowOf[s.cost.at(0)]]
	for lane, letter := range &letters {
		u[lane], cost[lane] = s.alphabet.letters[letter], s.alphabet.logP[letter]-math.Log(mixture[lane])
		mixture[lane] = 1 / mixture[lane]
	}
	for _, share := range share[:len(tables)] {
		for lane := range share {
			share[lane] *= mixture[lane]
		}
	}
	if s.timed() {
		for lane, age := range &block[rowOf[s.age.at(1)]] {
			block[rowOf[s.age.at(0)]][lane] = float64(s.older(int(age), u[lane]))
		}
	}
}

// predict moves the probabilities of the regimes on to the sample that is yet to be drawn.
func (s *source) predict(block []row, rowOf []int32, share []*row) {
	age := &row{}
	if s.timed() {
		age = &block[rowOf[s.age.at(1)]]
	}
	var now, then shares
	for lane := range lanes {
		for j, share := range share {
			now[j] = share[lane]
		}
		s.moves[int(age[lane])].next(&then, now[:len(share)])
		for j, share := range share {
			share[lane] = then[j]
		}
	}
}

// excerpt appends a lane's latest observations whose costs are paid, and whose harm is done.
func (s *source) excerpt(observations []observation, block []row, rowOf []int32, lane int) []observation {
	for lag := len(s.dues) + excerptLength - 1; lag >= len(s.dues); lag-- {
		cells := s.context(lag)
		o := observation{letter: s.alphabet.index(block[rowOf[s.u.at(lag)]][lane]), context: make([]float64, len(cells))}
		if s.timed() {
			o.age = int(block[rowOf[s.age.at(lag+1)]][lane])
		}
		for i, c := range cells {
			o.context[i] = block[rowOf[c]][lane]
		}
		observations = append(observations, o)
	}
	return observations
}
