// Command kernelgen writes the amd64 twin of particles.sumProductsPlain.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	vectors     = 8 // of four lanes each, in a row
	rowShift    = 8 // a row has 2^8 bytes
	productSize = 16
)

func main() {
	build.ConstraintExpr("!purego")
	build.TEXT("sumProductsFMA", build.NOSPLIT, "func(out *float64, sum *float64, products int, block *float64, rowOf *int32)")
	build.Doc("sumProductsFMA is sumProductsPlain for at least one product, without checks of bounds.")
	build.Pragma("noescape")
	load := func(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }
	out, product, left, block, rowOf := load("out"), load("sum"), load("products"), load("block"), load("rowOf")
	var totals [vectors]reg.Register
	for i := range totals {
		totals[i] = build.YMM()
		build.VXORPD(totals[i], totals[i], totals[i])
	}
	row := func(field int) operand.Mem {
		r := build.GP64()
		build.MOVL(operand.Mem{Base: product, Disp: field}, r.As32())
		build.MOVL(operand.Mem{Base: rowOf, Index: r, Scale: 4}, r.As32())
		build.SHLQ(operand.Imm(rowShift), r)
		build.ADDQ(block, r)
		return operand.Mem{Base: r}
	}

	build.Label("product")
	coefficient, a, b := build.YMM(), row(8), row(12)
	build.VBROADCASTSD(operand.Mem{Base: product}, coefficient)
	for i, total := range totals {
		scaled := build.YMM()
		build.VMULPD(a.Offset(32*i), coefficient, scaled)
		build.VFMADD231PD(b.Offset(32*i), scaled, total)
	}
	build.ADDQ(operand.Imm(productSize), product)
	build.DECQ(left)
	build.JNZ(operand.LabelRef("product"))

	for i, total := range totals {
		build.VMOVUPD(total, operand.Mem{Base: out, Disp: 32 * i})
	}
	build.VZEROUPPER()
	build.RET()
	build.Generate()
}
