package eea

import (
	"context"
	"math/big"

	"eea/eea/model"
	"eea/eea/system"
	"eea/moments"
	"eea/monomial"
)

// BuildOptions choose the form of an explicit system.
type BuildOptions struct {
	Symbols Symbols       // for a model; a recursion has what symbols it was built with
	Beta    *model.Number // nil leaves the step size a symbol
	// Transient keeps the moments of the noise as states, so that b is constant.
	// Otherwise they are folded into b, as published, and it differs in the first steps.
	Transient bool
}

// Build returns y(k+1) = A y(k) + b in exact arithmetic. Its states are moments of powers
// of the samples, as published, except at a positive order, where they are moments of the
// law's monic orthogonal polynomials and the moments of u cannot be symbols.
func (a *Analysis) Build(ctx context.Context, o BuildOptions) (*system.System, error) {
	r, options, noise, err := a.buildPlan(o)
	if err != nil {
		return nil, err
	}
	c, err := moments.Close(ctx, r, options)
	if err != nil {
		return nil, err
	}
	beta := moments.Beta().Poly()
	if o.Beta != nil {
		beta = monomial.Constant(o.Beta.Rat())
	}
	s := system.New(c, beta, noise)
	s.Origin = system.Origin{
		Model: a.model, Method: a.options.Method(), Beta: o.Beta, Value: a.valueOf,
		SpareMemory: max(1, a.options.MaxMemory-20*int64(c.Nodes())-8*int64(c.Entries())),
		Progress:    func(done float64) { a.options.report("writing the rows", done) },
	}
	return s, nil
}

// valueOf returns the model's number for one of its Symbols, and nil for any other symbol.
func (a *Analysis) valueOf(s monomial.Symbol) *big.Rat {
	switch m := a.model; {
	case m == nil:
	case s.Name == "b":
		return m.B[s.Index].Rat()
	case s.Name == "a":
		return m.A[s.Index].Rat()
	case s.Name == "wstar":
		return m.PlantTaps()[s.Index].Rat()
	case s.Name == "sigma2":
		return m.NoiseVar.Rat()
	case s.Name == "gamma":
		moment, _ := Source("u", m.Input, m.InputVar).Moment(s.Index).Rat()
		return moment
	}
	return nil
}

// Count returns the size of the system that Build would return.
func (a *Analysis) Count(ctx context.Context, o BuildOptions) (int, error) {
	if a.options.Order > 0 { // in the orthogonal basis, only closing shows which states vanish
		s, err := a.Build(ctx, o)
		if err != nil {
			return 0, err
		}
		return s.Size(), nil
	}
	r, options, noise, err := a.buildPlan(o)
	if err != nil {
		return 0, err
	}
	return moments.CountStates(ctx, r, options, system.Kept(noise))
}

func (a *Analysis) buildPlan(o BuildOptions) (r *moments.Recursion, options moments.Options, noise int, err error) {
	noise = moments.NoSource
	if o.Beta != nil {
		err = model.CheckSteps(o.Beta.Float())
	}
	switch {
	case err != nil:
	case o.Symbols.Moments && a.options.Order > 0:
		err = model.Invalid("order", "needs a law for the input, since its basis depends on that")
	case a.model == nil:
		r, err = a.recursion()
	case len(a.model.AR) > 0:
		err = model.Invalid("ar", "has no finite system to build: give the first taps of its response as --b")
	case !a.model.Algorithm.IsLMS():
		err = model.Invalid("algorithm", "%s has no linear system to build: use steady or curve with --ia, or simulate", a.model.Algorithm.Name)
	default:
		if r, err = Recursion(*a.model, o.Symbols); err == nil && !o.Transient {
			noise = noiseSource(r)
		}
	}
	if err != nil {
		return nil, options, noise, err
	}
	if options = a.closureOptions(squares(r), 1); a.options.Order == 0 {
		options.Basis = moments.Monomial
	}
	return r, options, noise, nil
}
