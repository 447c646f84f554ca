// Package method says what a method of analysis is, and holds the work that is the same for
// all of them. A method lives in a package of its own, and has a row in eea's table.
package method

import (
	"cmp"
	"context"
	"errors"
	"math"

	"eea/eea/model"
	"eea/eea/report"
	"eea/moments"
)

// A Method answers some questions about one Subject. For each that it answers, it is also a
// Bounder or a Predictor.
type Method interface {
	// Check quickly says why the method cannot meet a need, or else what that costs: about
	// how many states it would keep, or 0 if its work does not grow with those.
	Check(Need) (states float64, err error)
	// Basis returns the method's name, its standing and its assumptions.
	Basis() report.Basis
}

// A Bounder finds which step sizes are stable.
type Bounder interface {
	Method
	Stability(context.Context, Need) (Stability, error)
}

// A Predictor finds the mean squares of the error and of the deviation.
type Predictor interface {
	Method
	Steady(context.Context) (SteadySolver, error)
	Start(context.Context) (Trajectory, error)
}

// A Kind is a kind of need. Kinds can be joined with |.
type Kind uint8

// The kinds.
const (
	Bound     Kind = 1 << iota // beta_max, and the decay at some step sizes
	Limit                      // the steady state
	Curve                      // the mean squares, step by step
	Edge                       // the step size at which a run blows up
	Equations                  // what only the equations of the moments can give
)

// A Need is what a question asks of a method.
type Need struct {
	Kind Kind
	// Moment is the highest degree of the moments that are wanted.
	Moment int
	// Spread says that the products of two squares are wanted too.
	Spread bool
	// MaySimulate says that an estimate from runs of the filter will do.
	MaySimulate bool
	// For a Bound: the step sizes whose decay is wanted, and whether to trace that up to the bound.
	Steps []float64
	Trace bool
}

// MostMoment is the highest degree of moment that can be asked for.
const MostMoment = 12

// CheckMoment returns an error unless n can be the degree of a moment.
func CheckMoment(n int) error {
	if n < 1 || n > MostMoment {
		return model.Invalid("Moment", "must be from 1 to %d, not %d", MostMoment, n)
	}
	return nil
}

// A Subject is a filter, and the limits on the work of analysing it.
type Subject struct {
	Model     *model.Model // nil for a recursion of the user's, of which nothing may be assumed
	File      *model.Model // in its place, the model whose algorithm is a recursion file
	Recursion func() (*moments.Recursion, error)
	// Independent returns the bound on the moments of a degree under the independence
	// assumption, from which other methods start their search.
	Independent func(ctx context.Context, moment int) (float64, error)

	MaxMemory int64
	Progress  func(task string, done float64) // may be nil
}

// Described returns the Model or the File, or nil for a recursion from a builder.
func (s Subject) Described() *model.Model { return cmp.Or(s.Model, s.File) }

// Report tells of long work. done is a share, or negative if unknown.
func (s Subject) Report(task string, done float64) {
	if s.Progress != nil {
		s.Progress(task, done)
	}
}

// Reporter returns Report for one task.
func (s Subject) Reporter(task string) func(done float64) {
	return func(done float64) { s.Report(task, done) }
}

// HasPlant reports whether the EMSE is measured from the noise, and not from the MSE at w*.
func (s Subject) HasPlant() bool { return s.Model != nil && s.Model.HasPlant() }

// Drifts reports whether the plant of a model moves.
func (s Subject) Drifts() bool { return s.Model != nil && !s.Model.DriftVar.IsZero() }

// ExactBasis is that of a method which assumes nothing.
func ExactBasis() report.Basis { return report.Basis{Method: "exact", Standing: report.Exact} }

// IndependentBasis is that of every method under the independence assumption.
func IndependentBasis() report.Basis {
	assumption := report.Assumption{
		Code: "independence", Text: "the weights are independent of the input", Clause: true,
	}
	return report.Basis{
		Method: "ia", Standing: report.Approximation, Assumptions: []report.Assumption{assumption},
	}
}

// ErrBeyondMethod is matched by a refusal that only the work itself could show.
var ErrBeyondMethod = errors.New("beyond this method")

// ErrOrderTooLow says that a truncated order has given a negative mean square.
var ErrOrderTooLow = errors.New("the order is too low for such steps, and gives a negative mean " +
	"square: raise `Order`, or take smaller steps (for a sequence, with `MaxStep`)")

// DigitsLeft returns the digits that a positive sum keeps, given the size of its terms. Those
// are taken to be good to 14 digits, and no figure is given to more than CurveDigits.
func DigitsLeft(sum, size float64) int {
	if left := 14 + math.Log10(sum/size); left > 0 {
		return int(min(left, CurveDigits))
	}
	return 0
}
