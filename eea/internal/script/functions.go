package script

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"eea/eea/internal/graph"
	"eea/monomial"
)

// A call is the arguments of a function, by place. An optional one that is missing is nil.
type call []starlark.Value

// A function names its arguments as starlark.UnpackArgs does, so that a question mark makes one optional.
type function struct {
	name      string
	arguments []string
	do        func(r *run, c call) (starlark.Value, error)
}

func functions() []function {
	all := []function{
		{"param", []string{"name", "default"}, (*run).param},
		{"source", []string{"name", "law?", "var?"}, (*run).source},
		{"choice", []string{"name", "values", "weights?"}, (*run).choice},
		{"cycle", []string{"values"}, (*run).cycle},
		{"state", []string{"name", "initial"}, (*run).state},
		{"update", []string{"state", "next"}, (*run).update},
		{"measure", []string{"error", "deviation?"}, (*run).measure},
		{"delay", []string{"s", "n?"}, (*run).delay},
		{"taps", []string{"s", "n"}, (*run).taps},
		{"fir", []string{"list", "s"}, (*run).fir},
		{"vec", []string{"list"}, (*run).vec},
		{"zeros", []string{"n"}, (*run).zeros},
		{"dot", []string{"a", "b"}, (*run).dot},
		{"sum", []string{"list"}, (*run).sum},
		{"clip", []string{"s", "low", "high"}, (*run).clip},
		{"conj", []string{"s"}, (*run).itself},
		{"real", []string{"s"}, (*run).itself},
		{"imag", []string{"s"}, (*run).imag},
	}
	for op := graph.Minimum; op <= graph.Tanh; op++ {
		arguments := []string{"s"}
		if op <= graph.Maximum {
			arguments = []string{"a", "b"}
		}
		all = append(all, function{op.Name(), arguments, func(r *run, c call) (starlark.Value, error) {
			return r.apply(op, c...)
		}})
	}
	return all
}

func (r *run) addFunctions(given starlark.StringDict) {
	for _, f := range functions() {
		addBuiltin(given, f.name, func(args starlark.Tuple, named []starlark.Tuple) (starlark.Value, error) {
			c, err := f.unpack(args, named)
			if err != nil {
				return nil, err
			}
			r.locate()
			result, err := f.do(r, c)
			if err = cmp.Or(r.Err, err); err != nil {
				return nil, fmt.Errorf("%s: %w", f.name, err)
			}
			return result, nil
		})
	}
}

func addBuiltin(
	given starlark.StringDict, name string, do func(starlark.Tuple, []starlark.Tuple) (starlark.Value, error),
) {
	given[name] = starlark.NewBuiltin(name, func(
		_ *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, named []starlark.Tuple,
	) (starlark.Value, error) {
		return do(args, named)
	})
}

func (f function) unpack(args starlark.Tuple, named []starlark.Tuple) (call, error) {
	c := make(call, len(f.arguments))
	var pairs []any // as the library takes them
	for i, name := range f.arguments {
		pairs = append(pairs, name, &c[i])
	}
	if err := starlark.UnpackArgs(f.name, args, named, pairs...); err != nil {
		usage := strings.ReplaceAll(strings.Join(f.arguments, ", "), "?", "")
		return nil, fmt.Errorf("%w: write %s(%s)", err, f.name, usage)
	}
	return c, nil
}

// apply keeps a whole result of plain numbers an int, so that it can be a length or an index.
func (r *run) apply(op graph.Op, values ...starlark.Value) (starlark.Value, error) {
	var args []*graph.Node
	isPlain := true
	for _, v := range values {
		n, err := r.nodeOf(v)
		if err != nil {
			return nil, err
		}
		_, isExpression := v.(expression)
		isPlain = isPlain && !isExpression && n.Len == 0
		args = append(args, n)
	}
	n := r.Apply(op, args...)
	if isPlain && r.Err == nil {
		if number, _ := n.Values[0].Rat(); number.IsInt() {
			return starlark.MakeBigInt(number.Num()), nil
		}
	}
	return r.result(n)
}

