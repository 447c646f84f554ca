package particles

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// statistics holds (u, even(u)) for a letter u. Log q/p is linear in them, less a constant. So the
// gradient of a tilt's log likelihood is their excess over their mean under q, and its Hessian is
// minus their covariance.
type statistics [1 + mostEven]float64

func (a *alphabet) statistics(letter int) statistics {
	s := statistics{a.letters[letter]}
	copy(s[1:], a.even[letter])
	return s
}

// A summary describes a tilt at one pull.
type summary struct {
	logSum     float64 // that tilt.law returns
	mean       statistics
	covariance [1 + mostEven]statistics
}

// A likelihood evaluates a tilt, and summarises each pull when it is first met.
type likelihood struct {
	tilt
	alphabet  *alphabet
	summaries [pulls]*summary
}

// of returns log q/p of an observation, and the summary at its pull.
func (l *likelihood) of(o observation) (float64, *summary) {
	index := pullIndex(floats.Dot(l.memory, o.context))
	pull := pullAt(index)
	if l.summaries[index] == nil {
		l.summaries[index] = l.summarise(pull)
	}
	a, s := l.alphabet, l.summaries[index]
	return pull*a.letters[o.letter] + floats.Dot(l.shape, a.even[o.letter]) - s.logSum, s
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

const (
	// slightWeight is that below which an observation is ignored. Most belong to other regimes,
	// so this saves most of the work.
	slightWeight = 1e-3
	// leastEvidence is the weight of observations that a fit needs for each parameter. With less,
	// it would follow their noise.
	leastEvidence = 8
)

// improved returns the tilt after a step of Newton's method on the likelihood of weighted
// observations. A tilt that explains few of them stays as it is, to keep exploring.
func (l *likelihood) improved(observations []observation, weights []float64) *likelihood {
	order := len(l.memory)
	if floats.Sum(weights) < float64(leastEvidence*(order+len(l.shape))) {
		return l
	}
	before, gradient, curvature := l.derivatives(observations, weights)
	step, ok := newtonStep(gradient, curvature)
	if !ok {
		return l
	}
	// Far from the best tilt a whole step can overshoot, so shorter ones are tried in turn.
	for _, length := range []float64{1, 0.3, 0.05} {
		parameters := slices.Concat(l.memory, l.shape)
		floats.AddScaled(parameters, length, step)
		next := &likelihood{
			tilt:     tilt{memory: parameters[:order], shape: parameters[order:]},
			alphabet: l.alphabet,
		}
		if next.total(observations, weights) > before {
			return next
		}
	}
	return l
}

// total returns the weighted sum of log q/p.
func (l *likelihood) total(observations []observation, weights []float64) float64 {
	sum := 0.0
	for k, o := range observations {
		if weights[k] >= slightWeight {
			value, _ := l.of(o)
			sum += weights[k] * value
		}
	}
	return sum
}

// derivatives returns the total, its gradient in the memory and then the shape, and the upper
// triangle of minus its Hessian, by rows. A memory acts through the pull, so its derivatives are
// those of the pull times its sample of the context.
func (l *likelihood) derivatives(
	observations []observation, weights []float64,
) (total float64, gradient, curvature []float64) {
	order, shapes := len(l.memory), len(l.shape)
	n := order + shapes
	gradient = make([]float64, n)
	curvature = make([]float64, n*n)
	for k, o := range observations {
		w := weights[k]
		if w < slightWeight {
			continue
		}
		value, s := l.of(o)
		total += w * value
		x := l.alphabet.statistics(o.letter)
		for i, c := range o.context {
			row := curvature[i*n:][:n]
			gradient[i] += w * c * (x[0] - s.mean[0])
			floats.AddScaled(row[i:order], w*c*s.covariance[0][0], o.context[i:])
			floats.AddScaled(row[order:], w*c, s.covariance[0][1:][:shapes])
		}
		for i := range shapes {
			row := curvature[(order+i)*n:][:n]
			gradient[order+i] += w * (x[1+i] - s.mean[1+i])
			floats.AddScaled(row[order:], w, s.covariance[1+i][1:][:shapes])
		}
	}
	return total, gradient, curvature
}

// newtonStep solves curvature step = gradient, and reports whether it could. It overwrites
// curvature.
func newtonStep(gradient, curvature []float64) (step []float64, ok bool) {
	// Levenberg's damping. The share is for statistics that are collinear. The floor, about what
	// one observation adds, is for one that is constant, as u^2 is in a binary law.
	const dampingShare, dampingFloor = 1e-5, 1
	n := len(gradient)
	for i := range n {
		curvature[i*n+i] += dampingShare*curvature[i*n+i] + dampingFloor
	}
	var factors mat.Cholesky
	ok = factors.Factorize(mat.NewSymDense(n, curvature))
	if !ok {
		return nil, false
	}
	var solution mat.VecDense
	if err := factors.SolveVecTo(&solution, mat.NewVecDense(n, gradient)); err != nil {
		return nil, false
	}
	return solution.RawVector().Data, true
}
