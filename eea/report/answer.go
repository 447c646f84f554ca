// Package report holds an answer as data, and writes it as text, CSV, JSON or source code.
// It also reads back the models and the step sizes that it has written.
package report

import (
	"io"
	"math"

	"eea/eea/chart"
	"eea/eea/export"
	"eea/eea/model"
	"eea/eea/system"
)

// An Answer is a result, in no format yet.
type Answer struct {
	Title   string
	Model   *model.Model // nil for a recursion of the user's
	Setting []Fact       // the model in words, for text
	Basis

	// Recorded names the signals, "input" or "noise", that came from recordings, and that
	// the model therefore does not describe.
	Recorded []string

	// Facts and Notes follow the table. If that is streamed, its Rows may add to them.
	Table *Table
	Facts []Fact

	System   *system.System   // the equations of the moments, if those were asked for
	Formulas []export.Formula // or formulas, whose coefficients are in the table

	// Figure, if set, draws the result, given the table's columns.
	Figure func(Data) chart.Figure

	// Gate, if set, runs the writing of the answer, which may be long work. It can refuse that before
	// anything has reached the writer.
	Gate func(w io.Writer, write func(io.Writer) error) error
}

// A Fact is a single result. Text omits it if it has no Label, and the other formats if
// it has no Key.
type Fact struct {
	Key, Label string
	Value      Value
	Remark     string // follows the value, in text
}

// Add appends a fact.
func (a *Answer) Add(key, label string, value Value, remark string) {
	a.Facts = append(a.Facts, Fact{key, label, value, remark})
}

// Fact returns the value of the fact with a key, and reports whether there is one.
func (a *Answer) Fact(key string) (Value, bool) {
	for _, f := range a.Facts {
		if f.Key == key {
			return f.Value, true
		}
	}
	return Missing("none"), false
}

// Float returns the fact with a key as a number, or NaN if it is missing or is not one.
func (a *Answer) Float(key string) float64 {
	value, _ := a.Fact(key)
	return value.Float()
}

// Float returns the value as a number, or NaN if it is missing or is not one.
func (v Value) Float() float64 {
	if v.kind == float || v.kind == literal {
		return v.float
	}
	return math.NaN()
}
