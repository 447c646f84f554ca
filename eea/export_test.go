package eea

import (
	"context"

	"eea/eea/internal/closure"
)

// These open the inside of an Analysis to the tests of package eea_test.

func (a *Analysis) StartHigher(ctx context.Context, degree int, spread bool) (*closure.HigherTrajectory, error) {
	return a.equations().StartHigher(ctx, degree, spread)
}

func (a *Analysis) TrueBound(ctx context.Context, moment int, largest float64) (low, betaMax, high float64, _ error) {
	b, err := a.trueBound(ctx, moment, largest)
	return b.low, b.betaMax, b.high, err
}

func (a *Analysis) Estimating(seed uint64) *Analysis {
	o := a.options
	o.Method, o.Seed = Particles, &seed
	return a.with(o)
}
