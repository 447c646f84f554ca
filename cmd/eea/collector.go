package main

import (
	"math"
	"runtime"
	"runtime/debug"

	"eea/solver/machine"
)

// ballast is more than the heap of a job that takes a tenth of a second.
const ballast = 96 << 20

// paceCollector returns memory that the caller must keep alive. The collector counts this ballast,
// though it is never touched, and so leaves a small job in peace.
func paceCollector() []byte {
	const (
		// Large arrays hold no pointers, so collecting often is cheap, and keeps the peak low.
		usualPercent = 30
		// The first collection comes at this share of 4 MiB. The ballast alone would start one,
		// which costs a job of 20 ms a tenth of its time.
		firstPercent = (100 + usualPercent) * ballast / (4 << 20)
	)
	if machine.Memory(math.MaxInt64) <= 8*ballast { // under ulimit -v its addresses count
		debug.SetGCPercent(usualPercent)
		return nil
	}
	debug.SetGCPercent(firstPercent)
	garbage := new([64]byte) // which the first collection finds
	runtime.AddCleanup(garbage, func(percent int) { debug.SetGCPercent(percent) }, usualPercent)
	return make([]byte, ballast)
}

// limitHeap has the collector work harder near the memory that a job may use.
func limitHeap(asked int64) {
	const least = 64 << 20 // below which the collector would never rest
	debug.SetMemoryLimit(max(machine.Memory(asked), least) + ballast)
}
