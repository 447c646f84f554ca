package arrays

import (
	"encoding/binary"
	"math"
	"slices"
)

// A Kind is a family of binary numbers, with NumPy's letter for it.
type Kind byte

// The kinds of number.
const (
	Signed   Kind = 'i'
	Unsigned Kind = 'u'
	Float    Kind = 'f'
)

// An Encoding says how a number lies in bytes.
type Encoding struct {
	Kind      Kind
	Size      int // 1, 2, 4 or 8 bytes; a signed integer may have 3, and a float has at least 2
	BigEndian bool
}

// Decode fills dst with the numbers at the start of raw, which it may overwrite.
func (e Encoding) Decode(dst []float64, raw []byte) {
	if e.BigEndian {
		for i := range dst {
			slices.Reverse(raw[i*e.Size:][:e.Size])
		}
	}
	switch e.Kind {
	case Signed:
		decodeSigned(dst, raw, e.Size)
	case Unsigned:
		decodeUnsigned(dst, raw, e.Size)
	case Float:
		decodeFloats(dst, raw, e.Size)
	}
}

// Each size has a loop of its own, since these loops are most of the cost of reading a file.
func decodeSigned(dst []float64, raw []byte, size int) {
	order := binary.LittleEndian
	switch size {
	case 1:
		for i := range dst {
			dst[i] = float64(int8(raw[i]))
		}
	case 2:
		for i := range dst {
			dst[i] = float64(int16(order.Uint16(raw[2*i:])))
		}
	case 3:
		for i := range dst {
			low := int32(order.Uint16(raw[3*i:]))
			high := int32(int8(raw[3*i+2]))
			dst[i] = float64(high<<16 | low)
		}
	case 4:
		for i := range dst {
			dst[i] = float64(int32(order.Uint32(raw[4*i:])))
		}
	case 8:
		for i := range dst {
			dst[i] = float64(int64(order.Uint64(raw[8*i:])))
		}
	}
}

func decodeUnsigned(dst []float64, raw []byte, size int) {
	order := binary.LittleEndian
	switch size {
	case 1:
		for i := range dst {
			dst[i] = float64(raw[i])
		}
	case 2:
		for i := range dst {
			dst[i] = float64(order.Uint16(raw[2*i:]))
		}
	case 4:
		for i := range dst {
			dst[i] = float64(order.Uint32(raw[4*i:]))
		}
	case 8:
		for i := range dst {
			dst[i] = float64(order.Uint64(raw[8*i:]))
		}
	}
}

func decodeFloats(dst []float64, raw []byte, size int) {
	order := binary.LittleEndian
	switch size {
	case 2:
		for i := range dst {
			dst[i] = halfFloat(order.Uint16(raw[2*i:]))
		}
	case 4:
		for i := range dst {
			dst[i] = float64(math.Float32frombits(order.Uint32(raw[4*i:])))
		}
	case 8:
		for i := range dst {
			dst[i] = math.Float64frombits(order.Uint64(raw[8*i:]))
		}
	}
}

// halfFloat reads IEEE 754's binary16: a sign, 5 bits of exponent and 10 of fraction.
func halfFloat(bits uint16) float64 {
	const fractionBits, bias, notFinite = 10, 15, 31
	exponent := int(bits>>fractionBits) & notFinite
	significand := float64(bits % (1 << fractionBits))
	if exponent == notFinite {
		return math.NaN() // an infinity is of no more use
	}
	if exponent > 0 {
		significand += 1 << fractionBits
	}
	if int16(bits) < 0 {
		significand = -significand
	}
	return math.Ldexp(significand, max(exponent, 1)-bias-fractionBits)
}
