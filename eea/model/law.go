package model

import (
	"fmt"
	"math/big"
	"strings"
)

// A Law names an even-symmetric distribution. Its variance is given beside it.
type Law string

// The named laws. WithKurtosis makes others.
const (
	Gaussian Law = "gaussian"
	Uniform  Law = "uniform"
	Laplace  Law = "laplace"
	Binary   Law = "binary"
	PAM4     Law = "pam4"
)

const (
	kurtosisPrefix = "kurtosis="
	mostKurtosis   = 1000
)

// WithKurtosis returns the law with E u^4 = k (E u^2)^2, for k from 1 to 1000. Above 3
// it is a Gaussian whose variance is gamma-distributed, with shape 3/(k-3). Below 3 it
// is a beta distribution on a symmetric interval, with both shapes 3(k-1)/(2(3-k)).
// The family holds the binary (1), uniform (9/5), Gaussian (3) and Laplace (6) laws.
func WithKurtosis(k Number) Law { return Law(kurtosisPrefix + k.String()) }

// Kurtosis returns E u^4 / (E u^2)^2, or 0 if the law is not valid.
func (l Law) Kurtosis() Number {
	switch l {
	case Gaussian:
		return Float(3)
	case Uniform:
		return Float(1.8)
	case Laplace:
		return Float(6)
	case Binary:
		return Float(1)
	case PAM4:
		return Float(1.64)
	}
	text, found := strings.CutPrefix(string(l), kurtosisPrefix)
	if k, err := Parse(text); found && err == nil && k.Rat().Cmp(big.NewRat(1, 1)) >= 0 && k.Float() <= mostKurtosis {
		return k
	}
	return Number{}
}

// Levels returns the number of equally spaced, equally likely values that the law
// takes, or 0 if it is continuous.
func (l Law) Levels() int {
	switch {
	case l == PAM4:
		return 4
	case l.Kurtosis().Rat().Cmp(big.NewRat(1, 1)) == 0:
		return 2
	}
	return 0
}

func (l Law) validate() error {
	if l.Kurtosis().IsZero() {
		return fmt.Errorf("%s is not gaussian, uniform, laplace, binary, pam4, or kurtosis=K with K from 1 to %d", Quote(l), mostKurtosis)
	}
	return nil
}
