package moments

import (
	"errors"
	"fmt"
	"slices"

	"eea/monomial"
)

// A Builder assembles a recursion from expressions. It keeps the first mistake,
// which Err, Measure and Recursion return.
type Builder struct {
	// Digits is the precision of the constants that are irrational, such as the mean size of a Gaussian
	// sample. By default it is enough for floating point. Set it before the first Function or Sign.
	Digits int

	sources    []Source
	split      map[int]splitSource // the sources whose signs are used
	alphabets  map[int]*alphabet   // of the sources that functions depend on
	tables     []*table
	period     int // of all the tables
	rounded    bool
	variables  []declaration
	unmodelled monomial.Poly
	weight     int64 // of all their values
	err        error
}

// A declaration is a variable whose value is not yet written as terms.
type declaration struct {
	Variable
	value Expr
}

// ErrNoClosure is matched by every error that says that a recursion has no finite set of moments.
var ErrNoClosure = errors.New("the moments never close")

// A noClosureError is the reason why.
type noClosureError string

func (e noClosureError) Error() string { return string(e) }

func (noClosureError) Is(target error) bool { return target == ErrNoClosure }

// NewBuilder returns a builder with no sources or states.
func NewBuilder() *Builder {
	one := Variable{Name: "1", Kind: Constant, Initial: monomial.Int(1)}
	return &Builder{
		variables: []declaration{{Variable: one}},
		split:     map[int]splitSource{},
		alphabets: map[int]*alphabet{},
		period:    1,
	}
}

// Err returns the first mistake so far.
func (b *Builder) Err() error { return b.err }

func (b *Builder) fail(err error) {
	if b.err == nil {
		b.err = err
	}
}

// Source adds a source, independent of the others, and returns its samples.
func (b *Builder) Source(s Source) Signal {
	err := s.validate()
	b.fail(err)
	if err != nil || s.Variance.IsZero() && s.MomentName == "" {
		return func(int) Expr { return Expr{} }
	}
	index := len(b.sources)
	b.sources = append(b.sources, s)
	return func(lag int) Expr {
		if lag < 0 {
			b.fail(fmt.Errorf("%s(k+%d) is a sample of the future", s.Name, -lag))
		}
		return Sample{index, lag}.expr()
	}
}

// State adds a state with a constant value at k = 0. It needs one Update.
func (b *Builder) State(name string, initial Expr) Expr {
	value := b.constant("the initial value of "+name, initial)
	return b.declare(Variable{Name: name, Kind: State, Initial: value}, Expr{}).expr()
}

// Define names a value within a step. Moments that hold it are computed once, so
// naming what several updates share, such as the error, makes a model smaller.
// A value that holds no state needs no name, and is returned as it is.
func (b *Builder) Define(name string, value Expr) Expr {
	value = b.checked(name, value)
	if !value.holdsVariable() {
		return value
	}
	return b.declare(Variable{Name: name, Kind: Temporary}, value).expr()
}

// Share is Define, but it also leaves a single term without a name, which would save nothing.
func (b *Builder) Share(name string, value Expr) Expr {
	value = b.checked(name, value)
	if len(value.summands) == 1 {
		return value
	}
	return b.Define(name, value)
}

// Update gives the value of a state at time k + 1.
func (b *Builder) Update(state, next Expr) {
	v, ok := b.state(state)
	if !ok {
		b.fail(errors.New("only a state can be updated"))
		return
	}
	name := b.variables[v].Name
	if b.variables[v].Next != One {
		b.fail(fmt.Errorf("%s is updated twice", name))
	}
	update := b.declare(Variable{Name: name + "'", Kind: Update}, b.checked("the update of "+name, next))
	b.variables[v].Next = update
}

// Unmodelled adds a constant to the MSD.
func (b *Builder) Unmodelled(square Expr) { b.unmodelled = b.constant("the unmodelled part", square) }

