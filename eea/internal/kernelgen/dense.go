package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The shape of a tile, the part of a matrix product that one call computes, as in package dense.
const (
	tileRows    = 6
	tileColumns = 16
)

// passVectors is the number of vectors in each row of a tile that are summed at once. The 12 sums,
// two vectors of the right factor and one of the left then fit in the 16 registers of AVX2.
const passVectors = 2

// writeDense writes the kernels whose twin is dense.plainTile.
func writeDense() {
	writeTile("narrowTile", "AVX2", avx2)
	writeTile("wideTile", "AVX-512", avx512)
}

func writeTile(name, needs string, w width) {
	declare(name, fmt.Sprintf("t *[%d]float64, left, right []float64", tileRows*tileColumns),
		name+" is plainTile in "+needs+", for panels that are not empty.")
	for first := 0; first < tileColumns; first += passVectors * int(w) {
		writeTilePass(first, w)
	}
	leave()
}

// writeTilePass computes passVectors vectors of each row, from the column first on.
func writeTilePass(first int, w width) {
	left := baseOf("left")
	right := baseOf("right")
	remaining := lengthOf("left")
	sums := w.zeros(tileRows * passVectors)

	loop := fmt.Sprint("from", first)
	Label(loop)
	var y [passVectors]reg.Register
	for i := range y {
		y[i] = w.load(operand.Mem{Base: right, Disp: float64Size*first + w.bytes(i)})
	}
	for row := range tileRows {
		x := w.broadcast(operand.Mem{Base: left, Disp: float64Size * row})
		for i := range y {
			VFMADD231PD(x, y[i], sums[passVectors*row+i])
		}
	}
	ADDQ(operand.U32(float64Size*tileRows), left)
	ADDQ(operand.U32(float64Size*tileColumns), right)
	SUBQ(operand.U32(tileRows), remaining)
	JG(operand.LabelRef(loop))

	tile := argument("t")
	for row := range tileRows {
		start := operand.Mem{Base: tile, Disp: float64Size * (row*tileColumns + first)}
		for i := range passVectors {
			VMOVUPD(sums[passVectors*row+i], start.Offset(w.bytes(i)))
		}
	}
}
