package export

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"math"
	"strings"
)

// This file holds what NumPy's files and MATLAB's share. Both are little-endian here.

func putUint32(w *bufio.Writer, n int) {
	w.Write(binary.LittleEndian.AppendUint32(w.AvailableBuffer(), uint32(n)))
}

func putUint64(w *bufio.Writer, n uint64) {
	w.Write(binary.LittleEndian.AppendUint64(w.AvailableBuffer(), n))
}

func putFloats(w *bufio.Writer, xs ...float64) {
	for _, x := range xs {
		putUint64(w, math.Float64bits(x))
	}
}

// A label is a named string.
type label struct{ name, text string }

// labels returns the method with its standing and assumptions, and the model as JSON.
func (w *writer) labels() ([]label, error) {
	origin, err := json.Marshal(w.system.Model)
	return append(w.basis(), label{"model", string(origin)}), err
}

func (w *writer) basis() []label {
	s := w.system
	return []label{
		{"method", s.Method}, {"standing", s.Standing}, {"assumptions", strings.Join(s.Assumptions, "; ")},
	}
}
