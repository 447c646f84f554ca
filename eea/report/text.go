package report

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode/utf8"
)

const (
	lineWidth    = 96
	terminalRows = 40   // a longer table is thinned on a terminal
	measuredRows = 2000 // the widths of the columns are taken from these
)

// WriteText writes the report for people. On a terminal it thins a long table.
func (r *Report) WriteText(out io.Writer, terminal bool) error {
	w := bufio.NewWriter(out)
	r.WriteHeading(w)
	if r.Table != nil {
		fmt.Fprintln(w)
		if err := r.writeTable(w, terminal); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(r.Facts, func(f Fact) bool { return f.Label != "" }) {
		fmt.Fprintln(w)
		writeFacts(w, r.Facts)
	}
	for _, note := range r.Notes {
		fmt.Fprintf(w, "\n%s\n", wrap(note))
	}
	return w.Flush()
}

// WriteSummary writes as messages what a bare table leaves out: the notes, and if asked the facts.
func (r *Report) WriteSummary(w io.Writer, facts bool) {
	if facts && r.Table != nil {
		writeFacts(w, r.Facts)
	}
	for _, note := range r.Notes {
		fmt.Fprintln(w, wrap(note))
	}
}

// WriteHeading writes the title, the model and the method, to a writer that keeps its errors.
func (r *Report) WriteHeading(w io.Writer) {
	fmt.Fprintln(w, r.Title)
	for _, f := range append(r.Setting, Fact{Label: "method", Value: Text(r.Standing)}) {
		fmt.Fprintln(w, strings.TrimRight(fmt.Sprintf("  %-8s%s %s", f.Label, f.Value, f.Remark), " "))
	}
}

func writeFacts(w io.Writer, facts []Fact) {
	var lines strings.Builder
	aligned := tabwriter.NewWriter(&lines, 0, 0, 2, ' ', 0)
	for _, f := range facts {
		switch value := f.Value.String(); {
		case f.Label == "":
		case len(value) > 30: // it would push every remark aside
			fmt.Fprintf(aligned, "%s\t%s  %s\n", f.Label, value, f.Remark)
		default:
			fmt.Fprintf(aligned, "%s\t%s\t%s\n", f.Label, value, f.Remark)
		}
	}
	_ = aligned.Flush() // a Builder cannot fail
	for line := range strings.Lines(lines.String()) {
		fmt.Fprintln(w, strings.TrimRight(line, " \n"))
	}
}

// wrap breaks lines between words. It leaves indented lines, which are commands to copy.
func wrap(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if strings.HasPrefix(line, " ") {
			continue
		}
		var wrapped []byte
		width := 0
		for word := range strings.FieldsSeq(line) {
			switch length := utf8.RuneCountInString(word); {
			case width == 0:
				width = length
			case width+1+length > lineWidth:
				wrapped, width = append(wrapped, '\n'), length
			default:
				wrapped, width = append(wrapped, ' '), width+1+length
			}
			wrapped = append(wrapped, word...)
		}
		lines[i] = string(wrapped)
	}
	return strings.Join(lines, "\n")
}

// thinning returns a round stride that leaves about terminalRows rows.
func thinning(length int) int {
	for decade := 1; ; decade *= 10 {
		for _, stride := range []int{decade, 2 * decade, 5 * decade} {
			if length <= stride*terminalRows {
				return stride
			}
		}
	}
}

func (r *Report) writeTable(w *bufio.Writer, terminal bool) error {
	t, stride := r.Table, 1
	if terminal && t.Columns[0].Key == "k" {
		stride = thinning(t.Length)
	}
	held := [][]string{t.Titles()}
	widths := make([]int, len(held[0]))
	var line, cell []byte
	put := func(column int, text []byte) {
		if column > 0 {
			line = append(line, "  "...)
		}
		for range widths[column] - len(text) {
			line = append(line, ' ')
		}
		line = append(line, text...)
	}
	end := func() error {
		_, err := w.Write(append(line, '\n'))
		line = line[:0]
		return err
	}
	release := func() (err error) {
		for _, row := range held {
			for column, text := range row {
				widths[column] = max(widths[column], len(text))
			}
		}
		for _, row := range held {
			for column, text := range row {
				put(column, []byte(text))
			}
			err = end()
		}
		held = nil
		return err
	}
	n := -1
	err := t.flatRows(func(row []Value) error {
		if n++; n%stride != 0 && n != t.Length-1 {
			return nil
		}
		if held == nil {
			for column, v := range row {
				cell = v.append(cell[:0], textDigits, terminal)
				put(column, cell)
			}
			return end()
		}
		texts := make([]string, len(row))
		for column, v := range row {
			texts[column] = string(v.append(nil, textDigits, terminal))
		}
		if held = append(held, texts); len(held) <= measuredRows {
			return nil
		}
		for column := range widths { // later rows may be as wide as any number
			widths[column] = textDigits + len("-.e-100")
		}
		return release()
	})
	if err != nil {
		return err
	}
	if stride > 1 {
		r.Note(fmt.Sprintf("One row in %d is shown. For all of them, add -o FILE.csv.", stride))
	}
	return release()
}