func (r *run) itself(c call) (starlark.Value, error) {
	return r.apply(graph.Multiply, c[0], starlark.MakeInt(1))
}

func (r *run) imag(c call) (starlark.Value, error) {
	return r.apply(graph.Multiply, c[0], starlark.MakeInt(0))
}

func (r *run) clip(c call) (starlark.Value, error) {
	raised, err := r.apply(graph.Maximum, c[0], c[1])
	if err != nil {
		return nil, err
	}
	return r.apply(graph.Minimum, raised, c[2])
}

// count reads a whole number, from the least up to the limit on a vector.
func count(v starlark.Value, least int) (int, error) {
	n, err := starlark.AsInt32(v)
	if err != nil || n < least || n > graph.MostLen {
		return 0, fmt.Errorf("needs a whole number from %d to %d, not %s", least, graph.MostLen, v)
	}
	return n, nil
}

func (r *run) delay(c call) (starlark.Value, error) {
	n, err := r.nodeOf(c[0])
	steps, badCount := 1, error(nil)
	if c[1] != nil {
		steps, badCount = count(c[1], 0)
	}
	if err = cmp.Or(err, badCount); err != nil {
		return nil, err
	}
	return r.result(r.Delay(n, steps))
}

func (r *run) scalarOf(v starlark.Value) (*graph.Node, error) {
	n, err := r.nodeOf(v)
	if err == nil && n.Len > 0 {
		return nil, fmt.Errorf("needs one signal, and has a vector of %d: take its elements in turn", n.Len)
	}
	return n, err
}

func (r *run) listOf(v starlark.Value) (*graph.Node, error) {
	n, err := r.nodeOf(v)
	if err == nil && n.Len == 0 {
		return nil, errors.New("needs a vector or a list, and has a scalar: " +
			"taps(x, N) is the vector of a signal's past")
	}
	return n, err
}

func (r *run) taps(c call) (starlark.Value, error) {
	if _, isEmpty := count(c[1], 1); isEmpty != nil && c[1] == starlark.MakeInt(0) {
		return starlark.NewList(nil), nil
	}
	signal, err := r.scalarOf(c[0])
	length, badCount := count(c[1], 1)
	if err = cmp.Or(err, badCount); err != nil {
		return nil, err
	}
	return r.result(r.Taps(signal, length))
}

func (r *run) fir(c call) (starlark.Value, error) {
	weights, err := r.listOf(c[0])
	signal, badSignal := r.scalarOf(c[1])
	if err = cmp.Or(err, badSignal); err != nil {
		return nil, err
	}
	return r.result(r.Dot(weights, r.Taps(signal, weights.Len)))
}

func (r *run) vec(c call) (starlark.Value, error) {
	n, err := r.listOf(c[0])
	if err != nil {
		return nil, err
	}
	return r.result(n)
}

func (r *run) zeros(c call) (starlark.Value, error) {
	length, err := count(c[0], 1)
	if err != nil {
		return nil, err
	}
	return r.result(r.Vector(make([]monomial.Poly, length)))
}

func (r *run) dot(c call) (starlark.Value, error) {
	a, err := r.listOf(c[0])
	b, badSecond := r.listOf(c[1])
	if err = cmp.Or(err, badSecond); err != nil {
		return nil, err
	}
	return r.result(r.Dot(a, b))
}

// sum adds the elements of a vector, or the items of a list, which may be vectors.
func (r *run) sum(c call) (total starlark.Value, err error) {
	if v, isVector := c[0].(vector); isVector {
		return r.result(r.Dot(v.n, r.Vector(slices.Repeat([]monomial.Poly{monomial.Int(1)}, v.Len()))))
	}
	items, isList := c[0].(starlark.Iterable)
	if !isList {
		return nil, fmt.Errorf("needs a list or a vector, not a %s", c[0].Type())
	}
	total = starlark.MakeInt(0)
	for item := range starlark.Elements(items) {
		if total, err = starlark.Binary(syntax.PLUS, total, item); err != nil {
			return nil, err
		}
	}
	return total, nil
}
