package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The offsets of the fields of evaluate.assignment and evaluate.Product, and their sizes, in bytes.
const (
	assignmentTo       = 0
	assignmentProducts = assignmentTo + int32Size
	assignmentSize     = assignmentProducts + int32Size

	productCoefficient = 0
	productA           = productCoefficient + float64Size
	productB           = productA + int32Size
	productSize        = productB + int32Size
)

// writeEvaluate writes the kernels whose twin is evaluate.Program.runPlain.
func writeEvaluate() {
	writeRun(32)
	writeRun(16)
}

// writeRun writes the kernel that runs a whole program on so many adjacent lanes of a block.
func writeRun(lanes int) {
	name := fmt.Sprint("run", lanes)
	declare(name,
		"assignments *int32, count int, products, values *float64, rowOf *int32, rowBytes int",
		fmt.Sprintf("%s is runPlain for the %d lanes that begin at values.", name, lanes),
		"It needs at least one assignment, and checks no bounds.")
	assignment := argument("assignments")
	assignmentsLeft := argument("count")
	product := argument("products")
	values := argument("values")
	rowOf := argument("rowOf")
	rowBytes := argument("rowBytes")

	// row addresses the row of the cell that is named at some place in memory.
	row := func(cell operand.Mem) operand.Mem {
		r := GP64()
		MOVL(cell, r.As32())
		MOVL(operand.Mem{Base: rowOf, Index: r, Scale: int32Size}, r.As32())
		IMULQ(rowBytes, r)
		ADDQ(values, r)
		return operand.Mem{Base: r}
	}

	Label("assignment")
	totals := avx2.zeros(lanes / int(avx2))
	productsLeft := GP32()
	MOVL(operand.Mem{Base: assignment, Disp: assignmentProducts}, productsLeft)
	TESTL(productsLeft, productsLeft)
	JZ(operand.LabelRef("store"))

	Label("product")
	a := row(operand.Mem{Base: product, Disp: productA})
	b := row(operand.Mem{Base: product, Disp: productB})
	coefficient := avx2.broadcast(operand.Mem{Base: product, Disp: productCoefficient})
	addProduct(totals, coefficient, a, b)
	ADDQ(operand.Imm(productSize), product)
	DECL(productsLeft)
	JNZ(operand.LabelRef("product"))

	Label("store")
	to := row(operand.Mem{Base: assignment, Disp: assignmentTo})
	for i, total := range totals {
		VMOVUPD(total, to.Offset(avx2.bytes(i)))
	}
	ADDQ(operand.Imm(assignmentSize), assignment)
	DECQ(assignmentsLeft)
	JNZ(operand.LabelRef("assignment"))
	leave()
}

// addProduct does totals += (coefficient a) b, where a and b are rows.
func addProduct(totals []reg.VecVirtual, coefficient reg.Register, a, b operand.Mem) {
	for i, total := range totals {
		scaled := avx2.vector()
		VMULPD(a.Offset(avx2.bytes(i)), coefficient, scaled)
		VFMADD231PD(b.Offset(avx2.bytes(i)), scaled, total)
	}
}
