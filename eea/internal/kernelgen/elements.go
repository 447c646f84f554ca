package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The modes of VROUNDPD, with its exception for an inexact result masked.
const (
	toNearestEven = operand.U8(8)
	downwards     = operand.U8(9)
)

// elementKernels returns those of the operations of a recursion file, given two literals of writeLanes.
func elementKernels(size, one operand.Mem) []laneKernel {
	zero := ConstData("zero", operand.U64(0))
	gain := []string{"gain"}
	return []laneKernel{
		{name: "scale", arrays: []string{"out", "x"}, rows: gain, unroll: lightUnroll, body: scaleBody},
		{
			name: "addScaledTo", arrays: []string{"out", "a", "x"}, rows: gain,
			unroll: lightUnroll, body: addScaledToBody,
		},
		ofTwo("multiply", VMULPD),
		ofTwo("divide", VDIVPD),
		ofTwo("minimum", VMINPD),
		ofTwo("maximum", VMAXPD),
		ofOne("sign", signOf, zero, one),
		ofOne("abs", func(e element, a reg.Register) { VANDPD(e.value("size"), a, a) }, size),
		ofOne("round", func(_ element, a reg.Register) { VROUNDPD(toNearestEven, a, a) }),
		ofOne("floor", func(_ element, a reg.Register) { VROUNDPD(downwards, a, a) }),
		ofOne("sqrt", func(_ element, a reg.Register) { VSQRTPD(a, a) }),
	}
}

// ofTwo returns the kernel that does one instruction to a and b.
func ofTwo(name string, instruction func(...operand.Op)) laneKernel {
	body := func(e element) {
		a := e.load("a")
		instruction(e.load("b"), a, a)
		e.store("out", a)
	}
	return laneKernel{name: name, arrays: []string{"out", "a", "b"}, unroll: lightUnroll, body: body}
}

// ofOne returns the kernel of a function, which replaces a register by its result.
func ofOne(name string, function func(element, reg.Register), literals ...operand.Mem) laneKernel {
	body := func(e element) {
		a := e.load("a")
		function(e, a)
		e.store("out", a)
	}
	return laneKernel{name: name, arrays: []string{"out", "a"}, literals: literals, unroll: lightUnroll, body: body}
}

func signOf(e element, a reg.Register) {
	negative := e.load("a")
	e.choose(below, negative, e.value("zero"), e.value("one"), negative)
	e.choose(above, a, e.value("zero"), e.value("one"), a)
	VSUBPD(negative, a, a)
}

func scaleBody(e element) {
	x := e.load("x")
	VMULPD(e.value("gain"), x, x)
	e.store("out", x)
}

func addScaledToBody(e element) {
	a := e.load("a")
	VFMADD231PD(e.load("x"), e.value("gain"), a)
	e.store("out", a)
}
