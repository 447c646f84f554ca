package precise

import (
	"cmp"
	"context"
	"math/big"

	"eea/eea/internal/exact"
	"eea/eea/internal/exact/digits"
	"eea/eea/internal/method"
	"eea/eea/model"
)

// A Rule gives the step sizes of a curve to many digits.
type Rule struct {
	// Steps holds one step size for all updates, or one for each.
	Steps []model.Number
	// Without steps, each minimises this objective, and is at most MaxStep if that is not 0.
	Objective method.Objective
	MaxStep   model.Number
}

// A Point has many digits. Its MSE and MSD are empty once they pass the range of float64.
type Point struct {
	K              int
	Beta, MSE, MSD Decimal
}

// A Curve is a learning curve that is ready to be followed.
type Curve struct {
	curve      digits.Curve
	progress   func(done float64)
	n          digits.Count
	iterations int
}

// CurveTo prepares a learning curve to n significant digits.
func (m Method) CurveTo(ctx context.Context, n int, rule Rule, iterations int) (*Curve, error) {
	err := cmp.Or(method.CheckIterations(iterations), checkArguments(n, rule.Steps))
	switch {
	case err != nil:
	case len(rule.Steps) == 0:
		err = m.CheckObjective(rule.Objective, rule.MaxStep.Float())
	case len(rule.Steps) > 1:
		_, err = method.Replay(model.Floats(rule.Steps))(iterations-1, nil)
	}
	if err != nil {
		return nil, err
	}
	s, err := m.meanSquares(ctx, DigitsJob(n))
	if err != nil {
		return nil, err
	}
	mse, msd := outputs(s)
	c := digits.Curve{System: s, Outputs: s.Output(mse, msd)}
	switch {
	case len(rule.Steps) > 0:
		c.Rule = digits.Given(func(k int) *big.Rat { return rule.Steps[k%len(rule.Steps)].Rat() })
	case rule.Objective == method.NextMSE:
		c.Rule, err = greedy(s, mse, rule.MaxStep)
	default:
		c.Rule, err = greedy(s, msd, rule.MaxStep)
	}
	if err == nil {
		err = c.Affordable(digits.Count(n), iterations)
	}
	if err != nil {
		return nil, err
	}
	return &Curve{c, m.Reporter("following the curve"), digits.Count(n), iterations}, nil
}

// greedy returns the rule that minimises the next value of a form.
func greedy(s *exact.System, objective exact.Form, maxStep model.Number) (digits.Rule, error) {
	var quadratic [3]exact.Form
	if next := s.Next(objective).InBeta(); copy(quadratic[:], next) < len(next) {
		return nil, method.ErrNotQuadratic
	}
	nodes := s.Output(quadratic[1], quadratic[2])
	return digits.Greedy(nodes[0], nodes[1], maxStep.Rat()), nil
}

// Follow passes each point to visit, and returns the MSD after the last update.
func (c *Curve) Follow(ctx context.Context, visit func(Point) error) (finalMSD Decimal, _ error) {
	err := c.curve.Follow(ctx, c.n, c.iterations, func(k int, beta Decimal, outputs []Decimal) error {
		c.progress(float64(k) / float64(c.iterations))
		if k == c.iterations {
			finalMSD = outputs[1]
			return nil
		}
		return visit(Point{k, beta, outputs[0], outputs[1]})
	})
	return finalMSD, err
}
