package eea

import (
	"context"
	"fmt"
	"sync"

	"eea/eea/model"
	"eea/moments"
	"eea/solver"
	"eea/solver/machine"
)

// Options choose how a filter is analysed. The zero value is exact.
type Options struct {
	// IA assumes that the weights are independent of every sample of input and noise.
	IA bool
	// Order, if positive, keeps their dependence up to that degree in the samples. It lies
	// between IA and exact, and reaches far longer filters than exact analysis does.
	Order int
	// MaxMemory is in bytes. If it is 0, it is three quarters of the machine's.
	MaxMemory int64
	// Progress, if set, hears of long work. done is a share, or negative if unknown.
	Progress func(task string, done float64)
}

// Method returns "exact", "ia", or the order, as in "order 2".
func (o Options) Method() string {
	switch {
	case o.IA:
		return "ia"
	case o.Order > 0:
		return fmt.Sprint("order ", o.Order)
	}
	return "exact"
}

func (o Options) order() moments.Order {
	if !o.IA && o.Order == 0 {
		return moments.Unlimited
	}
	return moments.Order(o.Order)
}

func (o Options) report(task string, done float64) {
	if o.Progress != nil {
		o.Progress(task, done)
	}
}

// An Analysis gives the results for one filter by one method. It is safe for concurrent
// use, though each of its methods already uses every core.
type Analysis struct {
	options   Options
	model     *model.Model // nil for a recursion of the user's
	recursion func() (*moments.Recursion, error)
}

// New returns the analysis of a model, or a *model.InvalidError. It does no long work.
func New(m model.Model, o Options) (*Analysis, error) {
	if err := m.Validate(); err != nil {
		return nil, err
	}
	return newAnalysis(&m, sync.OnceValues(func() (*moments.Recursion, error) { return Recursion(m, Symbols{}) }), o)
}

// FromRecursion returns the analysis of a recursion from a moments.Builder. Its EMSE is
// the MSE less what that would be with every state at zero.
func FromRecursion(r *moments.Recursion, o Options) (*Analysis, error) {
	return newAnalysis(nil, func() (*moments.Recursion, error) { return r, nil }, o)
}

func newAnalysis(m *model.Model, recursion func() (*moments.Recursion, error), o Options) (*Analysis, error) {
	switch {
	case o.Order < 0:
		return nil, model.Invalid("order", "cannot be negative")
	case o.IA && o.Order > 0:
		return nil, model.Invalid("ia", "cannot go with --order: it is order 0")
	case o.MaxMemory < 0:
		return nil, model.Invalid("max-memory", "cannot be negative")
	}
	o.MaxMemory = machine.Memory(o.MaxMemory)
	return &Analysis{o, m, recursion}, nil
}

// Options returns the options of the analysis.
func (a *Analysis) Options() Options { return a.options }

// AtOrder returns the analysis of the same filter at an order, where 0 is IA and a
// negative order is exact.
func (a *Analysis) AtOrder(order int) *Analysis {
	other := *a
	other.options.IA, other.options.Order = order == 0, max(order, 0)
	return &other
}

// Within returns the same analysis with no more memory than the given bytes, for work that
// is worth doing only if it is small.
func (a *Analysis) Within(bytes int64) *Analysis {
	other := *a
	other.options.MaxMemory = min(bytes, a.options.MaxMemory)
	return &other
}

// closureOptions asks for the means of some products, with room for some vectors of states.
func (a *Analysis) closureOptions(seeds [][]moments.Var, vectors int) moments.Options {
	return moments.Options{
		Seeds: seeds, Order: a.options.order(), MaxMemory: a.options.MaxMemory, Vectors: vectors,
		Progress: func(done float64) { a.options.report("closing the moments", done) },
	}
}

func (a *Analysis) operator(ctx context.Context, r *moments.Recursion, seeds [][]moments.Var, vectors int) (*moments.Operator, error) {
	c, err := moments.Close(ctx, r, a.closureOptions(seeds, vectors))
	if err != nil {
		return nil, err
	}
	return c.Operator()
}

// squares returns the seeds of the MSD and the MSE.
func squares(r *moments.Recursion) [][]moments.Var {
	return append(r.Powers(2), []moments.Var{r.Error, r.Error})
}

// The errors that say that no answer exists, or none is in reach.
var (
	ErrTooLarge     = moments.ErrTooLarge
	ErrNotConverged = solver.ErrNotConverged
	ErrNeverStable  = solver.ErrNeverStable
)
