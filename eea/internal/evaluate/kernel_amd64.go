//go:build !purego

package evaluate

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

// The lanes that each kernel takes at a time. The totals of 32 fill half of the vector registers,
// which is enough that no addition waits for the one before it.
const (
	wideStrip   = 32
	narrowStrip = 16
)

// hasKernel reports whether runKernel serves so many lanes on this processor.
func hasKernel(lanes int) bool { return lanes%narrowStrip == 0 && cpu.X86.HasFMA }

// runKernel is runPlain in assembly, for a program with at least one product.
func (p *Program) runKernel(b *Block) {
	assignments := (*int32)(&p.assignments[0].to)
	products := &p.products[0].Coefficient
	rowBytes := b.lanes * int(unsafe.Sizeof(b.values[0]))
	first := 0
	for ; first+wideStrip <= b.lanes; first += wideStrip {
		run32(assignments, len(p.assignments), products, &b.values[first], &b.rowOf[0], rowBytes)
	}
	if first < b.lanes {
		run16(assignments, len(p.assignments), products, &b.values[first], &b.rowOf[0], rowBytes)
	}
}
