package theory

// This file is the reference for a tone: the filter itself, with all its taps, in long arithmetic.

import (
	"math"
	"math/big"
	"math/cmplx"

	"eea/eea/model"
)

// A toneCase is a filter whose tone has some cycles in some samples.
type toneCase struct {
	n, cycles, samples int
	amplitude, leak    float64
	path               []float64
}

func (c toneCase) model() model.Model {
	m := toneModel(c.n, 0, c.path...)
	m.Tones[0].Frequency = model.Rational(big.NewRat(int64(c.cycles), int64(c.samples)))
	m.Tones[0].Amplitude, m.Leak = model.Float(c.amplitude), model.Float(c.leak)
	return m
}

// cosines returns A cos(omega k + phase) over all the samples, by Taylor's series and rotation.
func (c toneCase) cosines(bits uint, phase float64) []*big.Float {
	number := func(x float64) *big.Float { return new(big.Float).SetPrec(bits + 64).SetFloat64(x) }
	sincos := func(x *big.Float) (sin, cos *big.Float) {
		sums, term := []*big.Float{number(0), number(0)}, number(1)
		for k := 0; term.Sign() != 0 && term.MantExp(nil) > -int(bits+64); k++ {
			sums[k%2].Add(sums[k%2], term)
			term.Mul(term, x).Quo(term, number(float64((k+1)*(1-2*(k%2)))))
		}
		return sums[1], sums[0]
	}
	pi := number(math.Pi)
	for right := uint(50); right < bits+64; right *= 3 {
		sin, _ := sincos(pi)
		pi.Add(pi, sin)
	}
	pi.Mul(pi, number(float64(2*c.cycles)))
	turnSin, turnCos := sincos(pi.Quo(pi, number(float64(c.samples))))
	sin, cos := sincos(number(phase))
	times := func(x, y *big.Float) *big.Float { return number(0).Mul(x, y) }
	x := make([]*big.Float, c.samples)
	for k := range x {
		x[k] = times(cos, number(c.amplitude))
		sin, cos = number(0).Add(times(sin, turnCos), times(cos, turnSin)),
			number(0).Sub(times(cos, turnCos), times(sin, turnSin))
	}
	return x
}

// filter returns a function that runs all N taps through the samples, in arithmetic of some bits.
// Its state is the weights, and then the past outputs, newest first.
func (c toneCase) filter(bits uint, beta, phase float64) func(state []*big.Float) {
	number := func(x float64) *big.Float { return new(big.Float).SetPrec(bits).SetFloat64(x) }
	product := number(0)
	add := func(sum, x, y *big.Float) { sum.Add(sum, product.Mul(x, y)) }
	x := c.cosines(bits, phase)
	back := func(v []*big.Float, k, lag int) *big.Float { return v[(k+lag*(len(v)-1))%len(v)] }
	var path, u []*big.Float
	for _, tap := range model.Floats(c.model().PathTaps()) {
		path = append(path, number(tap))
	}
	for k := range x {
		u = append(u, number(0))
		for d, tap := range path {
			add(u[k], tap, back(x, k, d))
		}
	}
	pull, step := number(-beta*c.leak), number(-beta)
	return func(state []*big.Float) {
		w, past := state[:c.n], state[c.n:]
		for k := range x {
			y, e := number(0), number(0)
			for i := range w {
				add(y, w[i], back(x, k, i))
			}
			outputs := append([]*big.Float{y}, past...)
			for d, tap := range path {
				add(e, tap, outputs[d])
			}
			copy(past, outputs)
			e.Mul(e, step)
			for i := range w {
				add(w[i], pull, w[i])
				add(w[i], e, back(u, k, i))
			}
		}
	}
}

