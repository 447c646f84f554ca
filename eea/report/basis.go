package report

import (
	"fmt"
	"strings"
)

// A Standing says how far an answer can be trusted.
type Standing string

// The standings.
const (
	// Exact is right for the model, to the last digit given.
	Exact Standing = "exact"
	// Estimate differs from the exact answer by an error that comes with it.
	Estimate Standing = "estimate"
	// Approximation rests on assumptions, whose effect is not known.
	Approximation Standing = "approximation"
)

// A Basis is what an answer rests on. Every format draws on it.
type Basis struct {
	Method      string // exact, ia, order 2, particles, tone, simulation, fit or recording
	Standing    Standing
	Assumptions []Assumption
	Detail      string // ends the Summary, as in " (249 states)"
	Notes       []Note
}

// An Assumption is something that a method takes to be so, beyond the model.
type Assumption struct {
	Code   string // such as independence or held_powers
	Text   string
	Clause bool // the text follows "assumes that", and not "with"
}

// A Note is a caveat or some advice.
type Note struct {
	Code string // stays the same when the text is reworded
	Text string
	Try  Suggestion // what to ask next, or nil
}

// A Suggestion is another request, which a front end writes as its users would.
type Suggestion interface {
	// Change names the fields in which it differs from the request that was made.
	Change() string
}

// Assume adds an assumption, which makes the answer an approximation.
func (b *Basis) Assume(code, text string) {
	b.Standing = Approximation
	b.Assumptions = append(b.Assumptions, Assumption{Code: code, Text: text})
}

// Note appends a note, as fmt.Sprintf writes it.
func (b *Basis) Note(code, format string, arguments ...any) {
	b.Notes = append(b.Notes, Note{Code: code, Text: fmt.Sprintf(format, arguments...)})
}

// AssumptionTexts returns the text of each assumption.
func (b Basis) AssumptionTexts() []string {
	texts := make([]string, len(b.Assumptions))
	for i, a := range b.Assumptions {
		texts[i] = a.Text
	}
	return texts
}

// Summary gives the method, the standing and the assumptions in a line.
func (b Basis) Summary() string {
	var line strings.Builder
	switch {
	case b.Method == "recording":
		line.WriteString("measured on the recording, and exact for it")
	case b.Standing == Exact:
		line.WriteString("exact")
	case b.Method == "exact":
		fmt.Fprintf(&line, "an %s: exact", b.Standing)
	default:
		fmt.Fprintf(&line, "%s: an %s", b.Method, b.Standing)
	}
	for _, a := range b.Assumptions {
		if a.Clause {
			line.WriteString(", which assumes that " + a.Text)
		} else {
			line.WriteString(", with " + a.Text)
		}
	}
	return line.String() + b.Detail
}
