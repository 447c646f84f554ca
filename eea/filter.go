package eea

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"eea/eea/internal/figure"
	"eea/eea/model"
	"eea/eea/recording"
	"eea/eea/report"
)

// A filtering is a filter on its recordings, and the files that it writes.
type filtering struct {
	*stage
	beta                     float64
	chosen                   *choice // nil if the step size was given
	error, filtered, weights signalWriter
}

func (q *inquiry) planFilter(context.Context) (work, error) {
	m := q.Model
	if len(q.Beta) == 0 {
		m = q.tunedModel()
	}
	s, err := q.stageRecordings(m, true)
	if err != nil {
		return nil, err
	}
	f := &filtering{stage: s}
	f.error = signalWriter{field: "Error", file: q.Error, rate: s.rate, fullScale: q.Scale}
	f.filtered = signalWriter{field: "Filtered", file: q.Filtered, rate: s.rate, fullScale: q.Scale}
	f.weights = signalWriter{field: "Weights", file: q.Weights, rate: s.rate}
	q.unsure = len(q.Beta) > 0 // no model says whether it is stable on the recording
	err = cmp.Or(q.checkOneBeta(), f.error.check(), f.filtered.check(), f.weights.check())
	return func(ctx context.Context) (*report.Answer, error) { return q.runFilter(ctx, f) }, err
}

// chooseStep takes the step size that was given, or else tunes the filter.
func (q *inquiry) chooseStep(ctx context.Context, f *filtering) error {
	if len(q.Beta) > 0 {
		f.beta = q.Beta[0].Float()
		return nil
	}
	c, err := q.choose(ctx, f.stage)
	if err == nil {
		f.chosen, f.model, f.beta = &c, c.filter(), c.Beta
	}
	return err
}

func (q *inquiry) runFilter(ctx context.Context, f *filtering) (*report.Answer, error) {
	q.report("reading", -1)
	if err := f.prepare(ctx); err != nil {
		return nil, err
	}
	if err := q.chooseStep(ctx, f); err != nil {
		return nil, err
	}
	adaptive, err := f.newFilter(f.model, f.beta)
	if err != nil {
		return nil, err
	}
	done, samples := 0, f.task.Samples
	outcome, err := f.task.Run(ctx, adaptive, func(y, e []float64) error {
		done += len(e)
		q.report("filtering", float64(done)/float64(samples))
		return cmp.Or(f.error.write(e, samples), f.filtered.write(y, samples))
	})
	if diverged, ok := errors.AsType[*recording.DivergenceError](err); ok {
		const format = "the filter diverged at %s, and nothing was written; %s"
		return nil, fmt.Errorf(format, f.moment(diverged.Sample), f.steadier())
	}
	if err == nil {
		err = f.weights.write(outcome.Weights, int64(f.model.N))
	}
	if err != nil {
		return nil, err
	}
	answer := q.filteredAnswer(f, outcome)
	return answer, cmp.Or(f.error.close(answer), f.filtered.close(answer), f.weights.close(answer))
}

// steadier says how to make the filter less likely to diverge.
func (f *filtering) steadier() string {
	advice := fmt.Sprintf("use a `Beta` below %g", f.beta)
	if f.chosen == nil {
		advice += ", or leave it out to have one chosen"
	}
	switch a := f.model.Algorithm; {
	case a.IsLMS():
		advice += ", or `Algorithm: nlms`, whose step does not depend on the level"
	case a.Guard == model.GuardOff:
		advice += ", or `Guard: on`"
	}
	return advice + when(len(f.model.PathEstimate) > 0, ", or a better `PathEstimate`, or `Leak`")
}

func (q *inquiry) filteredAnswer(f *filtering, o *recording.Outcome) *report.Answer {
	const audible = 6 // dB
	basis := report.Basis{Method: "recording", Standing: report.Exact}
	answer := q.stageAnswer(f.stage, f.model, "Filtered recording", basis)
	answer.Figure = figure.Filtering(o, f.rate)
	if f.chosen != nil {
		f.chosen.addSetting(answer, "chosen for the least held-out error")
	} else {
		answer.Add("beta", "beta", whole(f.beta), "")
	}
	f.addAttenuations(answer, o)
	answer.Add("error_power", "error power", report.Float(o.Since(0).Error, measuredDigits), "")
	answer.Add("weights", "", report.Floats(o.Weights, report.AllDigits), "")
	if worst, excess := o.Burst(); excess > audible {
		answer.Note("burst", "The error burst at %s, to %.1f dB above the loudest of the desired signal; %s.",
			f.moment(worst.Start), excess, f.steadier())
	} else {
		addNoEffect(answer, o)
	}
	return answer
}

// lastQuarter is the share of a run from which its final figures are taken.
const lastQuarter = 0.75

func (s *stage) addAttenuations(answer *report.Answer, o *recording.Outcome) {
	all, late := o.Since(0), o.Since(lastQuarter)
	add := func(key, label string, p recording.Powers, dB float64, remark string) {
		switch {
		case !math.IsNaN(dB) && !math.IsInf(dB, 0):
			answer.Add(key, label, hundredths(dB), remark)
		case p.Desired > 0:
			answer.Add(key, label, report.Missing("total"), "the error is exactly 0")
		default:
			answer.Add(key, label, report.Missing("none"), "the desired signal is silent")
		}
	}
	meaning := "dB, by older weights, which cannot follow what the filter should leave alone"
	if all.HeldOut == all.Error {
		meaning = "dB, the same: here the error itself is what counts"
	}
	add("attenuation_db", "attenuation", all, all.Attenuation(), "dB, the desired signal's power over the error's")
	add("held_out_db", "held out", all, all.HeldOutAttenuation(), meaning)
	add("final_attenuation_db", "at the end", late, late.Attenuation(), "dB of attenuation, over the last quarter")
}

func addNoEffect(answer *report.Answer, o *recording.Outcome) {
	const negligible = 1 // dB
	all, late := o.Since(0), o.Since(lastQuarter)
	switch {
	case max(all.HeldOutAttenuation(), late.HeldOutAttenuation()) >= negligible:
	case all.Attenuation() >= negligible:
		answer.Note("follows_desired", "The attenuation comes from following the desired signal itself: older "+
			"weights remove almost nothing. Lower the step size, and check that N covers the delay between "+
			"the signals. `Question: tune` does both.")
	default:
		answer.Note("no_effect", "The filter removed almost nothing. Check that the input is named first, that N "+
			"covers the delay between the signals (`Question: fit` measures it), and that the step size suits them.")
	}
}
