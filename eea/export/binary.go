package export

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"unicode"
	"unicode/utf16"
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
	return append(w.basis(), label{"model", asciiJSON(origin)}), err
}

// asciiJSON escapes every other character, since readers of MAT files differ on those beyond 16 bits.
func asciiJSON(source []byte) string {
	var escaped strings.Builder
	for _, unit := range utf16.Encode([]rune(string(source))) {
		if unit <= unicode.MaxASCII {
			escaped.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(&escaped, `\u%04x`, unit)
		}
	}
	return escaped.String()
}

func (w *writer) basis() []label {
	s := w.system
	return []label{
		{"method", s.Method}, {"standing", s.Standing}, {"assumptions", strings.Join(s.Assumptions, "; ")},
	}
}
