package eea

import (
	"cmp"
	"context"
	"errors"
	"math"

	"eea/eea/internal/closure"
	"eea/eea/internal/method"
	"eea/eea/internal/sequence"
	"eea/eea/model"
	"eea/eea/report"
	"eea/eea/simulate"
)

// This file chooses the way to a sequence of step sizes: by the moments (vsspredicted.go) or by
// simulation (vsssimulated.go).

// OptimalSteps returns the step sizes that Ask gives for an objective, none above maxStep if that is
// positive. Replay gives their curve. They come from the exact moments where those fit, and otherwise
// from a search on simulated runs.
//
// Unless the options ask for IA or an order, under 1 in 1,000 runs diverge with them, and but for
// NextMSE they end no higher than the best constant step that is as safe. Greedy gives the one-step
// rule without those promises. For FinalMSD the search finds a local minimum, on the way to which the
// MSD stays within twice the peak of that rule.
func (a *Analysis) OptimalSteps(
	ctx context.Context, objective Objective, iterations int, maxStep float64,
) (steps []float64, err error) {
	q, err := a.inquire(AskSteps, nil)
	if err != nil {
		return nil, err
	}
	q.Objective = objective
	s := q.newSequencer(objective, iterations, maxStep)
	if err := cmp.Or(q.checkDeviation(), s.chooseWay()); err != nil {
		return nil, err
	}
	err = a.timed(ctx, func(ctx context.Context) (err error) {
		steps, err = s.steps(ctx)
		return err
	})
	return steps, err
}

func (s *sequencer) steps(ctx context.Context) ([]float64, error) {
	if s.q.truncates() {
		_, chosen, err := s.approximate(ctx, s.q.analysis)
		return chosen.Steps, err
	}
	if !s.simulates {
		found, err := s.exact(ctx)
		if !s.turnsToSimulation(err) {
			return found.Steps, err
		}
	}
	found, err := s.search(ctx)
	return found.Steps, err
}

// A sequencer finds the step sizes of an inquiry.
type sequencer struct {
	q         *inquiry
	problem   sequence.Problem
	simulates bool             // the moments are out of reach
	signals   simulate.Options // with the recordings, if there are any
}

func (q *inquiry) newSequencer(objective Objective, iterations int, maxStep float64) *sequencer {
	s := &sequencer{q: q, signals: q.simulationOptions(0)}
	s.problem = sequence.Problem{
		Subject: q.analysis.subject, Iterations: iterations, Objective: objective,
		MaxStep: maxStep, MaxPeak: q.MaxPeak, Seed: q.seed(),
	}
	s.problem.Open = func(runs simulate.Options) (*simulate.Simulation, error) {
		opened, err := s.open(runs)
		return opened.Simulation, err
	}
	return s
}

// open returns a simulation of the filter on its signals, given its Trials, Seed and Progress.
func (s *sequencer) open(runs simulate.Options) (*simulator, error) {
	o := s.signals
	o.Trials, o.Seed, o.Progress = runs.Trials, runs.Seed, runs.Progress
	return s.q.newSimulator(o)
}

func (s *sequencer) title() string {
	return "Step sizes for the objective " + string(s.problem.Objective)
}

func (q *inquiry) planSteps(ctx context.Context) (work, error) {
	w, err := q.planSequence(ctx)
	return withFinalDecibels(w), err
}

