package report

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"
)

// stepColumn is the place of beta in the table of a curve.
const stepColumn = 1

func (a *Answer) hasSteps() bool {
	return a.Table != nil && len(a.Table.Columns) > stepColumn && a.Table.Columns[stepColumn].Key == "beta"
}

const cDeclarations = ` * Define EEA_STEP_TYPE to change their type. */
#ifndef EEA_STEPS_H
#define EEA_STEPS_H

#ifndef EEA_STEP_TYPE
#define EEA_STEP_TYPE float
#endif
#define EEA_STEP_COUNT %d

static const EEA_STEP_TYPE eea_steps[EEA_STEP_COUNT] = {
`

// UnsafeSteps is the code of the note that a sequence of step sizes diverges. No header is written for it.
const UnsafeSteps = "unsafe_steps"

// inComment keeps a text, which may hold the name of a recording, from ending the header's comment or
// passing for its array.
func inComment(text string) string {
	return strings.NewReplacer("*", "_", "{", "_", "\n", " ", "\r", " ", "??", "__", "\\", "/").Replace(text)
}

// codeInComment is inComment for a line that needs its products.
func codeInComment(line string) string {
	parts := strings.Split(line, "*")
	for i, part := range parts {
		parts[i] = inComment(part)
	}
	unclosed := strings.ReplaceAll(strings.Join(parts, "*"), "*/", "* /")
	return strings.ReplaceAll(unclosed, "/*", "/ *")
}

// writeC writes a curve's step sizes as a C header.
func (a *Answer) writeC(out io.Writer, style Style) error {
	if i := slices.IndexFunc(a.Notes, func(n Note) bool { return n.Code == UnsafeSteps }); i >= 0 {
		return fmt.Errorf("no C header is written for a sequence that diverges. %s", style.Note(a.Notes[i]))
	}
	w := bufio.NewWriter(out)
	fmt.Fprintf(w, "/* Step sizes from eea vss. Method: %s.\n", a.Summary())
	for _, f := range a.Setting {
		fmt.Fprintf(w, " *   %-8s%s\n", f.Label, inComment(f.Value.String()))
	}
	if a.Model != nil {
		fmt.Fprint(w, " * The weights start at zero, once the delay lines are full.\n")
		fmt.Fprint(w, " * With x the last N inputs, newest first, update k is, for each i,\n")
		for _, line := range a.Model.UpdateRule("eea_steps[k]") {
			fmt.Fprintf(w, " *   %s\n", codeInComment(line))
		}
	}
	fmt.Fprintf(w, cDeclarations, a.Table.Length)
	err := a.Table.Rows(func(row ...Value) error {
		_, err := fmt.Fprintf(w, "    %s,\n", row[stepColumn].Whole())
		return err
	})
	if err != nil {
		return err
	}
	fmt.Fprint(w, "};\n\n#endif\n")
	return w.Flush()
}
