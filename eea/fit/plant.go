package fit

import (
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"
)

// The plant of P taps is the least-squares one over the samples k from P-1 to n-1, which
// need no unrecorded input. The matrix of its normal equations,
//
//	A[i][j] = the sum over k of x(k-i) x(k-j)
//	        = A[i-1][j-1] + x(P-1-i) x(P-1-j) - x(n-i) x(n-j),
//
// is Toeplitz but for two terms, so Schur's algorithm factors it in O(P^2). On the way
// it gives the squared error of every shorter plant.

const searchedPlantTaps = 4096

type normalEquations struct {
	column     []float64 // A[i][0]
	head, tail []float64 // x(P-1-i) and x(n-i), but 0 for i = 0
	right      []float64 // the sum of d(k) x(k-i)
	energy     float64   // the sum of d(k)^2
	rows       float64   // the number of k
}

// fitPlant fits a number of taps, or with 0 the number that minimises the Bayesian
// information criterion. It also returns the most that it considered.
func fitPlant(recording Recording, extents []extent, length int) (plant []float64, searched int, err error) {
	n := extents[0].n
	if searched = length; length == 0 {
		searched = int(min(searchedPlantTaps, n/8))
	}
	eq, err := formEquations(recording, extents, searched)
	if err != nil {
		return nil, 0, err
	}
	if length == 0 {
		length = eq.bestLength(eq.explained())
	}
	return eq.solve(length), searched, nil
}

func formEquations(recording Recording, extents []extent, taps int) (*normalEquations, error) {
	overlap := taps - 1
	size := powerOfTwo(max(256, 4*taps))
	fft := fourier.NewFFT(size)
	eq := &normalEquations{head: make([]float64, taps), tail: make([]float64, taps)}
	past, present, masked := make([]complex128, size/2+1), make([]complex128, size/2+1), make([]float64, size)
	products := [2][]complex128{make([]complex128, size/2+1), make([]complex128, size/2+1)}
	centred := recording.centred(extents[:2]...)
	err := centred.frames(size, overlap, func(frames [][]float64, at int64, fresh int) error {
		first := overlap
		if at == 0 {
			first += overlap
			for i := 1; i < taps; i++ {
				eq.head[i] = frames[0][first-i]
			}
		}
		for i := 1; i < taps; i++ {
			eq.tail[i] = frames[0][overlap+fresh-i]
		}
		eq.rows = float64(at) + float64(fresh-overlap)
		eq.energy += floats.Dot(frames[1][first:], frames[1][first:])
		fft.Coefficients(past, frames[0])
		for c, sum := range products {
			clear(masked[:first])
			copy(masked[first:], frames[c][first:])
			for i, z := range fft.Coefficients(present, masked) {
				sum[i] += z * cmplx.Conj(past[i]) * complex(1/float64(size), 0)
			}
		}
		return nil
	})
	eq.column, eq.right = fft.Sequence(nil, products[0])[:taps], fft.Sequence(nil, products[1])[:taps]
	eq.column[0] += 1e-10 * extents[0].deviation // a ridge down the whole diagonal, for bands that the input lacks
	return eq, err
}

// reversed returns the same equations with the last tap first. Their first column is the
// last one of A, which the recurrence gives along each diagonal.
func (eq *normalEquations) reversed() *normalEquations {
	backward := func(xs []float64) []float64 {
		xs = slices.Clone(xs)
		slices.Reverse(xs)
		return xs
	}
	n := len(eq.column)
	r := &normalEquations{column: make([]float64, n), right: backward(eq.right), energy: eq.energy, rows: eq.rows}
	r.head = slices.Insert(backward(eq.tail[1:]), 0, 0)
	r.tail = slices.Insert(backward(eq.head[1:]), 0, 0)
	for i, first := range eq.column {
		r.column[i] = first + floats.Dot(eq.head[i:], eq.head[:n-i]) - floats.Dot(eq.tail[i:], eq.tail[:n-i])
	}
	return r
}

// factor passes visit each column, from the diagonal down, of the Cholesky factor L of
// the first n equations, with the matching entry of L^-1 right. It stops early if they
// are singular to working precision.
func (eq *normalEquations) factor(n int, visit func(column []float64, y float64)) {
	column := floats.ScaleTo(make([]float64, n), 1/math.Sqrt(eq.column[0]), eq.column[:n])
	// A less its shift down the diagonal is column column' + head head' - rest rest' - tail tail'.
	head, tail := slices.Clone(eq.head[:n]), slices.Clone(eq.tail[:n])
	rest, right := slices.Clone(column), slices.Clone(eq.right[:n])
	rest[0] = 0
	for len(column) > 0 {
		rotate(column, head)
		rotate(rest, tail)
		reflection := rest[0] / column[0]
		if !(math.Abs(reflection) < 1) {
			return
		}
		c := math.Sqrt((1 - reflection) * (1 + reflection))
		for i, inverse := 0, 1/c; i < len(column); i++ {
			column[i] = (column[i] - reflection*rest[i]) * inverse
			rest[i] = c*rest[i] - reflection*column[i]
		}
		y := right[0] / column[0]
		floats.AddScaled(right, -y, column)
		visit(column, y)
		column, head, rest, tail, right = column[:len(column)-1], head[1:], rest[1:], tail[1:], right[1:]
	}
}

// rotate turns two vectors together so that b[0] becomes 0.
func rotate(a, b []float64) {
	if r := math.Hypot(a[0], b[0]); r > 0 {
		c, s := a[0]/r, b[0]/r
		for i, x := range a {
			a[i], b[i] = c*x+s*b[i], c*b[i]-s*x
		}
	}
}

// explained returns, for each i from 0 to P, the energy that the best plant of i taps accounts for.
func (eq *normalEquations) explained() []float64 {
	gains := make([]float64, 1, len(eq.column)+1)
	eq.factor(len(eq.column), func(_ []float64, y float64) { gains = append(gains, y*y) })
	gains = gains[:cap(gains)] // taps that make the equations singular add nothing
	return floats.CumSum(gains, gains)
}

// bestLength returns the length, of at least 1, that minimises the Bayesian information criterion.
func (eq *normalEquations) bestLength(explained []float64) int {
	best, lowest := 1, math.Inf(1)
	for length := 1; length < len(explained); length++ {
		if score := eq.criterion(length, explained[length]); score < lowest {
			best, lowest = length, score
		}
	}
	return best
}

// criterion is the Bayesian information criterion of a plant that accounts for some energy.
func (eq *normalEquations) criterion(length int, explained float64) float64 {
	left := max(eq.energy-explained, 1e-8*eq.energy) // the ridge alone leaves about 1e-10
	return eq.rows*math.Log(left) + float64(length)*math.Log(eq.rows)
}

func (eq *normalEquations) solve(n int) []float64 {
	var columns [][]float64
	w := make([]float64, n)
	eq.factor(n, func(column []float64, y float64) {
		w[len(columns)], columns = y, append(columns, slices.Clone(column))
	})
	for i, column := range slices.Backward(columns) {
		w[i] = (w[i] - floats.Dot(column[1:], w[i+1:])) / column[0]
	}
	return w
}
