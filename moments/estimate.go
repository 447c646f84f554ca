package moments

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
)

// Size is an estimate, made without closing, of what a closure keeps and visits.
type Size struct {
	States  float64 // kept
	Nodes   float64 // visited, with the temporaries
	Entries float64 // in the rows of those nodes
}

// closingBytes returns the peak memory of closing: the rows as found and their table, and unless
// they are only counted, the sorting and the rows as arranged.
func (o Options) closingBytes(s Size) float64 {
	if o.CountOnly {
		return 30*s.Nodes + 9*s.Entries
	}
	return 36*s.Nodes + 13*s.Entries
}

// bytes returns the peak memory of closing and then holding the caller's vectors.
func (o Options) bytes(s Size) float64 {
	return max(o.closingBytes(s), 16*s.Nodes+8*s.Entries+8*float64(1+o.Vectors)*s.States)
}

// ErrTooLarge is what every error matches that says a closure does not fit.
var ErrTooLarge = errors.New("too many to close")

// Is matches ErrTooLarge.
func (e *TooLargeError) Is(target error) bool { return target == ErrTooLarge }

// A TooLargeError says by how much a closure does not fit.
type TooLargeError struct {
	Size    Size
	Bytes   float64 // what it would need
	Limit   int64
	AtLeast bool // the size and the bytes are lower bounds
}

func (e *TooLargeError) Error() string {
	about := "about"
	if e.AtLeast {
		about = "at least"
	}
	if e.Bytes <= float64(e.Limit) {
		return fmt.Sprintf("the model has %s %.2g states, of more kinds than can be indexed", about, e.Size.States)
	}
	return fmt.Sprintf("the model has %s %.2g states and needs %s %s of memory, over the limit of %s",
		about, e.Size.States, about, formatBytes(e.Bytes), formatBytes(float64(e.Limit)))
}

func formatBytes(n float64) string {
	if n < 1000<<20 {
		return fmt.Sprintf("%.3g MiB", n/(1<<20))
	}
	return fmt.Sprintf("%.3g GiB", n/(1<<30))
}

// Estimate returns the size of a closure and its peak memory in bytes, or the
// *TooLargeError with which Close would refuse it. MaxMemory must be set.
func Estimate(r *Recursion, o Options) (Size, float64, error) {
	_, size, _, err := survey(context.Background(), r, o) // it does no long work
	return size, o.bytes(size), err
}

const (
	productBytes = 1000  // what a plan holds for each product of states
	mostProducts = 3e5   // of two states; beyond this, planning alone is too slow
	mostPlanned  = 2e6   // likewise for all products, with those of temporaries
	mostMoves    = 2e7   // and for their moves
	mostCells    = 5e7   // likewise for the tables of degrees
	mostCounted  = 1e100 // counting stops here
)

// survey plans a closure and estimates its size. Each step is costlier than the one
// before, and runs only if the model may still fit. It returns the graph too, if it has had to find that.
func survey(ctx context.Context, r *Recursion, o Options) (*plan, Size, *graph, error) {
	refuse := func(size Size, bytes float64, atLeast bool) (*plan, Size, *graph, error) {
		return nil, size, nil, &TooLargeError{size, bytes, o.MaxMemory, atLeast}
	}
	products := 1.0
	states := 0
	for _, v := range r.Variables {
		states += count(v.Kind == State)
	}
	for i := range o.level() {
		products *= float64(states+i) / float64(i+1)
	}
	slots := slices.Max(slotsOf(r))
	if float64(slots*len(r.Variables)) > mostCells {
		return refuse(Size{States: products}, products*productBytes, true)
	}
	d := newDegrees(r)
	var c *counter
	if len(d.multipliers()) > 1 {
		simpler := r.remembered()
		c = newCounter(simpler, newDegrees(simpler), o)
	} else {
		c = newCounter(r, d, o)
	}
	watched := r.Watched()
	rough := products * c.nodes(slices.Repeat(watched[len(watched)-1:], o.level()))
	guess := c.correct(Size{rough, 2.3 * rough, 7 * rough})
	isFarTooLarge := o.bytes(guess) > 1000*float64(o.MaxMemory)
	isTooSlowToPlan := products*float64(o.level()*o.level()) > 4*mostProducts
	if isFarTooLarge || isTooSlowToPlan {
		return refuse(guess, max(o.bytes(guess), products*productBytes), rough > mostCounted)
	}
	p, fits, err := newPlan(r, d, o)
	if errors.Is(err, errTooManyProducts) {
		planned := float64(len(p.products))
		return refuse(Size{States: planned}, planned*productBytes, true)
	}
	if err != nil {
		return nil, Size{}, nil, err
	}
	size := c.size(p)
	var g *graph
	if !p.isFitted() && size.Nodes < mostDoubt*trialNodes {
		var found Size
		if g, found, err = p.trial(ctx, o); err != nil {
			return nil, Size{}, nil, err
		}
		if g != nil || found.Nodes > size.Nodes {
			size = found
		}
		fits = fits || g != nil || found.Nodes >= trialNodes || found.Entries >= trialEntries*trialNodes
	}
	if !fits || o.bytes(size) > float64(o.MaxMemory) {
		return refuse(size, o.bytes(size), false)
	}
	return p, size, g, nil
}

// isFitted reports whether the estimate is known to be close: at order 0, and for the recursions that
// its factors were fitted to, in which one symmetric source multiplies a variable twice in each step.
func (p *plan) isFitted() bool {
	sources := p.multipliers()
	isPlain := len(sources) == 1 && p.recursion.Sources[sources[0]].Law.skewed == nil
	return p.order == 0 || isPlain && p.period == 1 && slices.Max(p.lift) <= 2
}

const (
	trialNodes   = 3e5 // take some hundredths of a second to find
	trialEntries = 16  // for each of those
	mostDoubt    = 1e4 // an estimate is never so many times too high
)

// trial finds the graph, and so its true size, if that is small. If not, it returns a size that it passes.
func (p *plan) trial(ctx context.Context, o Options) (*graph, Size, error) {
	const statesEach = 0.2 // of a node, as is usual
	o.Progress, o.MaxMemory, o.mostNodes = nil, math.MaxInt64, trialNodes
	g, err := p.discover(ctx, o, Size{States: statesEach * pieceRows, Nodes: pieceRows, Entries: pieceRows})
	if stop, isStopped := errors.AsType[*TooLargeError](err); isStopped {
		return nil, stop.Size, nil
	}
	if err != nil {
		return nil, Size{}, err
	}
	live, err := p.live(ctx, g)
	if err != nil {
		return nil, Size{}, err
	}
	size := Size{Nodes: float64(len(g.keys)), Entries: float64(g.entries)}
	for node, key := range g.keys {
		if p.productOf(key).stage == 0 {
			size.States += float64(live.bit(uint32(node)))
		}
	}
	return g, size, nil
}
