package theory

// This file finds a tone's growth in arithmetic of any length.
//
// A surge amplifies whatever differs from one step to the next, so the cosines and the state need
// every bit. The axes, the path, the phase and the step size do not: an error in one of those is
// the same at every step, and only gives a neighbouring filter, with a neighbouring bound.

import (
	"math"
	"math/big"
	"math/cmplx"
)

// squarings is how often the map of a period is squared. The logarithm of its radius is then
// right to about 2^-88, which leaves 6 digits to a mode that loses only 1e-20 in a period.
const squarings = 88

// An arithmetic works to a number of bits. It is not safe for concurrent use.
type arithmetic struct {
	bits           uint
	product, spare big.Float // math/big allocates if a result is also an operand
}

func (a *arithmetic) vector(n int) []big.Float {
	v := make([]big.Float, n)
	for i := range v {
		v[i].SetPrec(a.bits)
	}
	return v
}

func (a *arithmetic) numbers(values ...float64) []big.Float {
	v := a.vector(len(values))
	for i, value := range values {
		v[i].SetFloat64(value)
	}
	return v
}

// addProduct adds x y to sum.
func (a *arithmetic) addProduct(sum, x, y *big.Float) {
	a.product.SetPrec(a.bits).Mul(x, y)
	a.spare.Set(sum)
	sum.Add(&a.spare, &a.product)
}

// times returns the product of two complex numbers, each a real and an imaginary part.
func (a *arithmetic) times(x, y []big.Float) []big.Float {
	z := a.vector(2)
	a.addProduct(&z[0], &x[0], &y[0])
	a.addProduct(&z[0], new(big.Float).Neg(&x[1]), &y[1])
	a.addProduct(&z[1], &x[0], &y[1])
	a.addProduct(&z[1], &x[1], &y[0])
	return z
}

// rootOfUnity returns exp(i angle), whose nth power is 1, by Newton's step z (1 + (1 - z^n) / n).
func (a *arithmetic) rootOfUnity(angle float64, n int) []big.Float {
	// A step doubles the bits that z^n has right, and it starts with 53 less those of 2 pi n.
	const startBits = 30
	z, count := a.numbers(math.Cos(angle), math.Sin(angle)), big.NewFloat(float64(n))
	for right := uint(startBits); right < a.bits; right *= 2 {
		power := a.numbers(-1, 0) // ends as -z^n
		for square, rest := z, n; rest > 0; rest /= 2 {
			if rest%2 == 1 {
				power = a.times(power, square)
			}
			square = a.times(square, square)
		}
		power[0].Add(&power[0], big.NewFloat(float64(n+1)))
		power[0].Quo(&power[0], count)
		power[1].Quo(&power[1], count)
		z = a.times(z, power)
	}
	return z
}

// A wave is a sampled sinusoid, which obeys x(k+1) = 2 cos(omega) x(k) - x(k-1).
type wave struct{ now, next, twiceCos *big.Float }

// newWave returns the real part of start turn^k.
func (a *arithmetic) newWave(start complex128, turn []big.Float) wave {
	now := a.numbers(real(start), imag(start))
	return wave{&now[0], &a.times(now, turn)[0], new(big.Float).Add(&turn[0], &turn[0])}
}

func (a *arithmetic) advance(w *wave) {
	w.now.Neg(w.now)
	a.addProduct(w.now, w.twiceCos, w.next)
	w.now, w.next = w.next, w.now
}

