package formula

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"eea/eea/internal/exact"
	"eea/eea/internal/exact/ring"
	"eea/monomial"
)

// This file finds rational functions of several symbols from their values modulo primes, by Zippel's
// method. With every symbol at a random anchor the functions are numbers. The symbols are then set free
// one at a time. A monomial in the earlier ones whose coefficient was 0 at the anchor is taken to be
// absent, so T known monomials need only T lines along the new symbol, through the powers of the anchor.
//
// The functions are P_i / Q, and their values do not show Q. Along each line, a continued fraction
// through a random sum of them gives Q up to a constant, which the earlier symbols' Q then fixes.

// A sampler gives the values of some rational functions at a point.
type sampler func(point []uint64) ([]uint64, error)

// Some functions are those of some symbols, modulo any prime.
type functions struct {
	symbols []monomial.Symbol
	modulo  func(*ring.Modular) sampler
	cost    float64 // of a sample, in products
}

const (
	// mostSymbolicWork is the limit on the products at one prime: a few seconds.
	mostSymbolicWork = 1e9
	// mostMonomials is the limit on the terms of a result, which is far more than anyone reads.
	mostMonomials = 20_000
)

var (
	errTooManySymbols = fmt.Errorf("`Symbols`: %w: the result would take too many terms or too much work",
		exact.ErrOutOfReach)
	errUnlucky = errors.New("a random point was a special one, so the formula was not found")
)

// interpolate returns the least common denominator of some functions, and then their numerators. The
// whole search is repeated at each prime with other random numbers, so the last prime confirms it.
func (j *job) interpolate(f functions) ([]monomial.Poly, error) {
	var work atomic.Int64 // at one prime
	check := func(primes int) error { return affordable(symbolicPenalty * float64(primes) * float64(work.Load())) }
	lists, err := j.lift(ring.PrimeBits, check, func(m *ring.Modular) ([][]uint64, error) {
		z := &interpolation{functions: f, ctx: j.ctx, m: m, sample: f.modulo(m), dice: newDice(m)}
		if err := z.run(); err != nil {
			return nil, err
		}
		work.Store(int64(z.work))
		return z.lists(), nil
	})
	var polys []monomial.Poly
	for _, list := range lists {
		polys = append(polys, fromList(f.symbols, list))
	}
	return polys, err
}

// symbolicPenalty keeps all the primes of an interpolation to a part of the usual limit on work.
const symbolicPenalty = 5

// An interpolation is the search at one prime.
type interpolation struct {
	functions
	ctx    context.Context
	m      *ring.Modular
	sample sampler
	dice   dice

	anchor  []uint64
	weights []uint64   // of the random sum
	places  [][]uint64 // of the samples along each symbol, from its anchor
	polys   []sparse   // Q, and then each P
	work    float64
}

func (z *interpolation) run() error {
	z.anchor = z.dice.roll(len(z.symbols))
	values, err := z.sample(z.anchor)
	if err != nil {
		return err
	}
	z.weights = z.dice.roll(len(values))
	for _, value := range slices.Concat([]uint64{z.m.One()}, values) {
		var p sparse
		if value != 0 {
			p = sparse{{atAnchor: z.m.One(), coefficient: value}}
		}
		z.polys = append(z.polys, p)
	}
	for s := 0; s < len(z.symbols) && err == nil; s++ {
		err = z.choosePlaces(s)
	}
	for s := 0; s < len(z.symbols) && err == nil; s++ {
		err = z.free(s)
	}
	return err
}

// lists returns that of each polynomial, with the first coefficient of Q at 1.
func (z *interpolation) lists() (lists [][]uint64) {
	scale := z.m.Inv(z.polys[0][0].coefficient)
	for _, p := range z.polys {
		lists = append(lists, p.list(z.m, scale))
	}
	return lists
}

// spend counts some products, and refuses if with those that must follow they pass the limit.
func (z *interpolation) spend(now, later float64) error {
	z.work += now
	if z.work+later > mostSymbolicWork {
		return errTooManySymbols
	}
	return z.ctx.Err()
}

// at returns the values at a point, and their random sum.
func (z *interpolation) at(point []uint64) (values []uint64, sum uint64, err error) {
	if values, err = z.sample(point); err != nil {
		return nil, 0, err
	}
	if len(values) != len(z.weights) {
		return nil, 0, errUnlucky
	}
	for i, value := range values {
		sum = z.m.Add(sum, z.m.Mul(z.weights[i], value))
	}
	return values, sum, z.ctx.Err()
}

