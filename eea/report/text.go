package report

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"eea/eea/internal/wrap"
)

const (
	lineWidth    = 96
	widestValue  = 30   // a longer fact would push every remark aside
	widestRatio  = 2000 // a terminal is spared a formula of more characters
	terminalRows = 40   // a longer table is thinned on a terminal
)

// writeText writes the answer for people.
func (a *Answer) writeText(out io.Writer, style Style) error {
	w := bufio.NewWriter(out)
	w.WriteString(a.heading())
	stride := 1
	if a.Table != nil && !a.hasRatios() {
		if style.Terminal && a.Table.Columns[0].Key == "k" {
			stride = thinning(a.Table.Length)
		}
		w.WriteByte('\n')
		if err := writeTable(w, a.Table, stride, style.Terminal); err != nil {
			return err
		}
	}
	if a.hasLabels() {
		w.WriteByte('\n')
		writeFacts(w, a.Facts, style)
	}
	notes := style.notes(a)
	if stride > 1 {
		const thinned = "One row in %d is shown. For all of them, add `Output: FILE.csv`."
		notes = append(notes, style.spell(fmt.Sprintf(thinned, stride)))
	}
	for _, note := range notes {
		fmt.Fprintf(w, "\n%s\n", paragraph(note))
	}
	return w.Flush()
}

// hasRatios reports whether the facts are formulas, which say all that the table does.
func (a *Answer) hasRatios() bool {
	return a.Formulas != nil && a.hasLabels()
}

func (a *Answer) hasLabels() bool {
	return slices.ContainsFunc(a.Facts, func(f Fact) bool { return f.Label != "" })
}

// heading returns the title, the model and the method.
func (a *Answer) heading() string {
	lines := []string{a.Title}
	for _, f := range a.Setting {
		lines = append(lines, fmt.Sprintf("  %-8s%s", f.Label, f.Value))
	}
	return strings.Join(lines, "\n") + "\n  method  " + a.Summary() + "\n"
}

// writeFacts takes a writer that keeps its errors.
func writeFacts(w io.Writer, facts []Fact, style Style) {
	var lines strings.Builder
	aligned := tabwriter.NewWriter(&lines, 0, 0, 2, ' ', 0)
	for _, f := range facts {
		if f.Label == "" {
			continue
		}
		value, gap := f.Value.String(), "\t"
		if style.Terminal && f.Value.kind == word && len(value) > widestRatio {
			value = style.spell(fmt.Sprintf("%d characters: add `Output: FILE` to see them", len(value)))
		}
		if len(value) > widestValue {
			gap = "  "
		}
		fmt.Fprintf(aligned, "%s\t%s%s%s\n", f.Label, value, gap, style.spell(f.Remark))
	}
	_ = aligned.Flush() // a Builder cannot fail
	for line := range strings.Lines(lines.String()) {
		fmt.Fprintln(w, strings.TrimRight(line, " \n"))
	}
}

// paragraph breaks lines between words. It leaves indented lines, which are commands to copy.
func paragraph(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if !strings.HasPrefix(line, " ") {
			lines[i] = wrap.Join(strings.Fields(line), lineWidth, "\n")
		}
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
