package particles

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// A tilt is a law for a sample u, given some earlier ones, its context:
//
//	q(u) is proportional to p(u) exp(pull u + shape . even(u)),   pull = memory . context.
//
// For a Gaussian p that is an autoregression, which is the law of a long filter's bursts.
type tilt struct {
	memory, shape []float64
}

// The pull is rounded to one of a few values, so that q can be tabulated.
const (
	pullsPerUnit = 16
	middlePull   = 8 * pullsPerUnit
	pulls        = 2*middlePull + 1
)

func pullIndex(pull float64) int {
	index := int(pull*pullsPerUnit + (middlePull + 0.5))
	return min(max(index, 0), pulls-1)
}

func pullAt(index int) float64 { return float64(index-middlePull) / pullsPerUnit }

// law fills q with the probability of each letter at a pull, and returns the log of the
// sum that they were divided by.
func (t tilt) law(q []float64, a *alphabet, pull float64) float64 {
	for i, u := range a.letters {
		q[i] = a.logP[i] + pull*u + floats.Dot(t.shape, a.even[i])
	}
	top, sum := floats.Max(q), 0.0
	for i, exponent := range q {
		q[i] = 0
		if exponent > top-50 {
			q[i] = math.Exp(exponent - top)
		}
		sum += q[i]
	}
	floats.Scale(1/sum, q)
	return top + math.Log(sum)
}

// widened returns a tilt without memory whose mean square is the given power, or halfway to
// the largest possible if that is less.
func widened(a *alphabet, order int, power float64) tilt {
	t := tilt{make([]float64, order), make([]float64, len(a.even[0]))}
	free := &t.shape[0]
	if a.spike > 0 { // the law of a heavy tail must be kept from running off to its end
		t.shape[0], free = -1/(4*power), &t.shape[1]
	}
	power = min(power, (1+a.even[0][0])/2)
	q := make([]float64, len(a.letters))
	for step := 64.0; step > 1e-6 && len(q) > 2; step /= 2 {
		t.law(q, a, 0)
		got := 0.0
		for i, u := range a.letters {
			got += q[i] * u * u
		}
		*free += math.Copysign(step, power-got)
	}
	return t
}

// An observation is a letter that a survivor drew, and its context.
type observation struct {
	letter  int
	age     int
	context []float64
}

// A summary describes a tilt at one pull, by the statistics (u, even(u)).
type summary struct {
	logSum     float64
	mean       [4]float64
	covariance [4][4]float64
}

// A likelihood evaluates a tilt, and summarises each pull when it is first met.
type likelihood struct {
	tilt
	alphabet  *alphabet
	summaries [pulls]*summary
}

func (a *alphabet) statistics(letter int) (s [4]float64) {
	s[0] = a.letters[letter]
	copy(s[1:], a.even[letter])
	return s
}

// of returns log q/p of an observation, and the summary at its pull.
func (l *likelihood) of(o observation) (float64, *summary) {
	a, index := l.alphabet, pullIndex(floats.Dot(l.memory, o.context))
	if l.summaries[index] == nil {
		l.summaries[index] = l.summarise(pullAt(index))
	}
	s := l.summaries[index]
	return pullAt(index)*a.letters[o.letter] + floats.Dot(l.shape, a.even[o.letter]) - s.logSum, s
}

func (l *likelihood) summarise(pull float64) *summary {
	q := make([]float64, len(l.alphabet.letters))
	s := &summary{logSum: l.law(q, l.alphabet, pull)}
	n := 1 + len(l.shape)
	for letter, share := range q {
		x := l.alphabet.statistics(letter)
		floats.AddScaled(s.mean[:n], share, x[:n])
	}
	for letter, share := range q {
		x := l.alphabet.statistics(letter)
		floats.Sub(x[:n], s.mean[:n])
		for i := range n {
			floats.AddScaled(s.covariance[i][:n], share*x[i], x[:n])
		}
	}
	return s
}

// improved returns the tilt after a step of Newton's method on the likelihood of weighted
// observations. A tilt that explains few of them stays as it is, to keep exploring.
func (l *likelihood) improved(observations []observation, weights []float64) *likelihood {
	const slight = 1e-3 // the weight below which an observation is ignored
	order, n := len(l.memory), len(l.memory)+len(l.shape)
	if floats.Sum(weights) < float64(8*n) {
		return l
	}
	gradient, hessian, before := make([]float64, n), make([]float64, n*n), 0.0
	for k, o := range observations {
		w := weights[k]
		if w < slight {
			continue
		}
		value, s := l.of(o)
		before += w * value
		x := l.alphabet.statistics(o.letter)
		for i, c := range o.context {
			gradient[i] += w * c * (x[0] - s.mean[0])
			floats.AddScaled(hessian[i*n:][i:order], w*c*s.covariance[0][0], o.context[i:])
			floats.AddScaled(hessian[i*n:][order:n], w*c, s.covariance[0][1:][:n-order])
		}
		for i := 1; i <= n-order; i++ {
			gradient[order+i-1] += w * (x[i] - s.mean[i])
			floats.AddScaled(hessian[(order+i-1)*n:][order:n], w, s.covariance[i][1:][:n-order])
		}
	}
	for i := range n { // Levenberg's damping, since statistics may be constant or collinear
		hessian[i*n+i] += 1e-5*hessian[i*n+i] + 1
	}
	var factors mat.Cholesky
	var step mat.VecDense
	if !factors.Factorize(mat.NewSymDense(n, hessian)) || factors.SolveVecTo(&step, mat.NewVecDense(n, gradient)) != nil {
		return l
	}
	for _, length := range []float64{1, 0.3, 0.05} {
		both := slices.Concat(l.memory, l.shape)
		floats.AddScaled(both, length, step.RawVector().Data)
		next, after := &likelihood{tilt: tilt{both[:order], both[order:]}, alphabet: l.alphabet}, 0.0
		for k, o := range observations {
			if weights[k] >= slight {
				value, _ := next.of(o)
				after += weights[k] * value
			}
		}
		if after > before {
			return next
		}
	}
	return l
}

// A table holds a tilt's distribution function at every pull.
type table struct {
	stride int
	below  []float64 // below[pull*stride+i] is the probability of the letters before i
	guide  []uint16  // guide[pull*guides+g] is the letter at which that reaches g/guides
}

const guides = 128

func (t tilt) tabulate(a *alphabet) table {
	stride := len(a.letters) + 1
	tb := table{stride, make([]float64, pulls*stride), make([]uint16, pulls*guides)}
	for pull := range pulls {
		if pull != middlePull && floats.Norm(t.memory, 1) == 0 {
			continue
		}
		below := tb.below[pull*stride:][:stride]
		t.law(below[1:], a, pullAt(pull))
		floats.CumSum(below, below)
		for i := range below {
			below[i] /= below[stride-1]
		}
		letter := 0
		for g := range guides {
			for below[letter+1] <= float64(g)/guides {
				letter++
			}
			tb.guide[pull*guides+g] = uint16(letter)
		}
	}
	return tb
}

// draw returns the letter at a quantile below 1.
func (tb *table) draw(pull int, quantile float64) int {
	letter, above := int(tb.guide[pull*guides+int(quantile*guides)]), tb.below[pull*tb.stride+1:]
	for above[letter] <= quantile {
		letter++
	}
	return letter
}

func (tb *table) probability(pull, letter int) float64 {
	i := pull*tb.stride + letter
	return tb.below[i+1] - tb.below[i]
}
