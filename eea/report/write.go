package report

import (
	"context"
	"fmt"
	"io"
	"strings"

	"eea/eea/export"
	"eea/eea/model"
)

// A Format is a kind of file: C, or one of those of package export.
type Format = export.Format

// C is a header that holds the step sizes of a curve.
const C Format = "c"

// A Style says for whom an answer is written. The zero value is for a Go programmer's file.
type Style struct {
	// Terminal thins a long table, and cuts short what would fill the screen.
	Terminal bool
	// Spell, if set, rewrites the names of fields, which stand in backquotes.
	Spell func(text string) string
	// Command, if set, writes a suggestion.
	Command func(Suggestion) string
}

func (s Style) spell(text string) string {
	if s.Spell == nil {
		return text
	}
	return s.Spell(text)
}

// Suggest writes a suggestion.
func (s Style) Suggest(try Suggestion) string {
	if s.Command == nil {
		return s.spell(try.Change())
	}
	return s.Command(try)
}

// Note writes a note, with its suggestion on an indented line.
func (s Style) Note(n Note) string {
	if n.Try == nil {
		return s.spell(n.Text)
	}
	return s.spell(n.Text) + "\n  " + s.Suggest(n.Try)
}

func (s Style) notes(a *Answer) []string {
	texts := make([]string, len(a.Notes))
	for i, n := range a.Notes {
		texts[i] = s.Note(n)
	}
	return texts
}

// Write writes the answer. Text, CSV and JSON serve any, and the other formats those that
// have a system, formulas or step sizes.
func (a *Answer) Write(ctx context.Context, w io.Writer, format Format, style Style) error {
	if a.Gate == nil {
		return a.write(ctx, w, format, style)
	}
	return a.Gate(w, func(w io.Writer) error { return a.write(ctx, w, format, style) })
}

func (a *Answer) write(ctx context.Context, w io.Writer, format Format, style Style) error {
	switch {
	case a.System != nil:
		return a.writeSystem(ctx, w, format, style)
	case format == export.Text:
		return a.writeText(w, style)
	case format == export.CSV:
		return a.writeCSV(w)
	case format == export.JSON:
		return a.writeJSON(w, style)
	case a.Formulas != nil:
		comments := append(a.comments(), style.notes(a)...)
		return export.WriteFormulas(w, format, comments, a.Formulas...)
	case format == C && a.hasSteps():
		return a.writeC(w, style)
	}
	return model.Invalid("Format", "this answer cannot be written as %s", model.Quote(format))
}

func (a *Answer) writeSystem(ctx context.Context, w io.Writer, format Format, style Style) error {
	if format != export.Text {
		return export.Write(ctx, w, format, a.System, a.comments()...)
	}
	if !style.Terminal {
		return export.Write(ctx, w, format, a.System, a.heading())
	}
	whole, err := export.Preview(ctx, w, a.System, a.heading())
	if err != nil || whole {
		return err
	}
	const more = "\nThis is only the start. For all %d equations, with the MSE and the MSD, " +
		"use a pipe or add `Output: model.txt`.\n"
	_, err = io.WriteString(w, style.spell(fmt.Sprintf(more, a.System.Size())))
	return err
}

// comments returns the heading as sentences, for an exported file.
func (a *Answer) comments() []string {
	lines := []string{a.Title + ", by eea."}
	for _, fact := range a.Setting {
		lines = append(lines, fmt.Sprintf("%s: %s", fact.Label, fact.Value))
	}
	return append(lines, "method: "+a.Summary())
}

// Aside returns what a person should be told beside an answer that was written to a file, or
// in a format that has no room for caveats. The name of the file is empty for a stream.
func (a *Answer) Aside(format Format, file string, style Style) string {
	var text strings.Builder
	isWhole := format == export.Text || format == export.JSON
	switch {
	case file != "":
		fmt.Fprintf(&text, "wrote %s (%s)\n", file, a.Summary())
	case isWhole:
		return ""
	default:
		fmt.Fprintf(&text, "method: %s\n", a.Summary())
	}
	if file != "" && !isWhole && a.Table != nil && a.Formulas == nil {
		writeFacts(&text, a.Facts, style)
	}
	for _, note := range style.notes(a) {
		fmt.Fprintln(&text, paragraph(note))
	}
	return text.String()
}