// Recursion returns the recursion whose MSE is the mean square of e, and whose
// MSD is the sum of the mean squares of the deviations, which must be states.
func (b *Builder) Recursion(e Expr, deviations ...Expr) (*Recursion, error) {
	if len(deviations) == 0 {
		b.fail(errors.New("a recursion needs at least one deviation"))
	}
	return b.Measure([]Expr{e}, deviations)
}

// Measure returns the recursion whose MSE is the sum of the mean squares of the errors, and whose
// MSD is that of the deviations, which must be states. With no deviations the MSD is 0.
func (b *Builder) Measure(errors, deviations []Expr) (*Recursion, error) {
	errorVars := b.errorVars(errors)
	deviationVars := make([]Var, len(deviations))
	for i, d := range deviations {
		v, ok := b.state(d)
		if !ok {
			b.fail(fmt.Errorf("deviation %d is not a state", i))
		}
		deviationVars[i] = v
	}
	for _, v := range b.variables {
		if v.Kind == State && v.Next == One {
			b.fail(fmt.Errorf("the state %s has no update", v.Name))
		}
	}
	if b.err != nil {
		return nil, b.err
	}
	return b.lower(errorVars, deviationVars)
}

// errorVars gives each error a variable, unless it is one.
func (b *Builder) errorVars(values []Expr) []Var {
	if len(values) == 0 {
		b.fail(errors.New("a recursion needs at least one error"))
	}
	vars := make([]Var, len(values))
	for i, value := range values {
		name := "e"
		if len(values) > 1 {
			name = fmt.Sprint("e", i)
		}
		value = b.checked(name, value)
		v, named := value.variable()
		if !named {
			v = b.declare(Variable{Name: name, Kind: Temporary}, value)
		}
		vars[i] = v
	}
	return vars
}

// spend counts some weight against the limit on a recursion.
func (b *Builder) spend(weight int64) {
	b.weight += weight
	if b.weight > mostWeight {
		b.fail(fmt.Errorf("the recursion %w", errTooLong))
	}
}

func (b *Builder) declare(v Variable, value Expr) Var {
	value = b.fused(value)
	_, weight := value.size()
	b.spend(1 + weight)
	if b.err != nil {
		value = Expr{}
	}
	b.variables = append(b.variables, declaration{v, value})
	return Var(len(b.variables) - 1)
}

// state returns the state that e is, if it is exactly one.
func (b *Builder) state(e Expr) (Var, bool) {
	v, ok := e.collected().variable()
	return v, ok && int(v) < len(b.variables) && b.variables[v].Kind == State
}

func (b *Builder) owns(s summand) bool {
	return !slices.ContainsFunc(s.vars, func(v Var) bool { return int(v) >= len(b.variables) }) &&
		!slices.ContainsFunc(s.tables, func(i int) bool { return i >= len(b.tables) }) &&
		!slices.ContainsFunc(s.samples, func(u Sample) bool { return u.Source >= len(b.sources) })
}

func (b *Builder) constant(what string, e Expr) monomial.Poly {
	value, isConstant := b.checked(what, e).Constant()
	if !isConstant {
		b.fail(fmt.Errorf("%s is not a constant", what))
	}
	return value
}

// checked returns an expression collected, or 0 if it can be the value of no variable.
func (b *Builder) checked(what string, e Expr) Expr {
	e = e.collected()
	if e.err != nil {
		b.fail(fmt.Errorf("%s %w", what, e.err))
		return Expr{}
	}
	for _, s := range e.summands {
		if !b.owns(s) {
			b.fail(fmt.Errorf("%s holds a variable or a sample of another builder", what))
			return Expr{}
		}
		if len(s.vars) > 1 {
			const format = "%s is not affine in the state: it multiplies %s by %s, " +
				"so each moment would need a higher one and they never close"
			b.fail(noClosureError(fmt.Sprintf(format, what, b.variables[s.vars[0]].Name, b.variables[s.vars[1]].Name)))
			return Expr{}
		}
	}
	return e
}
