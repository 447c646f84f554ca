package model

import (
	"math/big"
	"slices"
)

// This file repeats in rationals those of the model's figures that become part of a
// model, so that results to many digits rest on exact data. It serves short models
// with moving-average input; others take the figures of floating point.

// IsRational reports whether the Wiener solution, and a variance set from a power, are found exactly.
func (m Model) IsRational() bool {
	return len(m.Tones) == 0 && !m.InputVar.IsZero() && len(m.AR) == 0 && m.N <= 24 &&
		max(len(m.B), len(m.A), len(m.Plant), len(m.Desired), len(m.Primary), len(m.Path)) <= 64
}

// A signal is its taps on u, and on what x gains: the sensor noise and the mean.
type signal struct{ input, sensor []*big.Rat }

func rats(numbers []Number) []*big.Rat {
	r := make([]*big.Rat, len(numbers))
	for i, n := range numbers {
		r[i] = n.Rat()
	}
	return r
}

func product(factors ...*big.Rat) *big.Rat {
	p := big.NewRat(1, 1)
	for _, factor := range factors {
		p.Mul(p, factor)
	}
	return p
}

// lagged returns the sum over j of a[j+lag] b[j].
func lagged(a, b []*big.Rat, lag int) *big.Rat {
	sum := new(big.Rat)
	for j := max(0, -lag); j < len(b) && j+lag < len(a); j++ {
		sum.Add(sum, new(big.Rat).Mul(a[j+lag], b[j]))
	}
	return sum
}

func (s signal) filter(taps []Number) signal {
	convolve := func(a []*big.Rat) []*big.Rat {
		reversed := rats(taps)
		slices.Reverse(reversed)
		c := make([]*big.Rat, len(a)+len(taps)-1)
		for i := range c {
			c[i] = lagged(a, reversed, i-len(taps)+1)
		}
		return c
	}
	return signal{convolve(s.input), convolve(s.sensor)}
}

func (m Model) x() signal { return signal{rats(m.B), rats(Numbers(1))} }

func (m Model) wanted() signal {
	switch {
	case len(m.Desired) > 0:
		return signal{input: rats(m.Desired)}
	case len(m.Primary) > 0:
		return m.x().filter(m.Primary)
	}
	return m.x().filter(m.PlantTaps()).filter(m.PathTaps())
}

func total(taps []*big.Rat) *big.Rat {
	sum := new(big.Rat)
	for _, tap := range taps {
		sum.Add(sum, tap)
	}
	return sum
}

// covariance returns E a(k) b(k-lag), with the product of their means.
func (m Model) covariance(a, b signal, lag int) *big.Rat {
	mean := m.InputMean.Rat()
	return total([]*big.Rat{
		product(lagged(a.input, b.input, lag), m.InputVar.Rat()),
		product(lagged(a.sensor, b.sensor, lag), m.SensorVar.Rat()),
		product(total(a.sensor), mean, total(b.sensor), mean),
	})
}

// exactWiener solves the normal equations by elimination. Their matrix is positive definite.
func (m Model) exactWiener() []Number {
	x, wanted := m.x().filter(m.PathTaps()), m.wanted()
	r, rows := make([]*big.Rat, m.N), make([][]*big.Rat, m.N)
	for i := range r {
		r[i] = m.covariance(x, x, i)
	}
	for i := range rows {
		for j := range m.N {
			rows[i] = append(rows[i], new(big.Rat).Set(r[max(i-j, j-i)]))
		}
		rows[i] = append(rows[i], m.covariance(wanted, x, i))
	}
	for p, pivot := range rows {
		for i, row := range rows {
			if i != p && row[p].Sign() != 0 {
				ratio := new(big.Rat).Quo(row[p], pivot[p])
				for j := p; j <= m.N; j++ {
					row[j].Sub(row[j], new(big.Rat).Mul(ratio, pivot[j]))
				}
			}
		}
	}
	w := make([]Number, m.N)
	for i, row := range rows {
		w[i] = Rational(row[m.N].Quo(row[m.N], row[i]))
	}
	return w
}
