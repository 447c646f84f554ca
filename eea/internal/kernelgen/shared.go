package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The sizes of Go's types, in bytes.
const (
	float64Size = 8
	int32Size   = 4
	int16Size   = 2
)

// declare begins a kernel. No kernel calls anything or keeps a pointer, so none needs a check of
// the stack, and its arguments may stay off the heap.
func declare(name, parameters string, doc ...string) {
	TEXT(name, NOSPLIT, "func("+parameters+")")
	Doc(doc...)
	Pragma("noescape")
}

// leave returns from a kernel that has used wide registers. Their upper halves are cleared, since
// otherwise the SSE instructions of compiled Go would run slowly afterwards.
func leave() {
	VZEROUPPER()
	RET()
}

// argument loads a parameter that is an integer or a pointer.
func argument(name string) reg.Register { return Load(Param(name), GP64()) }

// baseOf loads the address of the first element of a slice parameter.
func baseOf(name string) reg.Register { return Load(Param(name).Base(), GP64()) }

// lengthOf loads the length of a slice parameter.
func lengthOf(name string) reg.Register { return Load(Param(name).Len(), GP64()) }

// A width is the number of float64 values in a vector register.
type width int

const (
	sse    width = 2
	avx2   width = 4
	avx512 width = 8
)

// bytes returns the size of n vectors.
func (w width) bytes(n int) int { return n * int(w) * float64Size }

// vector returns a fresh register.
func (w width) vector() reg.VecVirtual {
	switch w {
	case sse:
		return XMM()
	case avx2:
		return YMM()
	default:
		return ZMM()
	}
}

// zero returns a fresh register that holds zeros.
func (w width) zero() reg.VecVirtual {
	r := w.vector()
	VXORPD(r, r, r)
	return r
}

// zeros returns n of them, for sums that build up side by side.
func (w width) zeros(n int) []reg.VecVirtual {
	sums := make([]reg.VecVirtual, n)
	for i := range sums {
		sums[i] = w.zero()
	}
	return sums
}

// load returns a fresh register that holds consecutive values from memory.
func (w width) load(from operand.Mem) reg.VecVirtual {
	r := w.vector()
	VMOVUPD(from, r)
	return r
}

// broadcast returns a fresh register that holds one value from memory in every place.
func (w width) broadcast(from operand.Mem) reg.VecVirtual {
	r := w.vector()
	VBROADCASTSD(from, r)
	return r
}
