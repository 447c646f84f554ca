package evaluate

import (
	"math"
	"unsafe"

	"eea/moments"
)

// A Batch runs one or more codes on the same samples, each with states and a step size of its
// own. The codes must come from one recursion, and methods name one by its place in the list given
// to NewBatch. Samples are to have variance 1, since a code scales them itself.
//
// A step is Shift, then a new Sample of each source at lag 0, then Step for each code. It allocates
// nothing. A Batch is not safe for concurrent use.
type Batch struct {
	codes     []*Code
	instances []*Instance
	norms     []Cell // for the size of each code's errors
	sources   []Line
	store     *Store
	block     *Block // the store's only one
	shifts    int    // since the last reset: the first begins the step at k = 0
}

// NewBatch returns runs whose samples are all 0, and whose states have their initial values.
func NewBatch(lanes int, codes ...*Code) *Batch {
	b := &Batch{codes: codes}
	var layout Layout
	var feeds []Feed
	for source := range codes[0].lags {
		longest := 0
		for _, c := range codes {
			longest = max(longest, c.LongestLag(source))
		}
		line := layout.Line(longest)
		b.sources = append(b.sources, line)
		feeds = append(feeds, Feed{Line: line, Gain: 1})
	}
	for _, c := range codes {
		b.instances = append(b.instances, c.Place(&layout, feeds))
		b.norms = append(b.norms, layout.Scratch())
	}
	b.store = layout.NewStore(1, lanes)
	b.block = b.store.Blocks[0]
	b.Reset()
	return b
}

// Reset returns the states to their initial values, and the time to 0. It leaves the samples as they are.
func (b *Batch) Reset() {
	b.shifts = 0
	for i, c := range b.codes {
		for _, s := range c.states {
			b.block.Fill(b.instances[i].cells[s.variable], s.initial)
		}
	}
}

// Shift makes every sample one step older. The caller must then write those at lag 0.
func (b *Batch) Shift() {
	b.store.Shift(b.sources)
	b.shifts++
}

// Sample returns the row of a source's samples at a lag, for the caller to write.
func (b *Batch) Sample(source, lag int) []float64 { return b.block.Row(b.sources[source].At(lag)) }

// Step updates the states of one code from the present samples. It returns the error from before
// the update, in a row that is valid until that code's next step. Of several errors it returns the
// root of the sum of their squares.
func (b *Batch) Step(code int, beta float64) []float64 {
	in := b.instances[code]
	in.SetStepSize(beta)
	in.SetTime(max(0, b.shifts-1))
	in.Run(b.block)
	e := b.errorSize(code)
	// Shifting now, and not as the next step begins, leaves each state in the cell that Run reads.
	b.store.Shift(in.States)
	return e
}

func (b *Batch) errorSize(code int) []float64 {
	cells, errorVars := b.instances[code].cells, b.codes[code].errorVars
	if len(errorVars) == 1 {
		return b.block.Row(cells[errorVars[0]])
	}
	size := b.block.Row(b.norms[code])
	clear(size)
	for _, v := range errorVars {
		for lane, e := range b.block.Row(cells[v]) {
			size[lane] += e * e
		}
	}
	for lane, square := range size {
		size[lane] = math.Sqrt(square)
	}
	return size
}

// State returns the present value of a state that the code holds, such as a deviation, in a row
// that is valid until that code's next step.
func (b *Batch) State(code int, v moments.Var) []float64 {
	return b.block.Row(b.instances[code].cells[v])
}

// States returns the variables that the code carries from step to step.
func (c *Code) States() []moments.Var {
	variables := make([]moments.Var, len(c.states))
	for i, s := range c.states {
		variables[i] = s.variable
	}
	return variables
}

// Bytes returns about how much memory each use of the code adds to a batch, beside the samples.
func (c *Code) Bytes(lanes int) int {
	const (
		valueBytes = int(unsafe.Sizeof(float64(0)))
		termBytes  = int(unsafe.Sizeof(Product{}) + unsafe.Sizeof(steppedProduct{})) // at most
	)
	bytes := (len(c.states) + len(c.definitions)) * lanes * valueBytes
	for _, d := range c.definitions {
		bytes += len(d.terms) * termBytes
	}
	return bytes
}
