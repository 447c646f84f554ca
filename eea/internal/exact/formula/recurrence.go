package formula

import (
	"slices"

	"eea/eea/internal/exact/ring"
)

// A recurrence is the shortest linear recurrence of a growing series, by the algorithm of
// Berlekamp and Massey: the series times the denominator has no term from the length on.
// Its zero value is ready.
type recurrence struct {
	series      []uint64
	denominator []uint64
	length      int

	older []uint64 // the denominator before the length last grew, over minus its discrepancy
	since int      // the terms since then
}

// settledTerms is how many terms a recurrence must predict before it is believed.
const settledTerms = 32

func (r recurrence) unsettled() bool { return len(r.series) < 2*r.length+settledTerms }

func (r *recurrence) add(m *ring.Modular, term uint64) {
	if r.series == nil {
		r.denominator = []uint64{m.One()}
		r.older = []uint64{ring.Int(m, -1)}
	}
	n := len(r.series)
	r.series = append(r.series, term)
	r.since = r.since + 1
	discrepancy := m.Convolve(r.denominator, r.series, n)
	if discrepancy == 0 {
		return
	}
	older := r.older
	since := r.since
	if 2*r.length <= n {
		r.older = make([]uint64, len(r.denominator))
		r.since = 0
		r.length = n + 1 - r.length
		m.AddScaled(r.older, m.Neg(m.Inv(discrepancy)), r.denominator)
	}
	r.denominator = append(r.denominator, make([]uint64, max(0, since+len(older)-len(r.denominator)))...)
	m.AddScaled(r.denominator[since:], discrepancy, older)
}

// ratio returns the denominator, which starts with 1, and the numerator.
func (r *recurrence) ratio(m *ring.Modular) [][]uint64 {
	numerator := make([]uint64, r.length)
	for n := range numerator {
		numerator[n] = m.Convolve(r.denominator, r.series, n)
	}
	return [][]uint64{trimmed(slices.Clone(r.denominator)), trimmed(numerator)}
}

// shortestRatios returns the denominator and the numerator of each of some series. next gives
// the n-th term of each, counting from 1.
func shortestRatios(m *ring.Modular, count int, next func(n int, terms []uint64) error) (lists [][]uint64, _ error) {
	recurrences := make([]recurrence, count)
	terms := make([]uint64, count)
	for n := 1; slices.ContainsFunc(recurrences, recurrence.unsettled); n++ {
		if err := next(n, terms); err != nil {
			return nil, err
		}
		for i := range recurrences {
			recurrences[i].add(m, terms[i])
		}
	}
	for i := range recurrences {
		lists = append(lists, recurrences[i].ratio(m)...)
	}
	return lists, nil
}

// termsFor returns about how many terms shortestRatios took to find some lists.
func termsFor(lists [][]uint64) int {
	return 2*len(slices.MaxFunc(lists, func(a, b []uint64) int { return len(a) - len(b) })) + settledTerms
}

func trimmed(p []uint64) []uint64 {
	for len(p) > 0 && p[len(p)-1] == 0 {
		p = p[:len(p)-1]
	}
	return p
}
