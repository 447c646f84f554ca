package eea

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"eea/eea/model"
)

// restsOnPoorFit is false once a request gives the input's level, or a recording.
func (r *Request) restsOnPoorFit() bool {
	isReplaced := slices.ContainsFunc([]string{"Recordings", "InputVar", "InputPower"}, r.given)
	return r.Stored != nil && r.Stored.PoorFit && !isReplaced
}

// checkFitted refuses to bound a model that cannot stand for the recording to which it was fitted.
func (q *inquiry) checkFitted() error {
	if !q.restsOnPoorFit() {
		return nil
	}
	flaw := "cannot stand for the recording that it was fitted to"
	if q.Stored.LacksMean {
		flaw = "lacks the mean of its recording, which `Question: fit` now keeps"
	}
	play := playing(AskStability, asWord(cmp.Or(q.Stored.Recording, "RECORDING")), q.Stored.Scale, q.Model.N)
	return model.Invalid("Model", "%s, so its bound could be far too high or too low;\n"+
		"  for the step at which the filter fails, play the recording, with any other settings of the filter: %s",
		flaw, play)
}

// playing writes a question about some recordings, for a filter of n taps. A scale or an n of 0 is not known.
func playing(question Question, names string, scale float64, n int) string {
	const exampleTaps = 16
	text := fmt.Sprintf("`Question: %s` %s `N: %d`", question, names, cmp.Or(n, exampleTaps))
	return text + when(scale != 0 && scale != 1, fmt.Sprintf(" `Scale: %v`", scale))
}

// asWord quotes a recording's name, if it would not read as one word.
func asWord(name string) string {
	if !strings.ContainsAny(name, " \t\"'$()[]&;|<>*?#") {
		return name
	}
	return "'" + strings.ReplaceAll(name, "'", `'\''`) + "'"
}