// choosePlaces finds how many samples a line along a symbol takes, which is above every degree in it.
func (z *interpolation) choosePlaces(s int) error {
	var fraction continuedFraction
	for point := slices.Clone(z.anchor); ; point[s] = z.dice.roll(1)[0] {
		if err := z.spend(z.cost, 0); err != nil {
			return err
		}
		_, sum, err := z.at(point)
		if err != nil {
			return err
		}
		if fraction.add(z.m, point[s], sum) {
			z.places = append(z.places, fraction.places)
			return nil
		}
	}
}

// free turns polynomials in the symbols before s into polynomials in s too.
func (z *interpolation) free(s int) error {
	lines := len(slices.MaxFunc(z.polys, func(p, q sparse) int { return len(p) - len(q) }))
	if err := z.budget(s, lines); err != nil {
		return err
	}
	along, err := vandermonde(z.ctx, z.m, z.places[s], false)
	found := make([][][]uint64, lines) // by line, polynomial and power of s
	for n := 0; n < lines && err == nil; n++ {
		found[n], err = z.line(s, n, along)
	}
	monomials := 0
	for i := 0; i < len(z.polys) && err == nil; i++ {
		z.polys[i], err = z.extended(z.polys[i], s, func(n, power int) uint64 { return found[n][i][power] })
		monomials += len(z.polys[i])
	}
	switch {
	case err != nil:
		return err
	case monomials > mostMonomials:
		return errTooManySymbols
	case len(z.polys[0]) == 0:
		return errUnlucky
	}
	return nil
}

// budget spends what freeing a symbol will take. Each later one takes at least as many lines.
func (z *interpolation) budget(s, lines int) error {
	var now, later float64
	for i, places := range z.places[s:] {
		k := float64(len(places))
		work := float64(lines) * k * (z.cost + k*float64(len(z.polys)))
		for _, p := range z.polys {
			t := float64(len(p))
			work += t * t * (t/3 + k)
		}
		if i == 0 {
			now = work
		} else {
			later += work
		}
	}
	return z.spend(now, later)
}

// line returns each polynomial by its powers of symbol s, with the earlier symbols at the n-th powers of their anchors.
func (z *interpolation) line(s, n int, along *ring.LU[uint64]) ([][]uint64, error) {
	m, places := z.m, z.places[s]
	point := slices.Clone(z.anchor)
	for earlier := range s {
		point[earlier] = m.Pow(point[earlier], uint64(n+1))
	}
	var fraction continuedFraction
	samples := make([][]uint64, len(places))
	for k, place := range places {
		point[s] = place
		values, sum, err := z.at(point)
		if err != nil {
			return nil, err
		}
		samples[k] = slices.Insert(values, 0, m.One())
		fraction.add(m, place, sum)
	}
	scale := m.Mul(z.polys[0].onLine(m, n+1), m.Inv(fraction.denominator(m, places[0])))
	polys := make([][]uint64, len(z.polys))
	for k, place := range places {
		q := m.Mul(scale, fraction.denominator(m, place))
		for i, value := range samples[k] {
			polys[i] = append(polys[i], m.Mul(q, value))
		}
	}
	for _, values := range polys {
		along.Solve(values)
	}
	return polys, nil
}

// extended returns p with symbol s set free, given its coefficient of each power of s on each line.
func (z *interpolation) extended(p sparse, s int, onLine func(n, power int) uint64) (longer sparse, _ error) {
	monomials := make([]uint64, len(p))
	for i, t := range p {
		monomials[i] = t.atAnchor
	}
	across, err := vandermonde(z.ctx, z.m, monomials, true)
	if err != nil {
		return nil, err
	}
	coefficients := make([]uint64, len(p))
	for power := range z.places[s] {
		for n := range coefficients {
			coefficients[n] = onLine(n, power)
		}
		across.Solve(coefficients)
		factor := z.m.Pow(z.anchor[s], uint64(power))
		for i, t := range p {
			if coefficients[i] != 0 {
				exponents := append(slices.Clip(t.exponents), power)
				longer = append(longer, sparseTerm{exponents, z.m.Mul(t.atAnchor, factor), coefficients[i]})
			}
		}
	}
	return longer, nil
}
