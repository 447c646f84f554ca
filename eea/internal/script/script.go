// Package script runs a recursion file. The language is Starlark, and a file runs once, on expressions in
// place of numbers, so that it leaves its algorithm as a graph. It can read no file, and its steps, its
// memory and what it builds are limited.
package script

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"eea/eea/internal/graph"
	"eea/moments"
	"eea/monomial"
)

// Surroundings are what a file is given.
type Surroundings struct {
	N     int
	Plant func() ([]monomial.Poly, error) // called only for a file that names it
	Law   func(name string) (moments.Law, error)
	// Set replaces the defaults of some parameters, and Symbols makes some of them symbols.
	Set     map[string][]monomial.Poly
	Symbols []string
}

// An UnknownParameter is one that the surroundings name, and the file lacks.
type UnknownParameter struct {
	Name     string
	IsSymbol bool
	Known    []string
}

func (e *UnknownParameter) Error() string {
	if len(e.Known) == 0 {
		return fmt.Sprintf("%q is no parameter of this algorithm, which has none", e.Name)
	}
	return fmt.Sprintf("%q is no parameter of this algorithm, which has %s", e.Name, strings.Join(e.Known, ", "))
}

// A run is one execution of a file.
type run struct {
	*graph.Maker
	Surroundings
	thread *starlark.Thread
	names  map[string]int // the line on which each state and source was named
}

// Run returns the graph of a file's text. A fault in it is a *graph.LineError, unless the file as a
// whole lacks something.
func Run(text string, s Surroundings) (*graph.Graph, error) {
	if before, _, hasNUL := strings.Cut(text, "\x00"); hasNUL { // which Starlark would take for the end
		err := errors.New("this holds a NUL: save the file as plain text, in UTF-8")
		return nil, &graph.LineError{Line: 1 + strings.Count(before, "\n"), Err: err}
	}
	options := &syntax.FileOptions{While: true, TopLevelControl: true, GlobalReassign: true, Set: true}
	file, err := options.Parse("", text, 0)
	if err != nil {
		return nil, explain(err, text)
	}
	r := &run{Maker: graph.NewMaker(), Surroundings: s, names: map[string]int{}}
	r.thread = newLimitedThread()
	r.ReadsPlant = prepare(file)
	given, err := r.given()
	if err != nil {
		return nil, err
	}
	program, err := starlark.FileProgram(file, given.Has)
	if err != nil {
		return nil, explain(err, text)
	}
	variables, err := program.Init(r.thread, given)
	if err != nil {
		return nil, explain(err, text)
	}
	r.Names = map[*graph.Node]string{}
	for _, name := range variables.Keys() {
		if e, isExpression := variables[name].(expression); isExpression {
			r.Names[e.node()] = name
		}
	}
	return &r.Graph, r.checkWhole()
}

// given returns all the names that a file starts with.
func (r *run) given() (starlark.StringDict, error) {
	given := starlark.StringDict{
		"N": starlark.MakeInt(r.N), "beta": r.value(r.Step()),
		"u": r.value(r.Input(graph.U)), "x": r.value(r.Input(graph.X)),
		"v": r.value(r.Input(graph.V)), "d": r.value(r.Input(graph.D)),
	}
	r.addFunctions(given)
	addGuards(given)
	if !r.ReadsPlant {
		return given, nil
	}
	plant, err := r.Plant()
	if err == nil {
		given["plant"] = r.value(r.Vector(plant))
	}
	return given, err
}

// checkWhole looks for what the file has left undone.
func (r *run) checkWhole() error {
	if r.Error == nil {
		return errors.New("the file never calls measure: end it with measure(e, plant - w), or measure(e)")
	}
	for _, s := range r.States {
		if s.Next == nil {
			err := fmt.Errorf("the state %q is never updated: add update(%s, ...)", s.Name, s.Name)
			return &graph.LineError{Line: s.Node.Line, Err: err}
		}
	}
	if needs := r.Needs(r.Error); needs&graph.NeedsState == 0 {
		return errors.New("the error that it measures depends on no state, so nothing adapts")
	} else if needs&graph.NeedsStep == 0 {
		return errors.New("no update holds beta, so there is no step size to study: write w + beta * X * e")
	}
	var known []string
	for _, p := range r.Parameters {
		known = append(known, p.Name)
	}
	for i, name := range append(slices.Clone(r.Symbols), slices.Sorted(maps.Keys(r.Set))...) {
		if !slices.Contains(known, name) {
			return &UnknownParameter{name, i < len(r.Symbols), known}
		}
	}
	return nil
}

// locate has new nodes take the line that is running.
func (r *run) locate() {
	for depth := range r.thread.CallStackDepth() {
		if line := r.thread.CallFrame(depth).Pos.Line; line > 0 {
			r.Line = int(line)
			return
		}
	}
}
