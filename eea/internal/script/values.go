package script

import (
	"errors"
	"fmt"
	"math/big"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"eea/eea/internal/graph"
	"eea/monomial"
)

// An expression is a node, as a Starlark value.
type expression interface {
	starlark.Value
	node() *graph.Node
}

type scalar struct {
	r *run
	n *graph.Node
}

// A vector also has a length, and can be indexed, sliced and iterated.
type vector struct{ scalar }

func (r *run) value(n *graph.Node) starlark.Value {
	if n.Len == 0 {
		return scalar{r, n}
	}
	return vector{scalar{r, n}}
}

// result returns a node that has just been made, or the fault in making it.
func (r *run) result(n *graph.Node) (starlark.Value, error) { return r.value(n), r.Err }

func (s scalar) node() *graph.Node     { return s.n }
func (s scalar) Freeze()               {}
func (s scalar) Truth() starlark.Bool  { return true }
func (s scalar) Hash() (uint32, error) { return uint32(s.n.ID), nil }

func (s scalar) Type() string {
	switch {
	case s.n.Len > 0:
		return "vector"
	case s.n.Op == graph.Constant:
		return "exact constant"
	}
	return "scalar signal"
}

func (s scalar) String() string {
	if s.n.Op == graph.Constant && s.n.Len == 0 {
		return s.n.Values[0].String()
	}
	return "<" + s.Type() + ">"
}

func (s scalar) Unary(op syntax.Token) (starlark.Value, error) {
	switch op {
	case syntax.MINUS:
		return s.Binary(syntax.STAR, starlark.MakeInt(-1), starlark.Right)
	case syntax.PLUS:
		return s.r.value(s.n), nil
	}
	return nil, nil
}

func (s scalar) Binary(token syntax.Token, other starlark.Value, side starlark.Side) (starlark.Value, error) {
	ops := map[syntax.Token]graph.Op{
		syntax.PLUS: graph.Add, syntax.MINUS: graph.Subtract, syntax.STAR: graph.Multiply, syntax.SLASH: graph.Divide,
	}
	op, known := ops[token]
	if _, isGuarded := other.(factor); !known || isGuarded {
		return nil, nil
	}
	s.r.locate()
	n, err := s.r.nodeOf(other)
	switch {
	case err != nil:
		return nil, err
	case side == starlark.Left:
		return s.r.result(s.r.Apply(op, s.n, n))
	}
	return s.r.result(s.r.Apply(op, n, s.n))
}

func (v vector) Len() int { return v.n.Len }

func (v vector) Index(i int) starlark.Value {
	v.r.locate()
	return v.r.value(v.r.Element(v.n, i))
}

func (v vector) Slice(start, end, step int) starlark.Value {
	v.r.locate()
	var elements []*graph.Node
	for i := start; (end-i)*step > 0; i += step {
		elements = append(elements, v.r.Element(v.n, i))
	}
	if elements == nil {
		return starlark.NewList(nil)
	}
	return v.r.value(v.r.Pack(elements))
}

func (v vector) Iterate() starlark.Iterator { return &cursor{vector: v} }

type cursor struct {
	vector
	next int
}

func (c *cursor) Next(element *starlark.Value) bool {
	if c.next == c.Len() {
		return false
	}
	*element = c.Index(c.next)
	c.next++
	return true
}

func (c *cursor) Done() {}

// nodeOf takes an expression, a number, or a list of scalars.
func (r *run) nodeOf(v starlark.Value) (*graph.Node, error) {
	switch v := v.(type) {
	case expression:
		return v.node(), nil
	case starlark.Int:
		return r.Scalar(monomial.Constant(new(big.Rat).SetInt(v.BigInt()))), nil
	case starlark.Bool:
		return r.nodeOf(starlark.MakeInt(map[starlark.Bool]int{true: 1}[v]))
	case starlark.Float:
		value, err := graph.Decimal(float64(v))
		return r.Scalar(value), err
	case starlark.Sequence:
		return r.vectorOf(v)
	}
	return nil, fmt.Errorf("a %s stands where a number, a signal or a vector is needed", v.Type())
}

func (r *run) vectorOf(list starlark.Iterable) (*graph.Node, error) {
	var scalars []*graph.Node
	for item := range starlark.Elements(list) {
		if _, nests := item.(starlark.Sequence); nests {
			return nil, errors.New("a vector holds only scalars, and this list holds a list or a vector: " +
				"join them, as in vec(list(a) + list(b))")
		}
		n, err := r.nodeOf(item)
		if err != nil {
			return nil, err
		}
		scalars = append(scalars, n)
	}
	if scalars == nil {
		return nil, errors.New("a vector needs at least one element")
	}
	return r.Pack(scalars), nil
}
