package eea

import (
	"fmt"

	"eea/eea/internal/sequence"
	"eea/eea/report"
)

// This file words what every answer about a sequence says of it.

func addPeak(answer *report.Answer, msd report.Value, k int) {
	answer.Add("peak_msd", "peak MSD", msd, fmt.Sprint("at k = ", k))
}

func addConstant(answer *report.Answer, c sequence.Constant) {
	answer.Add("beta_constant", "best constant step", whole(c.Beta), "")
	if c.IsExact {
		answer.Add("final_msd_constant", "its final MSD", curveValue(c.MSD.Mean), "")
		return
	}
	remark := "an estimate, with a standard error of " + stderrOf(c.MSD).String()
	answer.Add("final_msd_constant", "its final MSD", meanOf(c.MSD), remark)
	answer.Add("final_msd_constant_stderr", "", stderrOf(c.MSD), "")
}

// noteLowerConstant says why a constant that ends lower than a sequence was not taken.
func noteLowerConstant(answer *report.Answer, c sequence.Constant, final float64) {
	const visible = 1e-3
	switch {
	case c.Beats(final):
		answer.Note("constant_unsafe", "The best constant step ends lower, but it was not shown to keep under "+
			"1 in 1,000 runs from diverging, or its MSD passes the bound on the peak.")
	case c.MSD.Mean < (1-visible)*final:
		answer.Note("constant_ties", "The best constant step ends lower by less than 0.1 dB, which counts as a tie.")
	}
}

func (s *sequencer) addRisk(answer *report.Answer, risk sequence.Risk) {
	const digits = 3
	low, high := risk.Interval()
	remark := fmt.Sprintf("an estimate, below %.2g: %d of %d fresh runs", high, risk.Count, risk.Trials)
	if risk.Updates < s.problem.Iterations {
		remark += fmt.Sprintf(" to k = %d, after which steps are short", risk.Updates)
	}
	answer.Add("diverged", "diverged", report.Float(risk.Value(), digits), remark)
	answer.Add("diverged_low", "", report.Float(low, digits), "")
	answer.Add("diverged_high", "", report.Float(high, digits), "")
	answer.Add("diverged_trials", "", report.Int(risk.Trials), "")
	answer.Add("diverged_iterations", "", report.Int(risk.Updates), "")
}

// warnOfRisk marks a sequence that is not safe, which no header will then hold.
func (s *sequencer) warnOfRisk(answer *report.Answer, risk sequence.Risk) {
	if risk.IsSafe() {
		return
	}
	cause := "`MaxPeak`"
	switch {
	case s.q.IA:
		cause = "`IA`"
	case s.q.truncates():
		cause = "`Order`"
	case s.q.Digits != 0:
		cause = "`Digits`"
	}
	answer.Note(report.UnsafeSteps, "With these steps %d of %d simulated runs diverged, so they are not shown to "+
		"keep that under 1 in 1,000. For safe steps, leave out %s.", risk.Count, risk.Trials, cause)
}

// comparedColumns are those of Compare: IA's own steps, what it predicts of them, and what they do.
func comparedColumns() []report.Column {
	return report.Columns("beta_ia", "mse_ia", "msd_ia", "msd_under_ia")
}

func addUnderIA(answer *report.Answer, actual report.Value, predicted float64) {
	answer.Add("final_msd_under_ia", "with IA's steps", actual, "where IA predicts "+curveValue(predicted).String())
}