// periodMap returns the image of each unit state after a period. A state is as in run.
func (t *Tone) periodMap(a *arithmetic, beta, phase float64) [][]big.Float {
	weights, taps := len(t.axes), len(t.path)
	turn := a.rootOfUnity(t.advance(), 2*t.period)
	var regressor, update []wave
	for _, axis := range t.frame[:weights] {
		x := axis * cmplx.Rect(1, phase)
		regressor = append(regressor, a.newWave(x, turn))
		update = append(update, a.newWave(x*t.estimate*complex(-beta, 0), turn))
	}
	path, pull := a.numbers(t.path...), big.NewFloat(-beta*t.leak)

	// While the filter runs, each image has a place for the newest output too.
	images := make([][]big.Float, weights+taps-1)
	for i := range images {
		images[i] = a.vector(weights + taps)
		images[i][i].SetInt64(1)
	}
	e := &a.vector(1)[0]
	for range t.period {
		for _, image := range images {
			w, line := image[:weights], image[weights:]
			output := line[taps-1].SetInt64(0)
			for i := range w {
				a.addProduct(output, regressor[i].now, &w[i])
			}
			e.SetInt64(0)
			for d := range line {
				a.addProduct(e, &path[d], &line[d])
				line[d].Set(&line[min(d+1, taps-1)])
			}
			for i := range w {
				if t.leak != 0 {
					a.addProduct(&w[i], pull, &w[i])
				}
				a.addProduct(&w[i], update[i].now, e)
			}
		}
		for i := range weights {
			a.advance(&regressor[i])
			a.advance(&update[i])
		}
	}
	for i, image := range images {
		images[i] = image[:len(images)]
		// An odd number of half cycles reverses the tone, and so the sign of the outputs.
		for d := weights; d < len(images) && t.halves%2 == 1; d++ {
			image[d].Neg(&image[d])
		}
	}
	return images
}

// logRadius returns the logarithm of a matrix's spectral radius, which is the limit of
// log |M^n| / n. It overwrites the matrix.
func (a *arithmetic) logRadius(m [][]big.Float) float64 {
	square := make([][]big.Float, len(m))
	for i := range square {
		square[i] = a.vector(len(m))
	}
	exponent := new(big.Int) // the power so far is m times 2^exponent
	for range squarings {
		shift, isZero := normalise(m)
		if isZero {
			return math.Inf(-1)
		}
		exponent.Add(exponent, big.NewInt(int64(shift)))
		exponent.Lsh(exponent, 1)
		for i := range m {
			for j := range m {
				square[i][j].SetInt64(0)
				for k := range m {
					a.addProduct(&square[i][j], &m[i][k], &m[k][j])
				}
			}
		}
		m, square = square, m
	}
	total, _ := exponent.Float64()
	return math.Ln2 * math.Ldexp(total, -squarings)
}

// normalise divides a matrix by 2^shift, so that its largest entry is about 1.
func normalise(m [][]big.Float) (shift int, isZero bool) {
	// A sum takes memory for the gap between its terms' exponents, which squaring doubles. So an
	// entry is dropped this many bits below the largest, far beyond any affordable precision.
	const widestGap = 1 << 17
	shift = math.MinInt
	for _, row := range m {
		for j := range row {
			if row[j].Sign() != 0 {
				shift = max(shift, row[j].MantExp(nil))
			}
		}
	}
	if shift == math.MinInt {
		return 0, true
	}
	for _, row := range m {
		for j := range row {
			row[j].SetMantExp(&row[j], -shift)
			if row[j].MantExp(nil) < -widestGap {
				row[j].SetInt64(0)
			}
		}
	}
	return shift, false
}

// bigGrowth is growth, in arithmetic of some bits.
func (t *Tone) bigGrowth(bits uint, beta, phase float64) float64 {
	a := &arithmetic{bits: bits}
	return a.logRadius(t.periodMap(a, beta, phase)) / float64(t.period)
}

// bigWork is about the nanoseconds that bigGrowth takes. It is a count and not a clock, so that
// an answer does not depend on the machine.
func (t *Tone) bigWork(bits uint) float64 {
	// A product and its sum have an overhead, a cost for each word, and one for each pair of
	// words, which a tap of the path escapes by being one word long.
	const overhead, perWord, perPair = 70, 6, 0.6
	words := float64(bits) / wordBits
	short := overhead + perWord*words
	long := short + perPair*words*words

	weights, taps := float64(len(t.axes)), float64(len(t.path))
	states := weights + taps - 1
	step := 2*weights*(states+1)*long + states*taps*short
	return float64(t.period)*step + squarings*states*states*states*long
}
