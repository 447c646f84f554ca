package closure

// A built-in filter is stable from 0 up to one bound. Of any other recursion nothing is known: it may be
// stable at every step size, at none, or only in a window.

import (
	"context"
	"errors"
	"math"

	"eea/eea/internal/method"
	"eea/moments"
	"eea/solver"
)

// mostScanned states are scanned in some hundredths of a second.
const mostScanned = 200

// rangeOf finds the stable step sizes of a block of the moments of one degree. BetaMax may be +Inf.
func (m *Method) rangeOf(
	ctx context.Context, space *solver.Workspace, block *moments.Block, moment int,
) (method.Stability, error) {
	if m.Model != nil {
		return m.search(ctx, space, block, moment, m.Independent)
	}
	r, err := m.Recursion()
	if err != nil {
		return method.Stability{}, err
	}
	isOrdinary := block.Size() > mostScanned && r.IsLikeLMS()
	ia := method.Stability{BetaMax: math.NaN()}
	if m.Order != 0 {
		found, err := New(m.Subject, 0).Stability(ctx, method.Need{Kind: method.Bound, Moment: moment})
		if err == nil {
			ia = found
		} else if !hasNoBound(err) {
			return ia, err
		}
		isOrdinary = isOrdinary && err == nil && ia.BetaMin == 0
	}
	if isOrdinary {
		s, err := m.search(ctx, space, block, moment, func(context.Context, int) (float64, error) {
			return ia.BetaMax, nil
		})
		if !hasNoBound(err) {
			return s, err
		}
	}
	m.Report("finding beta_max", -1)
	found, err := space.Scan(ctx, block, m.eigenMethod())
	if m.Order == 0 {
		ia.BetaMax = found.Max
	}
	return method.Stability{BetaMin: found.Min, BetaMax: found.Max, BetaMaxIA: ia.BetaMax, States: block.Size()}, err
}

func hasNoBound(err error) bool {
	return errors.Is(err, solver.ErrNeverStable) || errors.Is(err, solver.ErrAlwaysStable)
}

// Bound finds the bound of a block of the moments of one degree, for work that takes every step size
// below it to be stable.
func (m *Method) Bound(
	ctx context.Context, space *solver.Workspace, block *moments.Block, moment int,
) (method.Stability, error) {
	s, err := m.rangeOf(ctx, space, block, moment)
	if err != nil {
		return s, err
	}
	return s, s.CheckOneBound()
}
