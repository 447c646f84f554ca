package evaluate

import (
	"math"
	"slices"

	"eea/moments"
)

// A Feed is where a recursion finds the samples of one source: each is Gain times the value in the
// line, times the standard deviation that the recursion gives the source.
type Feed struct {
	Line Line
	Gain float64
}

// An Instance is a code whose variables have cells in some layout. One step of the recursion is
// to shift the lines of the states and the feeds, write the new samples, and Run.
type Instance struct {
	// States has a line for each state. Run reads the state at lag 1 and writes its next value at
	// lag 0. So between two steps, the present value is at lag 0.
	States []Line

	cells   []Cell // that Run uses for each variable
	program Program
	stepped []steppedProduct
	cycled  []cycledProduct
	beta    float64
	time    int
}

// A steppedProduct is a product whose coefficient holds a power of the step size.
type steppedProduct struct {
	index, power int32
	coefficient  float64 // at a step size of 1
}

// A cycledProduct is one whose coefficient also changes with the time.
type cycledProduct struct {
	steppedProduct
	cycle []float64
}

func (s steppedProduct) at(beta float64) float64 {
	if s.power == 1 {
		return s.coefficient * beta
	}
	return s.coefficient * math.Pow(beta, float64(s.power))
}

// Place adds the cells of the variables to a layout. feeds has an entry for each source, whose
// line must reach every lag that Terms yields for it. The step size is at first 1, and the time 0.
func (c *Code) Place(l *Layout, feeds []Feed) *Instance {
	in := &Instance{cells: make([]Cell, c.variables), beta: 1}
	for _, s := range c.states {
		line := l.Line(1)
		in.cells[s.variable] = line.At(1)
		in.cells[s.next] = line.At(0)
		in.States = append(in.States, line)
	}
	for _, d := range c.definitions {
		if in.cells[d.variable] == One { // a temporary, since each update has its cell by now
			in.cells[d.variable] = l.Scratch()
		}
		sum := make([]Product, len(d.terms))
		for i, t := range d.terms {
			sum[i] = Product{t.Coefficient, One, in.cells[t.Of]}
			if s := t.Sample; s.Source != moments.NoSource {
				sum[i].A = feeds[s.Source].Line.At(s.Lag)
				sum[i].Coefficient *= feeds[s.Source].Gain * c.spreads[s.Source]
			}
			varying := steppedProduct{
				index:       int32(in.program.Products() + i),
				power:       int32(t.Beta),
				coefficient: sum[i].Coefficient,
			}
			if t.Cycle != nil {
				in.cycled = append(in.cycled, cycledProduct{varying, t.Cycle})
			} else if t.Beta > 0 {
				in.stepped = append(in.stepped, varying)
			}
		}
		in.program.Assign(in.cells[d.variable], sum...)
	}
	in.SetTime(0)
	return in
}

// Clone returns an instance in the same cells, whose step size can differ.
func (in *Instance) Clone() *Instance {
	clone := *in
	clone.program.products = slices.Clone(in.program.products)
	return &clone
}

// SetStepSize sets beta. It multiplies beta into the coefficients, so that Run pays nothing for it.
func (in *Instance) SetStepSize(beta float64) {
	if beta == in.beta {
		return
	}
	in.beta = beta
	for _, s := range in.stepped {
		in.program.products[s.index].Coefficient = s.at(beta)
	}
	in.SetTime(in.time)
}

// SetTime sets k, from 0 up, on which only the cycles depend.
func (in *Instance) SetTime(k int) {
	in.time = k
	for _, c := range in.cycled {
		in.program.products[c.index].Coefficient = c.at(in.beta) * c.cycle[k%len(c.cycle)]
	}
}

// Run computes the temporaries and the next value of each state, in every lane of a block.
func (in *Instance) Run(b *Block) { in.program.Run(b) }

// Products returns the number of products that Run computes in each lane.
func (in *Instance) Products() int { return in.program.Products() }
