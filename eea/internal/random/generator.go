// Package random draws the samples of simulations, in bulk and reproducibly.
package random

import (
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
)

// A Generator is one stream of xoshiro256++, from Blackman and Vigna, "Scrambled Linear
// Pseudorandom Number Generators". It is a rand.Source. It is not safe for concurrent use.
type Generator struct {
	state state
	tape  *Tape // if set, samplers play it
}

type state struct{ a, b, c, d uint64 }

// New returns one of the independent streams of a seed. Numbering the streams by job, and
// not by worker, makes a result the same on any number of cores.
func New(seed, stream uint64) *Generator {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[:], seed)
	binary.LittleEndian.PutUint64(key[8:], stream)
	hash := rand.NewChaCha8(key)
	return &Generator{state: state{hash.Uint64(), hash.Uint64(), hash.Uint64(), hash.Uint64() | 1}}
}

// next takes and returns the state by value, so that a loop keeps it in registers.
func (s state) next() (state, uint64) {
	d := s.d ^ s.b
	c := s.c ^ s.a
	return state{s.a ^ d, s.b ^ c, c ^ s.b<<17, bits.RotateLeft64(d, 45)}, bits.RotateLeft64(s.a+s.d, 23) + s.a
}

// Uint64 returns 64 random bits.
func (g *Generator) Uint64() (word uint64) {
	g.state, word = g.state.next()
	return word
}

// Float64 returns a uniform sample that is strictly between 0 and 1.
func (g *Generator) Float64() float64 { return (float64(g.Uint64()>>12) + 0.5) * 0x1p-52 }

// IntN returns a uniform integer from 0 to n-1, for positive n.
func (g *Generator) IntN(n int) int {
	high, _ := bits.Mul64(g.Uint64(), uint64(n))
	return int(high)
}
