// Package bigmath makes the functions of bigfloat safe for concurrent use. Above 1,024 bits
// each may rewrite that library's one copy of pi, so calls take turns.
package bigmath

import (
	"math/big"
	"sync"

	"github.com/ALTree/bigfloat"
)

var piGuard sync.Mutex

// Log returns the natural logarithm of x, which must not be negative, to its precision.
func Log(x *big.Float) *big.Float {
	piGuard.Lock()
	defer piGuard.Unlock()
	return bigfloat.Log(x)
}

// Exp returns e^x, to the precision of x.
func Exp(x *big.Float) *big.Float {
	piGuard.Lock()
	defer piGuard.Unlock()
	return bigfloat.Exp(x)
}

// Pow returns x^y for a positive x, to its precision.
func Pow(x, y *big.Float) *big.Float {
	piGuard.Lock()
	defer piGuard.Unlock()
	return bigfloat.Pow(x, y)
}
