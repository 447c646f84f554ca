package moments

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"

	"eea/monomial"
)

// A skewedLaw has the mean 0, need not be symmetric, and has a scale of its own, at which its
// moments are rational. At variance 1 the odd ones would not be.
type skewedLaw interface {
	moment(n int) monomial.Poly
	// recurrence is Source.Recurrence, for a law without symbols.
	recurrence(n int) (shifts, links []*big.Rat)
}

// A finiteLaw takes each of some distinct values, less their mean, with a positive chance.
type finiteLaw struct {
	values, chances []monomial.Poly
	mean            monomial.Poly
}

// mostValues keeps the exact moments of a finite law quick.
const mostValues = 1024

// Choice returns the source that takes some values, less their mean, in proportion to the weights,
// and that mean. Both may hold symbols, but the sum of the weights must be a number.
func Choice(name string, values, weights []monomial.Poly) (_ Source, mean monomial.Poly, _ error) {
	law, err := newFiniteLaw(values, weights)
	if err != nil {
		return Source{}, mean, fmt.Errorf("%s %w", name, err)
	}
	return Source{Name: name, Law: Law{skewed: law}, Variance: law.moment(2)}, law.mean, nil
}

func newFiniteLaw(values, weights []monomial.Poly) (*finiteLaw, error) {
	isNegative := func(p monomial.Poly) bool { return p.Float() < 0 }
	total, numeric := monomial.Sum(weights...).Rat()
	switch {
	case len(values) != len(weights):
		return nil, fmt.Errorf("has %d values and %d weights", len(values), len(weights))
	case len(values) > mostValues:
		return nil, fmt.Errorf("has more than %d values, which are %w", mostValues, ErrTooLarge)
	case slices.ContainsFunc(weights, isNegative):
		return nil, errors.New("has a negative weight")
	case !numeric:
		return nil, errors.New("needs weights whose sum is a number, such as p and 1 - p")
	case total.Sign() <= 0:
		return nil, errors.New("needs a value with a positive weight")
	}
	law := new(finiteLaw)
	share := monomial.Constant(new(big.Rat).Inv(total))
	for i, value := range values {
		chance := weights[i].Mul(share)
		law.mean = law.mean.Add(chance.Mul(value))
		if same := slices.IndexFunc(law.values, value.Equal); same >= 0 {
			law.chances[same] = law.chances[same].Add(chance)
		} else if !chance.IsZero() {
			law.values = append(law.values, value)
			law.chances = append(law.chances, chance)
		}
	}
	return law, nil
}

func (l *finiteLaw) centred(i int) monomial.Poly { return l.values[i].Add(l.mean.Neg()) }

func (l *finiteLaw) moment(n int) monomial.Poly {
	terms := make([]monomial.Poly, len(l.values))
	for i, chance := range l.chances {
		terms[i] = chance.Mul(l.centred(i).Pow(n))
	}
	return monomial.Sum(terms...)
}

func (l *finiteLaw) recurrence(n int) (shifts, links []*big.Rat) {
	return exactRecurrence(n, func(power int) *big.Rat {
		moment, _ := l.moment(power).Rat()
		return moment
	})
}

func (l *finiteLaw) isSymbolic() bool {
	_, numeric := rats(slices.Concat(l.values, l.chances))
	return !numeric
}

// rats returns the values of some polynomials, and whether all are numbers.
func rats(polys []monomial.Poly) ([]*big.Rat, bool) {
	numbers := make([]*big.Rat, len(polys))
	for i, p := range polys {
		var numeric bool
		if numbers[i], numeric = p.Rat(); !numeric {
			return nil, false
		}
	}
	return numbers, true
}

// Alphabet returns the rising values, at variance 1, of a law that Choice made, and their chances.
// For any other law it returns nothing.
func (l Law) Alphabet() (values, chances []float64) {
	finite, isFinite := l.skewed.(*finiteLaw)
	if !isFinite {
		return nil, nil
	}
	spread := math.Sqrt(finite.moment(2).Float())
	for i, chance := range finite.chances {
		value := 0.0 // of a law with one value
		if spread != 0 {
			value = finite.centred(i).Float() / spread
		}
		place, _ := slices.BinarySearch(values, value)
		values = slices.Insert(values, place, value)
		chances = slices.Insert(chances, place, chance.Float())
	}
	return values, chances
}

// Choice adds a signal of independent samples that take some values in proportion to the weights.
// A law of more than two values needs the monomial basis if it holds symbols.
func (b *Builder) Choice(name string, values, weights []monomial.Poly) Signal {
	source, mean, err := Choice(name, values, weights)
	if err != nil {
		b.fail(err)
		return func(int) Expr { return Expr{} }
	}
	if !mean.IsZero() {
		source.Name = "centred_" + name
	}
	centred := b.Source(source)
	return func(lag int) Expr { return centred(lag).Plus(Exact(mean)) }
}
