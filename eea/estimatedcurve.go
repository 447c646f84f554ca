package eea

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"eea/eea/internal/figure"
	"eea/eea/internal/method"
	"eea/eea/model"
	"eea/eea/report"
	"eea/eea/simulate"
)

// This file gives a learning curve by simulation, where the exact moments cannot.

func (q *inquiry) planEstimatedCurve(iterations int) (work, error) {
	return func(ctx context.Context) (*report.Answer, error) {
		return q.estimateCurve(ctx, iterations)
	}, cmp.Or(q.planRuns(leastRuns), q.planComparison(method.Curve))
}

// chooseRuns plans as many as bring every point within the tolerance, if those can be afforded. A pilot
// measures their scatter over the first updates.
func (q *inquiry) chooseRuns(ctx context.Context, iterations int) error {
	const (
		pilotRuns, pilotLength = 512, 500
		gaussian               = 2    // the relative variance of the square of a Gaussian error
		margin                 = 1.15 // for the chance in the errors themselves
	)
	affordable := min(q.simulator.AffordableUpdates(q.tolerance())/2/float64(iterations), simulate.MostTrials)
	perVariance := margin / (q.tolerance() * q.tolerance())
	variance := float64(gaussian)
	if variance*perVariance < affordable {
		if err := q.planRuns(pilotRuns); err != nil {
			return err
		}
		pilots, err := q.simulator.Curves(ctx, min(iterations, pilotLength), q.schedules()...)
		if err != nil {
			return err
		}
		if pilot := pilots[0]; !pilot.Dominated { // or else no number of runs would do
			variance = max(variance, pilotRuns*math.Pow(max(highError(pilot.MSE), highError(pilot.MSD)), 2))
		}
	}
	return q.planRuns(int(max(leastRuns, min(variance*perVariance, affordable))))
}

// relativeError is 0 for a mean of 0, or one that has overflowed.
func relativeError(mean, stderr float64) float64 {
	if relative := stderr / mean; relative > 0 {
		return relative
	}
	return 0
}

// highError returns the relative standard error that only a twentieth of some estimates exceed.
func highError(estimates []simulate.Estimate) float64 {
	errs := make([]float64, len(estimates))
	for i, e := range estimates {
		errs[i] = relativeError(e.Mean, e.Stderr)
	}
	slices.Sort(errs)
	return errs[len(errs)*19/20]
}

func (q *inquiry) estimateCurve(ctx context.Context, iterations int) (*report.Answer, error) {
	if q.Simulate == 0 {
		if err := q.chooseRuns(ctx, iterations); err != nil {
			return nil, err
		}
	}
	c := &curve{Answer: q.simulator.newAnswer(q.simulator.Threshold()), analysis: q.analysis}
	fourth, err := q.simulator.fourthBound(ctx, q.betas())
	if err == nil {
		err = q.simulator.tabulateCurves(ctx, c.Answer, iterations, fourth)
	}
	if err != nil {
		return nil, err
	}
	c.Title, c.Figure = curveTitle, figure.Curve("simulated", 0)
	if q.Compare {
		if err := c.addIA(ctx); err != nil {
			return nil, err
		}
	}
	q.watchErrors(c)
	c.extendRows()
	beta, bound := 0.0, atLeast(0)
	if q.Steps == nil { // beta_max says little of a sequence
		beta = q.betas()[0]
		bound, err = q.analysis.trueBound(ctx, 2, beta)
	}
	q.addUnknownBound(c.Answer, bound, beta)
	q.addEstimateNotes(c.Answer)
	if bound.isTypical(beta) {
		value, standing := bound.value()
		c.Add("beta_max", "beta_max", value, standing)
		addTypical(c.Answer, bound, beta)
		c.Table = c.Table.With(typicalKey, func([]report.Value) report.Value { return report.Bool(true) })
		c.Figure = figure.Curve("typical runs only, simulated", 0)
	}
	return c.Answer, err
}

// watchErrors has a simulated curve end with the tolerance that it has reached.
func (q *inquiry) watchErrors(c *curve) {
	column := func(key string) int { return slices.Index(c.Table.Columns, report.Column{Key: key}) }
	pairs := [][2]int{{column("mse"), column("mse_stderr")}, {column("msd"), column("msd_stderr")}}
	var worst float64
	var at int
	watch := func(row []report.Value, p method.Point) ([]report.Value, error) {
		for _, pair := range pairs {
			if relative := relativeError(row[pair[0]].Float(), row[pair[1]].Float()); relative > worst {
				worst, at = relative, p.K
			}
		}
		return row, nil
	}
	c.add(nil, watch, func(method.Point) {
		q.addTolerance(c.Answer, worst, !math.IsNaN(c.Float("final_msd")), fmt.Sprint("at k = ", at))
	})
}

// extendRows passes the rows that a table already has through the curve's parts.
func (c *curve) extendRows() {
	rows := c.Table.Rows
	c.Table.Rows = func(emit func(...report.Value) error) error {
		err := rows(func(row ...report.Value) error {
			return c.emitRow(emit, row, method.Point{K: int(row[0].Float()), Beta: row[1].Float()})
		})
		if err == nil {
			c.end(method.Point{K: c.Table.Length})
		}
		return err
	}
}

// A blindTrajectory has no moments, and notes any attempt to read them.
type blindTrajectory struct{ wasRead bool }

func (t *blindTrajectory) MSE(float64) float64 { return t.MSD() }
func (t *blindTrajectory) NextMSD() []float64  { return []float64{t.MSD(), 0, 1} }
func (t *blindTrajectory) NextMSE() []float64  { return t.NextMSD() }
func (t *blindTrajectory) Advance(float64)     {}

func (t *blindTrajectory) MSD() float64 {
	t.wasRead = true
	return 0
}

// fixedSteps returns the step sizes of a rule, or nil if they depend on the moments.
func fixedSteps(rule Rule, iterations int) (steps []float64, _ error) {
	var t blindTrajectory
	for k := range iterations {
		beta, err := rule(k, &t)
		if t.wasRead {
			return nil, nil
		}
		if err := cmp.Or(err, model.CheckSteps(beta)); err != nil {
			return nil, err
		}
		steps = append(steps, beta)
	}
	return steps, nil
}

// simulatedCurve is estimateCurve for an Analysis.
func (a *Analysis) simulatedCurve(ctx context.Context, steps []float64) (Curve, error) {
	q, err := a.inquire(AskCurve, steps[:1])
	if err != nil {
		return Curve{}, err
	}
	if slices.Min(steps) != slices.Max(steps) {
		q.Beta, q.Steps = nil, &Steps{floats: steps}
	}
	if err := q.planRuns(leastRuns); err != nil {
		return Curve{}, err
	}
	answer, err := q.estimateCurve(ctx, len(steps))
	if err != nil {
		return Curve{}, err
	}
	data, err := answer.Table.Data()
	overflowed := func(values ...float64) []float64 {
		for i, x := range values {
			if math.IsNaN(x) {
				values[i] = math.Inf(1)
			}
		}
		return values
	}
	final := overflowed(answer.Float("final_msd"), answer.Float("final_msd_stderr"))
	return Curve{
		Basis: answer.Basis, Beta: steps, Digits: digitsWithin(answer.Float("tolerance_reached")),
		MSE: overflowed(data["mse"]...), MSEStderr: overflowed(data["mse_stderr"]...),
		MSD: overflowed(data["msd"]...), MSDStderr: overflowed(data["msd_stderr"]...),
		FinalMSD: final[0], FinalMSDStderr: final[1], Typical: data[typicalKey] != nil,
	}, err
}
