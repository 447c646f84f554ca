package digits

import (
	"context"
	"math"
	"math/big"

	"eea/eea/internal/exact"
	"eea/eea/internal/exact/ring"
	"eea/moments"
	"eea/solver"
)

// A Level is the states of a system that have one number of factors. Residuals on it are
// taken in big numbers and the monic basis, and corrections in float64 and the
// orthonormal basis.
type Level struct {
	system *exact.System
	block  *moments.Block
	norms  []*big.Float // of each state's monic polynomial
}

// roughBits is the precision of a correction, whose exponent may be beyond float64.
const roughBits = 64

// NewLevel pairs a system with a block of the same closure.
func NewLevel(s *exact.System, block *moments.Block) *Level {
	l := &Level{system: s, block: block}
	f := ring.NewFloats(roughBits)
	known := map[moments.SamplePower]*big.Float{}
	for i := range block.Size() {
		norm := ring.Int(f, 1)
		for _, p := range s.Closure.State(block.Offset() + i).Samples {
			p.Lag = 0
			if known[p] == nil {
				known[p] = monicNorm(f, s.Closure.Recursion().Sources[p.Source], p.Degree)
			}
			norm = f.Mul(norm, known[p])
		}
		l.norms = append(l.norms, norm)
	}
	return l
}

// monicNorm returns the root mean square of a source's monic polynomial.
func monicNorm(f *ring.Floats, source moments.Source, degree int) *big.Float {
	variance, _ := source.Variance.Rat()
	square := ring.Int(f, 1)
	for _, link := range source.Law.Recurrence(degree)[1:] {
		square = f.Mul(square, f.Mul(f.Rat(link), f.Rat(variance)))
	}
	if square.Sign() == 0 { // so is the state, at every step
		return ring.Int(f, 1)
	}
	return square.Sqrt(square)
}

// part returns the level's share of a vector of all states.
func part[T any](l *Level, y []T) []T { return y[l.block.Offset():][:l.block.Size()] }

// applied returns A y on a level, with the other levels at zero.
func applied[T any](ctx context.Context, l *Level, r ring.Ring[T], a *exact.Operator[T], y []T) ([]T, error) {
	whole := ring.Zeros(r, l.system.States())
	copy(part(l, whole), y)
	return part(l, whole), a.Step(ctx, whole, whole)
}

// matrix returns the columns of A on a level.
func matrix[T any](ctx context.Context, l *Level, r ring.Ring[T], a *exact.Operator[T]) (columns [][]T, err error) {
	columns = make([][]T, l.block.Size())
	for j := 0; j < len(columns) && err == nil; j++ {
		unit := ring.Zeros(r, len(columns))
		unit[j] = ring.Int(r, 1)
		columns[j], err = applied(ctx, l, r, a, unit)
	}
	return columns, err
}

// rounded returns y in the orthonormal basis as v 2^exponent, with v below 1. The
// exponent of a zero vector is zeroExponent.
func (l *Level) rounded(y []*big.Float) (v []float64, exponent int) {
	scaled := make([]big.Float, len(y))
	exponent = zeroExponent
	var short big.Float
	for i, x := range y {
		scaled[i].Quo(short.SetPrec(roughBits).Set(x), l.norms[i])
		exponent = max(exponent, ring.Exponent(&scaled[i]))
	}
	v = make([]float64, len(y))
	for i := range v {
		v[i], _ = short.SetMantExp(&scaled[i], -exponent).Float64()
	}
	return v, exponent
}

const zeroExponent = math.MinInt32 / 2

// widened is the inverse of rounded.
func (l *Level) widened(v []float64, exponent int) ([]*big.Float, error) {
	y := make([]*big.Float, len(v))
	for i, x := range v {
		if math.IsNaN(x) || math.IsInf(x, 0) {
			return nil, solver.ErrNotConverged
		}
		y[i] = big.NewFloat(x)
		y[i].Mul(y[i].SetMantExp(y[i], exponent), l.norms[i])
	}
	return y, nil
}

// correct adds d to y, and returns the number of leading bits of y that it left alone.
func (l *Level) correct(f *ring.Floats, y, d []*big.Float) int {
	change := zeroExponent
	size := zeroExponent / 2
	for i := range y {
		y[i] = f.Add(y[i], d[i])
		norm := ring.Exponent(l.norms[i])
		change = max(change, max(ring.Exponent(d[i]), zeroExponent)-norm)
		size = max(size, max(ring.Exponent(y[i]), zeroExponent)-norm)
	}
	return size - change
}

// refine repeats a pass, which returns how many bits it found to be right already, until
// that reaches the goal.
func refine(goal int, pass func() (int, error)) error {
	const patience = 12
	best := math.MinInt
	for idle := 0; idle < patience; idle++ {
		right, err := pass()
		if err != nil || right >= goal {
			return err
		}
		if right > best {
			best = right
			idle = idle/2 - 1
		}
	}
	return solver.ErrNotConverged
}

// passBits is about the fewest bits that a pass gains, for estimates of work.
const passBits = 20

// affordable refuses a refinement that would pass the limit on work.
func (l *Level) affordable(refinements, goal int) error {
	const stepsPerPass = 3 // counting the correction, which takes hundreds in float64
	return affordable(stepProducts(l.system, refinements*(goal/passBits+4)*stepsPerPass), goal)
}
