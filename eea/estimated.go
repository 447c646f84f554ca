package eea

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"eea/eea/export"
	"eea/eea/internal/figure"
	"eea/eea/internal/method"
	"eea/eea/model"
	"eea/eea/report"
	"eea/eea/simulate"
)

// This file gives a steady state or a curve by simulation, where the moments cannot.

// monteCarlo is the method of the table's row for simulation. It is no method.Predictor, since it
// has no bound, and must have every step size before it starts.
type monteCarlo struct{}

func (monteCarlo) Check(method.Need) (float64, error) { return 0, nil }

func (monteCarlo) Basis() report.Basis {
	return report.Basis{Method: "simulation", Standing: report.Estimate}
}

// needsSimulation reports whether an input with tones or a mean is beyond the exact moments.
func (a *Analysis) needsSimulation(need method.Need) bool {
	if m := a.subject.Model; m == nil || m.IsZeroMeanRandom() {
		return false
	}
	states, err := a.equations().Check(need)
	return err != nil || need.Kind == method.Limit && states > mostDefaultStates
}

// isEstimated reports whether the table offers a simulation, and the request can take one.
func (q *inquiry) isEstimated(kind method.Kind) bool {
	needsMoments := slices.ContainsFunc([]string{"Best", "Compare", "Digits", "Moment", "Spread"}, q.given)
	isSimulation := func(r row) bool { return q.analysis.open(r) == monteCarlo{} }
	return !needsMoments && slices.ContainsFunc(q.analysis.candidates(method.Need{Kind: kind, Moment: 2}), isSimulation)
}

// The runs of an estimate, unless Simulate gives their number.
const (
	leastRuns = 32
	mostRuns  = 10_000
	// mostSimulatedWork is runs times updates times taps, and takes about a second.
	mostSimulatedWork = 2e9
)

// affordableRuns returns the wanted number, as far as the work of so many updates in each allows.
func (q *inquiry) affordableRuns(wanted, updates float64) int {
	const (
		overhead = 16 // of an update's samples and sums, in taps
		perTone  = 4
	)
	m := q.filter
	taps := m.N + len(m.Path) + len(m.PathEstimate) + perTone*len(m.Tones) + overhead
	affordable := mostSimulatedWork / (updates * float64(taps))
	return int(max(leastRuns, min(wanted, affordable, mostRuns)))
}

// planRuns starts a simulation. It is not one to suggest as the exact answer, and its steps may diverge.
func (q *inquiry) planRuns(runs int) (err error) {
	q.unsure = true
	q.simulator, err = q.newSimulator(q.simulationOptions(cmp.Or(q.Simulate, runs)))
	return cmp.Or(q.exclude("Simulate", "Tolerance"), err)
}

// planEstimatedCurve aims for the tolerance at each point. The square of a Gaussian error has a
// relative variance of 2.
func (q *inquiry) planEstimatedCurve(iterations int) (work, error) {
	wanted := 2 / (q.tolerance() * q.tolerance())
	return func(ctx context.Context) (*report.Answer, error) {
		answer := q.simulator.newAnswer(q.simulator.Threshold())
		if err := q.simulator.addCurves(ctx, answer, iterations); err != nil {
			return nil, err
		}
		answer.Title = curveTitle
		q.addEstimateNotes(answer)
		q.addStanding(answer)
		return answer, nil
	}, q.planRuns(q.affordableRuns(wanted, float64(iterations)))
}

