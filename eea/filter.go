package eea

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"eea/eea/filter"
	"eea/eea/internal/figure"
	"eea/eea/model"
	"eea/eea/recording"
	"eea/eea/report"
)

// A filtering is a filter, and the recordings over which it is to run.
type filtering struct {
	recordings
	model                    model.Model
	beta                     float64
	taps                     []float64 // which make the desired signal, if no recording gives it
	error, filtered, weights signalWriter
}

func (q *inquiry) planFilter(context.Context) (work, error) {
	in, err := q.recordings()
	if err != nil {
		return nil, err
	}
	f := &filtering{recordings: in, model: q.Model}
	f.error = signalWriter{field: "Error", file: q.Error, rate: in.rate}
	f.filtered = signalWriter{field: "Filtered", file: q.Filtered, rate: in.rate}
	f.weights = signalWriter{field: "Weights", file: q.Weights, rate: in.rate}
	err = cmp.Or(q.chooseFilter(f), q.findDesired(f), f.error.check(), f.filtered.check(), f.weights.check())
	return func(ctx context.Context) (*report.Answer, error) { return q.runFilter(ctx, f) }, err
}

// chooseFilter sets the algorithm and its step size, with the defaults for recordings.
func (q *inquiry) chooseFilter(f *filtering) error {
	a := &f.model.Algorithm
	if len(q.Beta) == 0 && a.Name == "" {
		a.Name = model.NLMS
	}
	if err := cmp.Or(q.requireN(), f.model.Validate(), q.checkOneBeta()); err != nil {
		return err
	}
	switch {
	case q.XiRule != "":
		return model.Invalid("Xi", "%s needs a model of the signals: give a number", q.XiRule)
	case len(q.Beta) > 0:
		f.beta = q.Beta[0].Float()
		q.unsure = true // no model says whether it is stable on the recording
	case a.IsNormalised():
		f.beta = toDigits(recording.SafeStep(f.model), 2).Float() // so that the heading shows all of it
	default:
		return q.requireBeta()
	}
	return nil
}

// findDesired sees that a recording gives the desired signal, or else that taps make it.
func (q *inquiry) findDesired(f *filtering) error {
	hasTaps := len(f.model.Primary) > 0 || len(f.model.Plant) > 0
	areStated := hasTaps && q.Stored == nil || q.given("Primary") || q.given("Plant")
	switch {
	case len(f.signals) == 2 && areStated:
		return model.Invalid("", "`Primary` and `Plant` make the desired signal, so they cannot go with "+
			"a recording of it; leave out one of the two")
	case len(f.signals) == 2:
	case !areStated && f.hasUnusedChannel():
		second := f.signals[0]
		second.Channel = 1
		f.signals = append(f.signals, second)
	case hasTaps:
		f.taps = f.model.WantedTaps()
	default:
		return model.Invalid("", "%v gives only the input; name a recording of the desired signal after it, "+
			"or make one with `Primary`", f.signals[0])
	}
	return nil
}

func (q *inquiry) runFilter(ctx context.Context, f *filtering) (*report.Answer, error) {
	adaptive, err := filter.New(f.model, f.beta)
	if err != nil {
		return nil, err
	}
	q.report("reading", -1)
	task, err := recording.NewTask(ctx, f.signals, f.taps)
	if err != nil {
		return nil, err
	}
	done := 0
	outcome, err := task.Run(ctx, adaptive, func(y, e []float64) error {
		done += len(e)
		q.report("filtering", float64(done)/float64(task.Samples))
		return cmp.Or(f.error.write(e, task.Samples), f.filtered.write(y, task.Samples))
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
	answer := f.answer(task, outcome, len(q.Beta) == 0)
	return answer, cmp.Or(f.error.close(answer), f.filtered.close(answer), f.weights.close(answer))
}

// steadier says how to make the filter less likely to diverge.
func (f *filtering) steadier() string {
	advice := fmt.Sprintf("use a `Beta` below %g", f.beta)
	switch a := f.model.Algorithm; {
	case a.IsLMS():
		advice += ", or `Algorithm: nlms`, whose step does not depend on the level"
	case a.Guard == model.GuardOff:
		advice += ", or `Guard: on`"
	}
	return advice + when(len(f.model.PathEstimate) > 0, ", or a better `PathEstimate`, or `Leak`")
}

func (f *filtering) answer(task *recording.Task, o *recording.Outcome, byDefault bool) *report.Answer {
	const audible, negligible = 6, 1 // dB
	answer := &report.Answer{
		Title: "Filtered recording", Model: &f.model, Recorded: []string{"input", "noise"},
		Basis: report.Basis{Method: "recording", Standing: report.Exact}, Figure: figure.Filtering(o, f.rate),
	}
	f.describe(answer, task.Lengths)
	if f.taps != nil {
		answer.Setting = append(answer.Setting, line("desired", "the input filtered by "+listed(model.Numbers(f.taps...))))
	}
	answer.Setting = append(answer.Setting, describeFilter(f.model))
	answer.Add("beta", "beta", whole(f.beta), when(byDefault, "the default"))
	all, late := o.Since(0), o.Since(0.75)
	addAttenuation(answer, "attenuation_db", "attenuation", all, "dB, the desired signal's power over the error's")
	addAttenuation(answer, "final_attenuation_db", "at the end", late, "dB, over the last quarter")
	answer.Add("error_power", "error power", report.Float(all.Error, measuredDigits), "")
	answer.Add("weights", "", report.Floats(o.Weights, report.AllDigits), "")
	if worst, excess := o.Burst(); excess > audible {
		answer.Note("burst", "The error burst at %s, to %.1f dB above the loudest of the desired signal; %s.",
			f.moment(worst.Start), excess, f.steadier())
	} else if max(all.Attenuation(), late.Attenuation()) < negligible {
		answer.Note("no_effect", "The filter removed almost nothing. Check that the input is named first, that N "+
			"covers the delay between the signals (`Question: fit` measures it), and that the step size suits them.")
	}
	return answer
}

func addAttenuation(answer *report.Answer, key, label string, p recording.Powers, remark string) {
	switch dB := p.Attenuation(); {
	case !math.IsNaN(dB) && !math.IsInf(dB, 0):
		answer.Add(key, label, hundredths(dB), remark)
	case p.Desired > 0:
		answer.Add(key, label, report.Missing("total"), "the error is exactly 0")
	default:
		answer.Add(key, label, report.Missing("none"), "the desired signal is silent")
	}
}