func (q *inquiry) planSequence(ctx context.Context) (work, error) {
	if err := cmp.Or(q.analyse(ctx), q.checkSequenceFields()); err != nil {
		return nil, err
	}
	s := q.newSequencer(cmp.Or(q.Objective, NextMSD), cmp.Or(q.Iterations, defaultIterations), q.MaxStep.Float())
	if q.Digits != 0 {
		return s.preciseAnswer, s.planPrecise()
	}
	if err := s.chooseWay(); err != nil {
		return nil, err
	}
	if s.simulates {
		return s.simulatedAnswer, s.planSimulated(ctx)
	}
	// The count of divergence always has a use for the seed.
	unseeded := q.Request
	unseeded.Seed = nil
	err := cmp.Or(unseeded.checkChoice(), q.planPrediction(method.Curve))
	if q.truncates() {
		return s.approximateAnswer, err
	}
	return func(ctx context.Context) (*report.Answer, error) {
		answer, err := s.exactAnswer(ctx)
		if s.turnsToSimulation(err) {
			return s.simulatedAnswer(ctx)
		}
		return answer, err
	}, err
}

func (q *inquiry) checkSequenceFields() error {
	if !(0 <= q.MaxPeak && q.MaxPeak <= math.MaxFloat64) {
		return model.Invalid("MaxPeak", "must be positive and finite, not %g", q.MaxPeak)
	}
	ofModels := []string{"IA", "Order", "Method", "Digits", "Compare"}
	if q.AutoOrder && q.playsRecording() {
		return model.Invalid("Order", "cannot go with a recording, which has no moments")
	}
	return cmp.Or(
		q.onlyWith(q.Objective == FinalMSD, "`Objective: final`", "MaxPeak"),
		q.exclude("Signal", ofModels...),
		q.exclude("NoiseSignal", ofModels...),
		q.checkPlayed(),
	)
}

func (r *Request) playsRecording() bool { return r.Signal != nil || r.NoiseSignal != nil }

// chooseWay decides between the moments and simulation, and quickly refuses what that way cannot do.
func (s *sequencer) chooseWay() error {
	q, p := s.q, s.problem
	if err := s.checkLength(); err != nil {
		return err
	}
	s.simulates = q.playsRecording() || s.maySimulate() && !q.analysis.hasExactCurve()
	if s.simulates {
		return s.checkSearch()
	}
	_, err := p.Rule(p.MaxStep)
	if err = cmp.Or(err, q.analysis.checkCurve()); err != nil {
		return err
	}
	if p.Objective == FinalMSD {
		return q.analysis.checkEquations()
	}
	return nil
}

func (s *sequencer) checkLength() error {
	p := s.problem
	if p.Objective == FinalMSD {
		return closure.CheckHorizon(p.Iterations)
	}
	return cmp.Or(method.CheckIterations(p.Iterations), p.CheckMemory(1))
}

// maySimulate reports whether the request leaves the method open.
func (s *sequencer) maySimulate() bool {
	return !s.q.truncates() && s.q.Method == unnamed
}

// turnsToSimulation reports whether the moments have proved too large in a way that only their work
// could show, and a simulation can answer instead.
func (s *sequencer) turnsToSimulation(err error) bool {
	return errors.Is(err, ErrTooLarge) && s.maySimulate() && s.checkSearch() == nil
}

// hasExactCurve reports whether the exact moments follow a curve, under options that name no method.
func (a *Analysis) hasExactCurve() bool { return !a.simulates(method.Curve) && a.checkCurve() == nil }

// checkCurve returns the reason why the method that the options ask for cannot follow a curve, if there is one.
func (a *Analysis) checkCurve() error {
	m, err := a.predictor(method.Curve)
	if err == nil && !a.options.truncates() && a.basisOf(m).Standing != report.Exact {
		return methodRefusal{error: model.Invalid("Method", "the moments of this filter are known only approximately")}
	}
	return err
}

// checkEquations quickly refuses a search of the whole horizon by a method that is only a closed form.
func (a *Analysis) checkEquations() error {
	_, err := a.choose(method.Need{Kind: method.Equations})
	if invalid, ok := errors.AsType[*model.InvalidError](err); ok {
		const format = "%s needs equations for the moments, which this `%s` lacks even with `IA`: " +
			"use %s, or leave `IA` out"
		return model.Invalid("Objective", format, FinalMSD, invalid.Setting, NextMSD)
	}
	return err
}
