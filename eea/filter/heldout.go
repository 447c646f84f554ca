package filter

import (
	"gonum.org/v1/gonum/floats"

	"eea/eea/internal/lanes"
)

// A HeldOut judges a filter by weights that it had some time ago. A fast filter follows the talker
// or the heartbeat that it should leave alone, and so has a small error. Older weights cannot
// know those, so their error falls only as the interference does.
type HeldOut struct {
	filter       *Filter
	older, newer []float64
	lag, age     int
	output       [1]float64
}

// HoldOut returns a judge whose weights are from lag to twice lag samples old. With a lag of 0 it
// takes the filter's own error, and so it does under a path, where that is what people hear.
func (f *Filter) HoldOut(lag int) *HeldOut {
	if f.batch.path != nil {
		lag = 0
	}
	return &HeldOut{filter: f, lag: lag, older: f.batch.design.array(), newer: f.batch.design.array()}
}

// Error returns the desired sample less the output of the old weights. Call it after each Step.
func (h *HeldOut) Error(desired float64) float64 {
	b := h.filter.batch
	if h.lag == 0 {
		return b.e[0]
	}
	if b.design.guarded && b.meters[0].shrink < 1 { // the guard knows only the input's level
		floats.Scale(b.meters[0].shrink, h.older)
		floats.Scale(b.meters[0].shrink, h.newer)
	}
	lanes.Dot(h.output[:], h.older, b.x)
	h.age++
	if h.age == h.lag {
		h.older, h.newer, h.age = h.newer, h.older, 0
		copy(h.newer, b.w)
	}
	return desired - h.output[0]
}
