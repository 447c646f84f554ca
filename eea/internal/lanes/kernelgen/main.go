// Command kernelgen writes the amd64 kernels of package lanes.
package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

// The predicates of VCMPPD.
const (
	notAtMost = operand.U8(0x16) // true of NaN
	above     = operand.U8(0x1e)
)

func main() {
	ConstraintExpr("!purego")
	size := literal("size", math.MaxInt64) // every bit but the sign
	one := literal("one", math.Float64bits(1))
	for _, k := range []kernel{
		{name: "dot", sum: "sum", arrays: "a b", unroll: 4, body: func(e element) {
			VFMADD231PD(e.load("a"), e.load("b"), e.sum)
		}},
		{name: "squareDistance", sum: "sum", arrays: "a b", unroll: 4, body: func(e element) {
			a := e.load("a")
			VSUBPD(e.load("b"), a, a)
			VFMADD231PD(a, a, e.sum)
		}},
		{name: "countBeyond", sum: "count", adds: true, arrays: "a", constants: "limit", literals: []operand.Mem{size, one}, unroll: 4, body: func(e element) {
			a := e.load("a")
			VANDPD(e.value("size"), a, a)
			e.choose(notAtMost, a, e.value("limit"), e.value("one"), a)
			VADDPD(a, e.sum, e.sum)
		}},
		{name: "addScaled", arrays: "w x", rows: "gain", unroll: 4, body: func(e element) {
			w := e.load("w")
			VFMADD231PD(e.load("x"), e.value("gain"), w)
			e.store("w", w)
		}},
		{name: "mix", arrays: "out a b", constants: "s t", unroll: 4, body: func(e element) {
			a := e.load("a")
			VMULPD(e.value("s"), a, a)
			VFMADD231PD(e.load("b"), e.value("t"), a)
			e.store("out", a)
		}},
		{name: "track", arrays: "p x", constants: "keep alpha least", unroll: 2, body: func(e element) {
			p, x := e.load("p"), e.load("x")
			VFMADD213PD(e.value("least"), e.value("keep"), p)
			VMULPD(x, x, x)
			VFMADD231PD(x, e.value("alpha"), p)
			e.store("p", p)
		}},
		{name: "normalise", sum: "sum", arrays: "d p q x", rows: "eps xi", literals: []operand.Mem{one}, unroll: 2, body: func(e element) {
			d, x := e.load("p"), e.load("x")
			VADDPD(e.value("eps"), d, d)
			VFMADD231PD(e.load("q"), e.value("xi"), d)
			VDIVPD(d, e.value("one"), d)
			e.store("d", d)
			VMULPD(x, x, x)
			VFMADD231PD(x, d, e.sum)
		}},
		{name: "descend", arrays: "w d q x", rows: "gain pull", constants: "keep", unroll: 2, body: func(e element) {
			w, q, x := e.load("w"), e.load("q"), e.load("x")
			VMULPD(e.value("gain"), x, x)
			VMULPD(e.value("pull"), q, q)
			VFNMADD231PD(q, w, x)
			VMULPD(e.value("keep"), w, w)
			VFMADD231PD(e.load("d"), x, w)
			e.store("w", w)
		}},
		{name: "divideBySize", arrays: "out q w", constants: "least", literals: []operand.Mem{size}, unroll: 2, body: func(e element) {
			q, w := e.load("q"), e.load("w")
			VANDPD(e.value("size"), w, w)
			VDIVPD(w, q, q)
			e.choose(above, w, e.value("least"), q, q)
			e.store("out", q)
		}},
		{name: "turn", arrays: "a b t in out", rows: "newest oldest", unroll: 2, body: func(e element) {
			a, b, t := e.load("a"), e.load("b"), e.load("t")
			VFMADD231PD(t, a, b)
			VFMADD231PD(e.load("in"), e.value("newest"), a)
			VFMADD231PD(e.load("out"), e.value("oldest"), a)
			VFNMADD231PD(t, b, a)
			e.store("a", a)
			e.store("b", b)
		}},
	} {
		k.write()
	}
	Generate()
}

func literal(name string, bits uint64) operand.Mem { return ConstData(name, operand.U64(bits)) }
