package moments_test

// The algorithms here are written in the deviation of their weights from a plant of ones.

import (
	"errors"
	"fmt"
	"math/big"

	"eea/eea"
	"eea/eea/model"
	"eea/moments"
	"eea/monomial"
)

type (
	expr   = moments.Expr
	signal = moments.Signal
)

var (
	number = moments.Number
	beta   = moments.Step()
)

func must[T eea.Stability | eea.Steady | eea.Curve | eea.PreciseSteady | eea.PreciseStability | eea.Rule |
	*eea.Analysis | *moments.Recursion | *moments.Closure](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func polys(values ...float64) []monomial.Poly {
	list := make([]monomial.Poly, len(values))
	for i, x := range values {
		list[i], _ = number(x).Constant()
	}
	return list
}

func source(b *moments.Builder, name string, law model.Law, variance float64) signal {
	return b.Source(eea.Source(name, law, model.Float(variance)))
}

func gaussian(b *moments.Builder, variance float64) signal {
	return source(b, "u", model.Gaussian, variance)
}

func taps(x signal, n, lag int) []expr {
	list := make([]expr, n)
	for i := range list {
		list[i] = x(lag + i)
	}
	return list
}

func dot(a, b []expr) (sum expr) {
	for i := range a {
		sum = sum.Plus(a[i].Times(b[i]))
	}
	return sum
}

func states(b *moments.Builder, n int, initial float64) []expr {
	list := make([]expr, n)
	for i := range list {
		list[i] = b.State(fmt.Sprint("w", i), number(initial))
	}
	return list
}

func invert(args []*big.Rat) (*big.Rat, error) {
	if args[0].Sign() == 0 {
		return nil, errors.New("division by zero")
	}
	return new(big.Rat).Inv(args[0]), nil
}

// descend is LMS in which tap i moves along direction(i) in place of its regressor.
func descend(b *moments.Builder, regressor []expr, direction func(i int) expr) *moments.Recursion {
	w := states(b, len(regressor), 1)
	e := b.Share("e", dot(regressor, w).Plus(gaussian(b, 0.01)(0)))
	for i := range w {
		b.Update(w[i], w[i].Minus(beta.Times(direction(i), e)))
	}
	return must(b.Measure([]expr{e}, w))
}

func lms(b *moments.Builder) *moments.Recursion {
	x := taps(gaussian(b, 1).Filter(number(1), number(-0.9)), 2, 0)
	w := states(b, 2, 1)
	e := b.Share("e", dot(x, w).Plus(gaussian(b, 0.01).Filter(number(1), number(-0.9))(0)))
	for i := range w {
		b.Update(w[i], w[i].Minus(beta.Times(x[i], e)))
	}
	return must(b.Recursion(e, w...))
}

func signData(b *moments.Builder, law model.Law, n int) *moments.Recursion {
	x := taps(source(b, "u", law, 1), n, 0)
	return descend(b, x, func(i int) expr { return b.Sign(x[i]) })
}

func momentum(b *moments.Builder) *moments.Recursion {
	x, w, old := taps(gaussian(b, 1), 3, 0), states(b, 3, 1), states(b, 3, 1)
	e := b.Share("e", dot(x, w).Plus(gaussian(b, 0.01)(0)))
	for i := range w {
		b.Update(w[i], w[i].Minus(beta.Times(x[i], e)).Plus(number(0.3).Times(w[i].Minus(old[i]))))
		b.Update(old[i], w[i])
	}
	return must(b.Recursion(e, w...))
}

func normalised(b *moments.Builder, x []expr, eps float64) *moments.Recursion {
	gain := b.Function("the divisor", invert, dot(x, x).Plus(number(eps)))
	return descend(b, x, func(i int) expr { return gain.Times(x[i]) })
}

func block(b *moments.Builder, n, length int) *moments.Recursion {
	x, v, w := gaussian(b, 1), gaussian(b, 0.01), states(b, n, 1)
	last := b.Cycle(polys(append(make([]float64, length-1), 1)...)...)(0)
	errs := make([]expr, length)
	for lag := range errs {
		errs[lag] = b.Share("e", dot(taps(x, n, lag), w).Plus(v(lag)))
	}
	for i := range w {
		b.Update(w[i], w[i].Minus(beta.Times(last, dot(taps(x, length, i), errs))))
	}
	return must(b.Recursion(errs[0], w...))
}

func partial(b *moments.Builder) *moments.Recursion {
	x, turn := taps(gaussian(b, 1).Filter(number(1), number(-0.9)), 2, 0), b.Cycle(polys(1, 0)...)
	return descend(b, x, func(i int) expr { return turn(i).Times(x[i]) })
}

func lossy(b *moments.Builder, n int, lost monomial.Poly) *moments.Recursion {
	x := taps(gaussian(b, 1), n, 0)
	arrives := b.Choice("arrives", polys(0, 1), []monomial.Poly{lost, lost.Neg().Add(monomial.Int(1))})
	return descend(b, x, func(i int) expr { return arrives(0).Times(x[i]) })
}

func diffusion(b *moments.Builder, nodes, n int) *moments.Recursion {
	var errs, w, adapted []expr
	for range nodes {
		x, own := taps(gaussian(b, 1), n, 0), states(b, n, 1)
		e := b.Share("e", dot(x, own).Plus(gaussian(b, 0.01)(0)))
		for i := range own {
			adapted = append(adapted, b.Share("adapted", own[i].Minus(beta.Times(x[i], e))))
		}
		errs, w = append(errs, e), append(w, own...)
	}
	for i := range w {
		b.Update(w[i], number(0.75).Times(adapted[i]).Plus(number(0.25).Times(adapted[(i+n)%len(w)])))
	}
	return must(b.Measure(errs, w))
}

func volterra(b *moments.Builder, n int) *moments.Recursion {
	x := taps(gaussian(b, 1), n, 0)
	for i := range n {
		for j := i; j < n; j++ {
			x = append(x, x[i].Times(x[j]))
		}
	}
	return descend(b, x, func(i int) expr { return x[i] })
}

// channels is LMS on several independent inputs, each with some taps.
func channels(b *moments.Builder, inputs, n int) *moments.Recursion {
	var x []expr
	for range inputs {
		x = append(x, taps(gaussian(b, 1), n, 0)...)
	}
	return descend(b, x, func(i int) expr { return x[i] })
}

func fading(b *moments.Builder) *moments.Recursion {
	x, wander, w := taps(gaussian(b, 1), 2, 0), states(b, 2, 0), states(b, 2, 1)
	e := b.Share("e", dot(x, w).Plus(gaussian(b, 0.01)(0)))
	for i := range w {
		move := number(-0.01).Times(wander[i]).Plus(gaussian(b, 1e-4)(0))
		b.Update(wander[i], wander[i].Plus(move))
		b.Update(w[i], w[i].Plus(move).Minus(beta.Times(x[i], e)))
	}
	return must(b.Recursion(e, w...))
}

// decisionFeedback is in its weights, which are no deviations.
func decisionFeedback(b *moments.Builder, sensorVar float64) *moments.Recursion {
	u, sensor := source(b, "u", model.Binary, 1), gaussian(b, sensorVar)
	heard := func(lag int) expr { return u.Filter(number(1), number(0.5))(lag).Plus(sensor(lag)) }
	x, w := append(taps(heard, 2, 0), u(2)), states(b, 3, 0)
	e := b.Share("e", u(1).Minus(dot(x, w)))
	for i := range w {
		b.Update(w[i], w[i].Plus(beta.Times(x[i], e)))
	}
	return must(b.Measure([]expr{e}, nil))
}

func recursionOf(name string) *moments.Recursion {
	b := moments.NewBuilder()
	switch name {
	case "lms":
		return lms(b)
	case "sign-data":
		return signData(b, model.Gaussian, 3)
	case "momentum":
		return momentum(b)
	case "normalised":
		return normalised(b, taps(source(b, "u", model.Binary, 1).Filter(number(1), number(-0.9)), 3, 0), 0.01)
	case "block":
		return block(b, 2, 2)
	case "partial":
		return partial(b)
	case "lossy":
		return lossy(b, 3, polys(0.25)[0])
	case "diffusion":
		return diffusion(b, 3, 2)
	case "volterra":
		return volterra(b, 2)
	case "fading":
		return fading(b)
	case "dfe":
		return decisionFeedback(b, 0.01)
	}
	panic(name)
}

func analyse(r *moments.Recursion) *eea.Analysis { return must(eea.FromRecursion(r, eea.Options{})) }

func analysisOf(name string) *eea.Analysis {
	if name != "nlms" {
		return analyse(recursionOf(name))
	}
	m, eps := model.New(3), model.Float(0.5)
	m.Input, m.InputVar, m.Algorithm = model.PAM4, model.Float(5), model.Algorithm{Name: model.NLMS, Eps: &eps}
	return must(eea.New(m, eea.Options{}))
}
