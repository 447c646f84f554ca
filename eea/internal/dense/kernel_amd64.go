//go:build !purego

package dense

import "golang.org/x/sys/cpu"

// fastTile is plainTile, in the widest vectors that the processor has.
func fastTile(t *tile, left, right []float64) {
	switch {
	case cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ:
		wideTile(t, left, right)
	case cpu.X86.HasFMA && cpu.X86.HasAVX2:
		narrowTile(t, left, right)
	default:
		plainTile(t, left, right)
	}
}
