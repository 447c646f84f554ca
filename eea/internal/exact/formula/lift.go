package formula

import (
	"context"
	"fmt"
	"math/big"
	"slices"
	"sync"

	"eea/eea/internal/exact"
	"eea/eea/internal/exact/ring"
	"eea/solver/machine"
)

// A generator makes some power series with rational coefficients, modulo any prime.
type generator interface {
	// start returns a function that gives the next coefficient of each series.
	start(ctx context.Context, m *ring.Modular) (next func(terms []uint64) error, err error)
	count() int    // of series
	cost() float64 // of a call of next, in products
}

// expand returns the first n coefficients of each series.
func expand(ctx context.Context, g generator, m *ring.Modular, n int) ([][]uint64, error) {
	next, err := g.start(ctx, m)
	if err != nil {
		return nil, err
	}
	return firstTerms(next, g.count(), n)
}

// firstTerms is expand, for series that have been started.
func firstTerms(next func([]uint64) error, count, n int) (_ [][]uint64, err error) {
	series := make([][]uint64, count)
	terms := make([]uint64, count)
	for k := 0; k < n && err == nil; k++ {
		err = next(terms)
		for i, term := range terms {
			series[i] = append(series[i], term)
		}
	}
	return series, err
}

// mostWork is the limit on a computation, in products modulo a prime: a few minutes.
const mostWork = 5e10

func affordable(work float64) error {
	if work > mostWork {
		const format = "%w: it needs over %.0g products modulo primes, which is the limit"
		return fmt.Errorf(format, exact.ErrOutOfReach, mostWork)
	}
	return nil
}

// A job is the state that the stages of one computation share.
type job struct {
	ctx      context.Context
	primes   ring.Primes // none is used twice
	progress func(done float64)
}

// A modularFunc computes something modulo a prime.
type modularFunc[R any] func(*ring.Modular) (R, error)

// eachPrime passes to visit what compute returns for one prime after another, until visit
// returns false. It passes over the primes that divide a denominator.
func eachPrime[R any](j *job, compute modularFunc[R], visit func(*ring.Modular, R) (bool, error)) error {
	for {
		fields := make([]*ring.Modular, min(machine.Workers(), 8))
		results := make([]R, len(fields))
		errs := make([]error, len(fields))
		for i := range fields {
			fields[i] = j.primes.Next()
		}
		var group sync.WaitGroup
		for i, m := range fields {
			group.Go(func() { results[i], errs[i] = compute(m) })
		}
		group.Wait()
		for i, m := range fields {
			if m.Spoiled {
				continue
			}
			if errs[i] != nil {
				return errs[i]
			}
			if more, err := visit(m, results[i]); !more || err != nil {
				return err
			}
		}
	}
}

// lift returns the lists of rationals whose images modulo primes compute gives. It stops
// when rationals found from some primes are right at one more. bits is about their size.
func (j *job) lift(bits float64, check func(primes int) error, compute modularFunc[[][]uint64]) ([][]*big.Rat, error) {
	var (
		shape     []int
		known     remainders
		candidate []*big.Rat
		nextTry   int
	)
	err := eachPrime(j, compute, func(m *ring.Modular, lists [][]uint64) (bool, error) {
		lengths := make([]int, len(lists))
		image := slices.Concat(lists...)
		for i, list := range lists {
			lengths[i] = len(list)
		}
		switch longer := len(image) > len(known.values); {
		case shape == nil || longer: // a list is too short at a prime that divides its last number
			shape = lengths
			known = newRemainders(len(image))
			candidate = nil
			nextTry = 0
		case !slices.Equal(lengths, shape):
			return true, nil
		case candidate != nil && slices.Equal(reduced(m, candidate), image):
			return false, nil
		}
		known.add(m, image)
		candidate = nil
		if known.primes >= nextTry {
			candidate = known.rationals()
			nextTry = known.primes + 1 + known.primes/12
		}
		j.progress(min(1, float64(known.modulus.BitLen())/bits))
		return true, check(known.primes)
	})
	if err != nil {
		return nil, err
	}
	lists := make([][]*big.Rat, len(shape))
	for i, length := range shape {
		lists[i] = candidate[:length:length]
		candidate = candidate[length:]
	}
	return lists, nil
}

func reduced(m *ring.Modular, list []*big.Rat) []uint64 {
	image := make([]uint64, len(list))
	for i, r := range list {
		image[i] = m.Rat(r)
	}
	return image
}

// remainders is some numbers modulo a product of primes.
type remainders struct {
	values  []big.Int
	modulus *big.Int
	primes  int
}

func newRemainders(n int) remainders { return remainders{make([]big.Int, n), big.NewInt(1), 0} }

// add takes in one more prime, by Garner's formula.
func (r *remainders) add(m *ring.Modular, image []uint64) {
	var digit, term big.Int
	inverse := m.Inv(m.Integer(r.modulus))
	for i := range r.values {
		value := &r.values[i]
		digit.SetUint64(m.Residue(m.Mul(inverse, m.Sub(image[i], m.Integer(value)))))
		value.Add(value, term.Mul(&digit, r.modulus))
	}
	r.modulus.Mul(r.modulus, m.Prime())
	r.primes++
}

// rationals returns fractions far shorter than the modulus that have these remainders, or
// nil. Each value is first multiplied by the denominators so far, which leaves little of
// its own to find, and so halves the primes that are needed.
func (r *remainders) rationals() []*big.Rat {
	fractions := make([][2]*big.Int, len(r.values))
	common := big.NewInt(1)
	for i := range r.values {
		scaled := new(big.Int).Mul(&r.values[i], common)
		above, below := shortFraction(scaled.Mod(scaled, r.modulus), r.modulus)
		if above == nil {
			return nil
		}
		common = below.Mul(below, common)
		fractions[i] = [2]*big.Int{above, common}
	}
	list := make([]*big.Rat, len(fractions))
	for i, f := range fractions {
		list[i] = new(big.Rat).SetFrac(f[0], f[1])
	}
	return list
}

// shortFraction returns a/b = x modulo m, with |a b| far below m, or nils. It overwrites x.
// Euclid's algorithm on m and x passes every such fraction, just before a large quotient.
func shortFraction(x, m *big.Int) (a, b *big.Int) {
	const spareBits = 40
	olderA := new(big.Int).Set(m)
	olderB := new(big.Int)
	var quotient, product big.Int
	a = x
	b = big.NewInt(1)
	for a.BitLen()+b.BitLen()+spareBits > m.BitLen() {
		if a.Sign() == 0 {
			return nil, nil
		}
		quotient.QuoRem(olderA, a, olderA)
		olderB.Sub(olderB, product.Mul(&quotient, b))
		a, olderA = olderA, a
		b, olderB = olderB, b
	}
	return a, b
}
