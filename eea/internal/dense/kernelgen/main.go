// Command kernelgen writes the amd64 twins of dense.plainTile.
package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const rows, columns = 6, 16

func main() {
	build.ConstraintExpr("!purego")
	function("narrowTile", "AVX2", 4, build.YMM)
	function("wideTile", "AVX-512", 8, build.ZMM)
	build.Generate()
}

func function(name, needs string, lanes int, vector func() reg.VecVirtual) {
	build.TEXT(name, build.NOSPLIT, fmt.Sprintf("func(t *[%d]float64, left, right []float64)", rows*columns))
	build.Doc(name + " is plainTile in " + needs + ", for panels that are not empty.")
	build.Pragma("noescape")
	for first := 0; first < columns; first += 2 * lanes {
		pass(first, lanes, vector)
	}
	build.VZEROUPPER()
	build.RET()
}

// pass computes two vectors of each row, from some column on.
func pass(first, lanes int, vector func() reg.VecVirtual) {
	left := build.Load(build.Param("left").Base(), build.GP64())
	right := build.Load(build.Param("right").Base(), build.GP64())
	remaining := build.Load(build.Param("left").Len(), build.GP64())
	var sums [2 * rows]reg.VecVirtual
	for i := range sums {
		sums[i] = vector()
		build.VXORPD(sums[i], sums[i], sums[i])
	}

	loop := fmt.Sprint("from", first)
	build.Label(loop)
	y := [2]reg.Register{vector(), vector()}
	for half := range y {
		build.VMOVUPD(operand.Mem{Base: right, Disp: 8 * (first + half*lanes)}, y[half])
	}
	for row := range rows {
		x := vector()
		build.VBROADCASTSD(operand.Mem{Base: left, Disp: 8 * row}, x)
		for half := range y {
			build.VFMADD231PD(x, y[half], sums[2*row+half])
		}
	}
	build.ADDQ(operand.U32(8*rows), left)
	build.ADDQ(operand.U32(8*columns), right)
	build.SUBQ(operand.U32(rows), remaining)
	build.JG(operand.LabelRef(loop))

	t := build.Load(build.Param("t"), build.GP64())
	for i, sum := range sums {
		build.VMOVUPD(sum, operand.Mem{Base: t, Disp: 8 * (i/2*columns + first + i%2*lanes)})
	}
}
