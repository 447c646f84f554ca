package moments

import "math"

// An Output is a linear function of the states, in the orthonormal basis, whose
// coefficients are polynomials in beta. The MSE and the MSD are outputs.
type Output []Entry[Series]

// A Series is the coefficients of a polynomial in beta, from the constant up.
type Series []float64

type seriesRing struct{}

func (seriesRing) Add(a, b Series) Series {
	sum := make(Series, max(len(a), len(b)))
	copy(sum, a)
	for n, c := range b {
		sum[n] += c
	}
	return sum
}

func (seriesRing) Mul(a, b Series) Series {
	product := make(Series, len(a)+len(b)-1)
	for m, c := range a {
		for n, d := range b {
			product[m+n] += c * d
		}
	}
	return product
}

// Outputs makes the outputs of an operator on all states.
type Outputs struct {
	eliminator *Eliminator[Series]
}

// Outputs returns a maker of outputs.
func (o *Operator) Outputs() Outputs {
	table := make([]Series, len(o.base))
	for i, value := range o.base {
		table[i] = append(make(Series, o.factors[i].Beta), value)
	}
	return Outputs{NewEliminator(o.closure, seriesRing{}, table)}
}

// Mean returns the sum of the means of some products, which must have been seeds.
func (o Outputs) Mean(products ...[]Var) Output {
	var nodes []Entry[Series]
	for _, factors := range products {
		if node, kept := o.eliminator.closure.Node(factors...); kept {
			nodes = append(nodes, Entry[Series]{node, Series{1}})
		}
	}
	return o.eliminator.Present(nodes)
}

// Next returns the value of an output at k+1, as an output at k. Where the output
// itself holds beta, that is taken as unchanged.
func (o Outputs) Next(output Output) Output { return o.eliminator.Next(output) }

// At returns the value of the output for the states y.
func (o Output) At(y []float64, beta float64) (value float64) {
	for _, e := range o {
		coefficient := 0.0
		for n := len(e.Value) - 1; n >= 0; n-- {
			coefficient = coefficient*beta + e.Value[n]
		}
		value += coefficient * y[e.Node]
	}
	return value
}

// Size returns the sum of the sizes of the output's terms, against which its error is measured.
func (o Output) Size(y []float64, beta float64) (size float64) {
	for i := range o {
		size += math.Abs(o[i:i+1].At(y, beta))
	}
	return size
}

// InBeta overwrites buffer with the output for the states y, as a polynomial in beta.
func (o Output) InBeta(buffer, y []float64) []float64 {
	buffer = buffer[:0]
	for _, e := range o {
		for n, c := range e.Value {
			if n == len(buffer) {
				buffer = append(buffer, 0)
			}
			buffer[n] += c * y[e.Node]
		}
	}
	return buffer
}

// ClearCancelled sets to 0 each coefficient from InBeta that is only the rounding of its terms. Such are
// those of a periodic recursion, at a phase in which that power of beta has no effect.
func (o Output) ClearCancelled(series, y []float64) {
	const rounding = 1e-10 // that a long curve can gather
	for n := range series {
		size := 0.0
		for _, e := range o {
			if n < len(e.Value) {
				size += math.Abs(e.Value[n] * y[e.Node])
			}
		}
		if math.Abs(series[n]) < rounding*size {
			series[n] = 0
		}
	}
}

// Constant returns the value of the output with every state and beta at zero.
func (o Output) Constant() float64 {
	return o[:len(o)-len(o.Varying())].At([]float64{1}, 0)
}

// Varying returns the output without its constant term.
func (o Output) Varying() Output {
	if len(o) > 0 && o[0].Node == 0 {
		return o[1:]
	}
	return o
}