// polynomial returns the characteristic polynomial of the filter's map over the samples, highest
// power first. Weights start as sinusoids and stay so, and the first two stand for them all.
func (c toneCase) polynomial(bits uint, beta, phase float64) []*big.Float {
	number := func(x float64) *big.Float { return new(big.Float).SetPrec(bits).SetFloat64(x) }
	x, run := c.cosines(bits, 0), c.filter(bits, beta, phase)
	twiceCos := number(0).Quo(x[1], number(c.amplitude/2))
	free := min(c.n, 2)
	size := free + max(len(c.path)-1, 0)
	var m [][]*big.Float
	for j := range size {
		state := make([]*big.Float, c.n+size-free)
		for i := range state {
			state[i] = number(0)
		}
		if j < free {
			state[j].SetInt64(1)
		} else {
			state[c.n+j-free].SetInt64(1)
		}
		for i := 2; i < c.n; i++ {
			state[i].Mul(twiceCos, state[i-1]).Sub(state[i], state[i-2])
		}
		run(state)
		m = append(m, append(state[:free:free], state[c.n:]...))
	}

	// Newton's identities give the coefficients from the traces of the powers.
	coefficients, traces, power := []*big.Float{number(1)}, []*big.Float{}, m
	for k := 1; k <= size; k++ {
		trace, sum, next := number(0), number(0), make([][]*big.Float, size)
		for i := range size {
			trace.Add(trace, power[i][i])
			for j := range size {
				next[i] = append(next[i], number(0))
				for l := range size {
					next[i][j].Add(next[i][j], number(0).Mul(power[i][l], m[l][j]))
				}
			}
		}
		traces, power = append(traces, trace), next
		for i, trace := range traces {
			sum.Add(sum, number(0).Mul(trace, coefficients[k-1-i]))
		}
		coefficients = append(coefficients, sum.Quo(sum, number(float64(-k))))
	}
	return coefficients
}

// hasRootsInside reports whether every root is within e^logRadius, by Schur and Cohn's test.
func hasRootsInside(p []*big.Float, logRadius float64) bool {
	twos := math.Round(logRadius / math.Ln2)
	radius := new(big.Float).SetPrec(p[0].Prec()).SetFloat64(math.Expm1(logRadius - twos*math.Ln2))
	radius.SetMantExp(radius.Add(radius, big.NewFloat(1)), int(twos))
	for i := range p {
		for range i {
			p[i].Quo(p[i], radius)
		}
	}
	for n := len(p) - 1; n > 0; n-- {
		reflection := new(big.Float).Quo(p[n], p[0])
		if new(big.Float).Abs(reflection).Cmp(big.NewFloat(1)) >= 0 {
			return false
		}
		lower := make([]*big.Float, n)
		for i := range lower {
			lower[i] = new(big.Float).Sub(p[i], new(big.Float).Mul(reflection, p[n-i]))
		}
		p = lower
	}
	return true
}

// exceeds reports whether the weights grow by more than e^growth in a step, at any phase of a
// grid. The grid starts where the filtered and the plain tone lie evenly about the middle tap.
func (c toneCase) exceeds(beta, growth float64, phases int) bool {
	omega, response := 2*math.Pi*float64(c.cycles)/float64(c.samples), 0i
	for d, tap := range model.Floats(c.model().PathTaps()) {
		response += cmplx.Rect(tap, -omega*float64(d))
	}
	first := (omega*float64(c.n-1) - cmplx.Phase(response)) / 2
	// 120 digits, with twice the bits of the surge in the slowest beat, and those of the decay.
	beat := 2 * c.samples / min(2*c.cycles, c.samples-2*c.cycles)
	bits := uint(400+beat/3) + uint(2*math.Abs(growth)*float64(c.samples))
	for i := range phases {
		phase := first + 2*math.Pi*float64(i)/float64(phases*c.samples)
		if !hasRootsInside(c.polynomial(bits, beta, phase), growth*float64(c.samples)) {
			return true
		}
	}
	return false
}

// overflows reports whether the filter's weights pass 1e200 in double precision, as it learns a
// plant of ones from noisy samples. The path must be empty.
func (c toneCase) overflows(beta float64) bool {
	const cycles, phase, noise = 300, 0.7, 1e-3
	x := make([]float64, c.samples+c.n)
	for k := range x {
		turns := float64(k*c.cycles%c.samples) / float64(c.samples)
		x[k] = c.amplitude * math.Cos(2*math.Pi*turns+phase)
	}
	w := make([]float64, c.n)
	for k := range cycles * c.samples {
		regressor := x[k%c.samples:][:c.n]
		e := noise * math.Sin(float64(k)*float64(k))
		for i := range w {
			e += (1 - w[i]) * regressor[i]
		}
		for i := range w {
			w[i] += beta * (e*regressor[i] - c.leak*w[i])
		}
		if !(math.Abs(w[0]) < 1e200) {
			return true
		}
	}
	return false
}
