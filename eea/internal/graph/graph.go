// Package graph holds an adaptive algorithm as data: what a recursion file leaves when it has run. Package
// script makes a Graph, package lower turns one into a recursion for the moments, and package filter runs one.
package graph

import (
	"fmt"

	"eea/moments"
	"eea/monomial"
)

// An Op is what a node does with its arguments.
type Op uint8

// The operations. From Add on they work by element, and a scalar goes with every element of a vector.
const (
	Constant Op = iota // Values, one for each element
	Step               // beta
	Input              // the model's Signal of this Index
	Random             // the Source of this Index
	Cycle              // Values[k mod their number]
	State              // the Variable of this Index

	// Delay is its argument at time k - Index. Before k = 0, signals are stationary and states have their
	// initial values. The argument is never a Constant, a Delay or Taps.
	Delay
	Taps    // the vector of a scalar at the delays 0 to Len - 1
	Pack    // the vector of some scalars
	Element // of a vector, at this Index
	Dot     // the sum of the products of two vectors

	Add
	Subtract
	Multiply
	Divide
	Minimum
	Maximum
	Sign // 0 at 0
	Abs
	Round // to the nearest whole number, and from a half to the even one
	Floor
	Sqrt
	Exp
	Log
	Tanh
)

// IsByElement reports whether each element of the result depends only on that of the arguments.
func (op Op) IsByElement() bool { return op >= Add }

// A Signal is one that the model's flags describe.
type Signal int

// The signals.
const (
	U Signal = iota // the source of the input
	X               // the input
	V               // the noise
	D               // the desired signal, with the noise in it
)

// Needs are what a value depends on, apart from what its states depend on.
type Needs uint8

// The needs, which can be joined with |. The first four are those of the signals.
const (
	NeedsU Needs = 1 << iota
	NeedsX
	NeedsV
	NeedsD
	NeedsRandom
	NeedsCycle
	NeedsStep
	NeedsState
)

// A Node is a scalar or a vector at time k. Equal expressions are one node. It never changes.
type Node struct {
	Op     Op
	Len    int // 0 for a scalar
	Args   []*Node
	Index  int
	Values []monomial.Poly
	Needs  Needs
	ID     int // its place in the graph's Nodes, which is after those of its arguments
	Line   int // of the file, where it was first made
}

// Size returns the number of the node's values.
func (n *Node) Size() int { return max(1, n.Len) }

// A Variable is carried from step to step.
type Variable struct {
	Name    string
	Node    *Node
	Initial *Node // a Constant of the same length
	Next    *Node // of the same length
}

// A Source is an i.i.d. signal of the file's own. It has a Law and a Variance, or else Values and Weights.
type Source struct {
	Name            string
	Law             moments.Law
	Variance        monomial.Poly
	Values, Weights []monomial.Poly
}

// A Parameter is a number or a list that a user may set.
type Parameter struct {
	Name   string
	Values []monomial.Poly // numbers, even if the parameter is a symbol in the graph
	IsList bool
}

// A Graph is an algorithm. Some of its nodes may be unused.
type Graph struct {
	Nodes      []*Node
	States     []*Variable
	Sources    []Source
	Parameters []Parameter
	Error      *Node // the MSE is the sum of the mean squares of its elements
	Deviation  *Node // and likewise the MSD; nil if there is none
	ReadsPlant bool
	Names      map[*Node]string // of those that the file left in its variables
}

// Used returns, by ID, whether each node is needed to follow some roots through time.
func (g *Graph) Used(roots ...*Node) []bool {
	used := make([]bool, len(g.Nodes))
	for len(roots) > 0 {
		n := roots[len(roots)-1]
		roots = roots[:len(roots)-1]
		if n == nil || used[n.ID] {
			continue
		}
		used[n.ID] = true
		roots = append(roots, n.Args...)
		if n.Op == State {
			roots = append(roots, g.States[n.Index].Next)
		}
	}
	return used
}

// Needs returns all that it takes to follow some roots through time.
func (g *Graph) Needs(roots ...*Node) (needs Needs) {
	for id, isUsed := range g.Used(roots...) {
		if isUsed {
			needs |= g.Nodes[id].Needs
		}
	}
	return needs
}

// A LineError is a fault at one line of a file.
type LineError struct {
	Line int
	Err  error
}

func (e *LineError) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }

func (e *LineError) Unwrap() error { return e.Err }
