package report

import (
	"bufio"
	"fmt"
	"io"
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

// writeC writes a curve's step sizes as a C header. No text of the user's enters it.
func (a *Answer) writeC(out io.Writer) error {
	w := bufio.NewWriter(out)
	fmt.Fprintf(w, "/* Step sizes from eea vss. Method: %s.\n", a.Summary())
	for _, f := range a.Setting {
		fmt.Fprintf(w, " *   %-8s%s\n", f.Label, f.Value)
	}
	if a.Model != nil {
		fmt.Fprint(w, " * With x the last N inputs, newest first, update k is, for each i,\n")
		for _, line := range a.Model.UpdateRule("eea_steps[k]") {
			fmt.Fprintf(w, " *   %s\n", line)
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
