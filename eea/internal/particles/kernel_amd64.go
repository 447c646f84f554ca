//go:build !purego

package particles

import "golang.org/x/sys/cpu"

// sumProducts is sumProductsPlain, in assembly where the processor allows.
func sumProducts(out *row, sum []product, block []row, rowOf []int32) {
	if cpu.X86.HasFMA && len(sum) > 0 {
		sumProductsFMA(&out[0], &sum[0].coefficient, len(sum), &block[0][0], &rowOf[0])
	} else {
		sumProductsPlain(out, sum, block, rowOf)
	}
}
