package script

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"go.starlark.net/starlark"

	"eea/eea/internal/graph"
	"eea/monomial"
)

// These functions declare the parts of an algorithm: parameters, sources, states and what is measured.

func nameOf(v starlark.Value) (string, error) {
	const longest = 100 // bytes
	name, isText := starlark.AsString(v)
	if !isText || name == "" || len(name) > longest {
		return "", fmt.Errorf("needs a name first, in quotes and of up to %d letters", longest)
	}
	return name, nil
}

// newName reads the name of a state or a source.
func (r *run) newName(v starlark.Value) (string, error) {
	name, err := nameOf(v)
	if line, isTaken := r.names[name]; isTaken {
		return "", fmt.Errorf("the name %q was given on line %d: "+
			"in a loop, number it, as in \"w%%d_\" %% n", name, line)
	}
	r.names[name] = r.Line
	return name, err
}

func (r *run) constantOf(v starlark.Value, what string) (*graph.Node, error) {
	n, err := r.nodeOf(v)
	if err == nil && n.Op != graph.Constant {
		return nil, fmt.Errorf("%s must be constant, and cannot hold beta, a signal or a state", what)
	}
	return n, err
}

func isNegative(p monomial.Poly) bool {
	number, isNumber := p.Rat()
	return isNumber && number.Sign() < 0
}

func (r *run) param(c call) (starlark.Value, error) {
	name, err := nameOf(c[0])
	given, badDefault := r.constantOf(c[1], "a default")
	if err = cmp.Or(err, badDefault); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(r.Parameters, func(p graph.Parameter) bool { return p.Name == name }) {
		return nil, fmt.Errorf("%q is a parameter already: keep its value in a variable", name)
	}
	p := graph.Parameter{Name: name, Values: given.Values, IsList: given.Len > 0}
	if values, isSet := r.Set[name]; isSet {
		p.Values = values
	}
	r.Parameters = append(r.Parameters, p)
	_, isWhole := c[1].(starlark.Int)
	number, _ := p.Values[0].Rat()
	switch {
	case p.IsList:
		items := make([]starlark.Value, len(p.Values))
		for i := range items {
			items[i] = r.parameter(p, i)
		}
		return starlark.NewList(items), nil
	case len(p.Values) > 1:
		return nil, fmt.Errorf("%q is one number, and is set to a list of %d", name, len(p.Values))
	case !isWhole || slices.Contains(r.Symbols, name):
		return r.parameter(p, monomial.NoIndex), nil
	case !number.IsInt():
		const format = "%q is a whole number, since its default is one, and is set to %g: to allow that, write %s.0"
		return nil, fmt.Errorf(format, name, p.Values[0].Float(), c[1])
	}
	return starlark.MakeBigInt(number.Num()), nil
}

// parameter returns one value of a parameter, or its symbol.
func (r *run) parameter(p graph.Parameter, index int) starlark.Value {
	if slices.Contains(r.Symbols, p.Name) {
		return r.value(r.Scalar(monomial.Symbol{Name: p.Name, Index: index}.Poly()))
	}
	return r.value(r.Scalar(p.Values[max(0, index)]))
}

func (r *run) source(c call) (starlark.Value, error) {
	name, err := r.newName(c[0])
	lawName, isText := starlark.AsString(cmp.Or(c[1], starlark.Value(starlark.String("gaussian"))))
	if !isText {
		return nil, errors.New("its second argument is a law, in quotes: give a variance as var=0.01")
	}
	law, badLaw := r.Law(lawName)
	variance, badVariance := r.constantOf(cmp.Or(c[2], starlark.Value(starlark.MakeInt(1))), "a variance")
	if err = cmp.Or(err, badLaw, badVariance); err != nil {
		return nil, err
	}
	if variance.Len > 0 || isNegative(variance.Values[0]) {
		return nil, errors.New("a variance is one number, and is not negative")
	}
	return r.result(r.Random(graph.Source{Name: name, Law: law, Variance: variance.Values[0]}))
}

func (r *run) choice(c call) (starlark.Value, error) {
	name, err := r.newName(c[0])
	values, badValues := r.constantOf(c[1], "the values")
	if err = cmp.Or(err, badValues); err != nil {
		return nil, err
	}
	weights := r.Spread(r.Scalar(monomial.Int(1)), values.Size())
	if c[2] != nil {
		weights, err = r.constantOf(c[2], "the weights")
	}
	switch {
	case err != nil:
		return nil, err
	case values.Len == 0 || weights.Len != values.Len:
		return nil, errors.New("needs a list of values, and a list with a weight for each")
	case slices.ContainsFunc(weights.Values, isNegative) || monomial.Sum(weights.Values...).IsZero():
		return nil, errors.New("no weight can be negative, and one must be positive")
	}
	return r.result(r.Random(graph.Source{Name: name, Values: values.Values, Weights: weights.Values}))
}

func (r *run) cycle(c call) (starlark.Value, error) {
	values, err := r.constantOf(c[0], "its values")
	if err != nil {
		return nil, err
	}
	return r.result(r.Cycle(values.Values))
}

func (r *run) state(c call) (starlark.Value, error) {
	name, err := r.newName(c[0])
	initial, badInitial := r.constantOf(c[1], "an initial value")
	if err = cmp.Or(err, badInitial); err != nil {
		return nil, err
	}
	return r.result(r.State(name, initial))
}

func (r *run) update(c call) (starlark.Value, error) {
	target, isExpression := c[0].(expression)
	if !isExpression || target.node().Op != graph.State {
		return nil, errors.New("its first argument must be a whole state, just as state(...) gave it: " +
			"do not assign to that variable, and write update(w, w + ...)")
	}
	s := r.States[target.node().Index]
	next, err := r.nodeOf(c[1])
	switch {
	case err != nil:
		return nil, err
	case s.Next != nil:
		return nil, fmt.Errorf("the state %q is updated twice: join the two in one expression", s.Name)
	case next.Len != s.Node.Len:
		return nil, fmt.Errorf("the state %q is %s, and its next value is %s", s.Name, shapeOf(s.Node), shapeOf(next))
	}
	s.Next = next
	return starlark.None, nil
}

func shapeOf(n *graph.Node) string {
	if n.Len == 0 {
		return "a scalar"
	}
	return fmt.Sprintf("a vector of %d", n.Len)
}

func (r *run) measure(c call) (_ starlark.Value, err error) {
	if r.Error != nil {
		return nil, errors.New("a file measures once: for several errors, give vec([e1, e2])")
	}
	if r.Error, err = r.nodeOf(c[0]); err == nil && c[1] != nil && c[1] != starlark.None {
		r.Deviation, err = r.nodeOf(c[1])
	}
	return starlark.None, err
}