func (q *inquiry) estimatedSteady(ctx context.Context) (*report.Answer, error) {
	steps := q.betas()
	bound, err := q.analysis.trueBound(ctx, 2, slices.Max(steps))
	if err != nil {
		return nil, err
	}
	isStable := func(s simulate.SteadyState) bool { return q.settles(s, bound) }
	states, err := q.simulateToTolerance(ctx, isStable)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(states, isStable) {
		return nil, fmt.Errorf("`Beta`: %g has no steady state, since the filter diverges; "+
			"use a smaller step size, below what `Question: stability` gives", slices.Min(steps))
	}
	answer, table := q.simulator.newAnswer(q.simulator.Threshold()), q.newSteadyTable(steps)
	if err := q.simulator.tabulate(ctx, answer, table, "", states, isStable); err != nil {
		return nil, err
	}
	answer.Title, answer.Table, answer.Figure = steadyTitle, table.finish(), figure.SimulatedSteady
	if bound.isKnown() {
		value, standing := bound.value()
		answer.Add("beta_max", "beta_max", value, standing)
	}
	q.addEstimateNotes(answer)
	q.addSteadyDecibels(answer)
	q.addStanding(answer)
	return answer, nil
}

// settles reports whether a simulated state is a limit. A bound decides that where one is known.
// Otherwise a tap beyond the threshold is not enough: tones can make the taps surge in every cycle,
// and a plant that drifts leads them past any threshold.
func (q *inquiry) settles(s simulate.SteadyState, bound trueBound) bool {
	switch {
	case s.Overflowed > 0 || !s.MSE.Finite():
		return false
	case s.Beta == 0 || s.Beta < bound.low:
		return true
	case s.Beta >= bound.high:
		return false
	}
	const mostGain = 1e4 // over the error's power at zero weights
	m := q.filter
	isGrowing := !s.Settled && q.simulator.hasSteadyMSD()
	isLoud := s.MSE.Mean > mostGain*(m.WantedPower()+m.NoisePower())
	return s.Diverged.Count == 0 || !isGrowing && !isLoud && !s.Dominated
}

// simulateToTolerance learns from a few runs how many bring the standard errors of the MSE and the
// MSD within the tolerance, and then makes those.
func (q *inquiry) simulateToTolerance(
	ctx context.Context, isStable func(simulate.SteadyState) bool,
) ([]simulate.SteadyState, error) {
	states, err := q.simulator.Steady(ctx, q.Iterations, q.betas()...)
	if err != nil || q.Simulate != 0 {
		return states, err
	}
	var updates, worst float64
	for _, s := range states {
		updates += float64(s.Iterations)
		if isStable(s) && s.MSE.Mean > 0 {
			worst = max(worst, s.MSE.Stderr/s.MSE.Mean)
		}
		if isStable(s) && s.MSD.Mean > 0 && q.simulator.hasSteadyMSD() {
			worst = max(worst, s.MSD.Stderr/s.MSD.Mean)
		}
	}
	if worst <= q.tolerance() {
		return states, nil
	}
	const margin = 2 // a variance from so few runs may be half the true one
	runs := q.affordableRuns(margin*leastRuns*math.Pow(worst/q.tolerance(), 2), updates)
	if runs == leastRuns {
		return states, nil
	}
	if err := q.planRuns(runs); err != nil {
		return nil, err
	}
	return q.simulator.Steady(ctx, q.Iterations, q.betas()...)
}

// addEstimateNotes says what the MSD means if the input leaves some directions of the weights alone.
func (q *inquiry) addEstimateNotes(answer *report.Answer) {
	if excited := q.filter.ExcitedDirections(); excited < q.filter.N {
		answer.Note("unexcited", "This input excites only %d of the %d directions of the weights. The MSD keeps "+
			"the part of w* in the others, which does not reach the error.", excited, q.filter.N)
	}
	addWiener(answer)
}

// addStanding ends each row of a CSV file with the standing, which the other formats have in their heading.
func (q *inquiry) addStanding(answer *report.Answer) {
	if q.Format != export.CSV {
		return
	}
	standing := report.Text(string(answer.Standing))
	answer.Table = answer.Table.With("standing", func([]report.Value) report.Value { return standing })
}

// planSteadyRuns refuses the one step size at which a simulation would show a false limit.
func (q *inquiry) planSteadyRuns() error {
	if !q.filter.DriftVar.IsZero() && slices.Contains(q.betas(), 0) {
		return model.Invalid("Beta", "a filter that does not adapt has no steady state under drift")
	}
	return q.planRuns(leastRuns)
}
