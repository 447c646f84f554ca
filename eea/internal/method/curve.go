package method

import (
	"context"
	"fmt"
	"math"

	"eea/eea/model"
)

const (
	// MostIterations is the limit on the length of a curve.
	MostIterations = 100_000_000
	// CurveDigits is the most digits of a point on a curve.
	CurveDigits = 12
)

// A Trajectory follows a filter's moments from k = 0, one update at a time. Once they overflow,
// the MSE and the MSD are +Inf, and where a truncated order makes one negative it is NaN.
// It is not safe for concurrent use.
type Trajectory interface {
	// MSE returns E e(k)^2, given the step size that update k will use.
	MSE(beta float64) float64
	// MSD returns the mean square deviation before update k.
	MSD() float64
	// NextMSD and NextMSE return those at k+1 as polynomials in beta(k), from the constant
	// up, but for an added constant. The result is valid until the next call of either.
	NextMSD() []float64
	NextMSE() []float64
	// Advance makes update k.
	Advance(beta float64)
}

// A cancelling trajectory has an MSE that may be a small difference of large moments.
type cancelling interface{ MSEDigits(mse, beta float64) int }

// A Point is the state of a filter before update K, which uses the step size Beta.
type Point struct {
	K              int
	Beta, MSE, MSD float64
	// Digits is how many of the MSE's and the MSD's are right: 12, unless some update has removed
	// nearly all of the error, which takes one tap and nearly binary input. It can be 0.
	Digits int
	// MSEDigits are fewer still where the MSE is a small difference of large moments.
	MSEDigits int
}

// next returns the point after p, as far as its MSD tells.
func (p Point) next(msd float64) Point {
	const nearUnderflow = 1e-290
	digits := p.Digits
	if msd < 1e-2*p.MSD && p.MSD >= nearUnderflow && !math.IsInf(p.MSD, 1) {
		digits = min(digits, DigitsLeft(msd, p.MSD))
	}
	return Point{K: p.K + 1, MSD: msd, Digits: digits}
}

// Follow passes each point of a learning curve to visit, while the trajectory is still at that
// point. It returns the point after the last update, which has no step size and no MSE, and the
// fewest MSEDigits of any.
func (s Subject) Follow(
	ctx context.Context, t Trajectory, rule Rule, iterations int, visit func(Point) error,
) (Point, error) {
	if err := CheckIterations(iterations); err != nil {
		return Point{}, err
	}
	p := Point{MSD: t.MSD(), Digits: CurveDigits}
	fewest := CurveDigits
	for p.K < iterations && !math.IsNaN(p.MSD) {
		if err := ctx.Err(); err != nil {
			return p, err
		}
		s.Report("following the curve", float64(p.K)/float64(iterations))
		beta, err := rule(p.K, t)
		if err == nil {
			err = model.CheckSteps(beta)
		}
		if err != nil {
			return p, err
		}
		p.Beta, p.MSE = beta, t.MSE(beta)
		if math.IsNaN(p.MSE) {
			break
		}
		p.MSEDigits = p.Digits
		if c, mayCancel := t.(cancelling); mayCancel {
			p.MSEDigits = min(p.Digits, c.MSEDigits(p.MSE, beta))
		}
		fewest = min(fewest, p.MSEDigits)
		if err := visit(p); err != nil {
			return p, err
		}
		t.Advance(beta)
		p = p.next(t.MSD())
	}
	if math.IsNaN(p.MSE + p.MSD) {
		return p, fmt.Errorf("at k = %d, %w", p.K, ErrOrderTooLow)
	}
	p.MSEDigits = min(p.Digits, fewest)
	return p, nil
}

// CheckIterations returns an error unless a curve can be so long.
func CheckIterations(iterations int) error {
	if iterations < 1 || iterations > MostIterations {
		return model.Invalid("Iterations", "must be from 1 to %d, not %d", MostIterations, iterations)
	}
	return nil
}
