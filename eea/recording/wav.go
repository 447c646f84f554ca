package recording

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	wav "github.com/tphakala/go-wav"
	"github.com/tphakala/go-wav/pcm"
	"gonum.org/v1/gonum/floats"

	"eea/eea/recording/internal/arrays"
)

func openWAV(file *io.SectionReader, _ string) (format, error) {
	layout := readWAVLayout(file)
	var options []pcm.Option
	if layout.wasPiped(file.Size()) {
		options = append(options, pcm.WithIgnoreLength())
	}
	decoder, err := pcm.NewDecoder(file, options...)
	if err != nil {
		_, reason, _ := strings.Cut(err.Error(), ": ") // after the name of a package
		reason = strings.TrimPrefix(reason, "go-wav: ")
		return format{}, fmt.Errorf("cannot be read as WAV (%s): save it again as PCM or float", reason)
	}
	r := &wavReader{decoder: decoder, info: decoder.Info()}
	r.width = r.info.BytesPerSample()
	packed := r.info.Channels * r.info.SourceBitDepth / 8
	switch {
	case r.info.BitDepth == 24 && layout.block == 4*r.info.Channels:
		r.width = 4
	case layout.block > packed:
		const message = "has blocks of %d bytes for samples that fill %d, and does not say where " +
			"in them those lie: save it again as PCM or float"
		return format{}, fmt.Errorf(message, layout.block, packed)
	}
	if r.info.DataSizeKnown {
		// The decoder has counted packed frames, and rounded down.
		bytes := r.info.TotalFrames * uint64(r.info.BytesPerSample())
		r.promised = (bytes + uint64(r.width) - 1) / uint64(r.width)
	}
	return format{channels: r.info.Channels, rate: r.info.SampleRate, decode: r.decode}, nil
}

// A wavLayout is the part of a header that the decoder does not pass on.
type wavLayout struct {
	block               int   // bytes in a frame, which is one sample of each channel
	dataStart, dataSize int64 // in bytes
}

// readWAVLayout leaves a damaged header for the decoder to name.
func readWAVLayout(file io.ReaderAt) (layout wavLayout) {
	// A chunk is a name, a size and a body. That of "fmt " has the block's width at byte 12.
	const firstChunk, body, blockField = 12, 8, 8 + 12
	var chunk [blockField + 2]byte
	for at := int64(firstChunk); ; {
		if n, _ := file.ReadAt(chunk[:], at); n < body {
			return layout
		}
		size := int64(binary.LittleEndian.Uint32(chunk[4:]))
		switch string(chunk[:4]) {
		case "fmt ":
			layout.block = int(binary.LittleEndian.Uint16(chunk[blockField:]))
		case "data":
			layout.dataStart, layout.dataSize = at+body, size
			return layout
		}
		at += body + size + size%2
	}
}

// wasPiped reports whether the header's size stands in for one that its writer could not know.
// Such writers put 2 GiB or 4 GiB, or a little less: sox 0x7FFFF000 rounded down to a block,
// or 0xFFFFFFFE, and arecord 0x80000000.
func (l wavLayout) wasPiped(length int64) bool {
	const (
		near     = 1 << 17   // more than any block
		seeRF64  = 1<<32 - 1 // the decoder knows this size, which also leads to a 64-bit one
		mostTags = 1 << 20   // bytes that may follow the samples of a file that really has the size
	)
	short := -l.dataSize & (1<<31 - 1) // of a multiple of 2 GiB
	beyond := length - l.dataStart - l.dataSize
	isTrue := 0 <= beyond && beyond <= mostTags
	return l.dataSize > 0 && l.dataSize != seeRF64 && short < near && !isTrue
}

type wavReader struct {
	decoder          *pcm.Decoder
	info             wav.StreamInfo
	width            int    // bytes in a sample, as the decoder gives it
	frames, promised uint64 // read so far, and in the header; 0 if that does not say
	raw              []byte
}

func (r *wavReader) decode(dst []float64) (int, error) {
	size := len(dst) * r.width
	r.raw = slices.Grow(r.raw[:0], size)[:size]
	n, err := io.ReadFull(r.decoder, r.raw)
	frames := n / r.width / r.info.Channels
	r.frames += uint64(frames)
	switch {
	case err != nil && err != io.EOF && err != io.ErrUnexpectedEOF:
		return 0, err
	case err != nil && r.frames < r.promised:
		const message = "is cut short: its header promises %d samples, and it holds %d; " +
			"copy it again, or save it afresh"
		return 0, fmt.Errorf(message, r.promised, r.frames)
	}
	dst = dst[:frames*r.info.Channels]
	if r.width > r.info.BytesPerSample() {
		return len(dst), convertPadded(dst, r.raw)
	}
	convert(dst, r.raw, r.info)
	return len(dst), nil
}

// convertPadded reads ALSA's S24_LE: 24 bits at the low end of 4 bytes, under a byte that is
// 0 or repeats the sign.
func convertPadded(dst []float64, raw []byte) error {
	for i := range dst {
		word := int32(binary.LittleEndian.Uint32(raw[4*i:]))
		sample := word << 8 >> 8
		if word != sample && word>>24 != 0 {
			return errors.New("says that it has 24 bits in 4 bytes, but uses the highest byte: " +
				"save it again as 32-bit PCM")
		}
		dst[i] = float64(sample) / (1 << 23)
	}
	return nil
}

// convert scales samples so that full scale is 1.
func convert(dst []float64, raw []byte, info wav.StreamInfo) {
	encoding := arrays.Encoding{Kind: arrays.Signed, Size: info.BytesPerSample()}
	switch {
	case info.Format == wav.SampleFormatFloat:
		encoding.Kind = arrays.Float
		encoding.Decode(dst, raw)
		return
	case info.BitDepth == 8:
		encoding.Kind = arrays.Unsigned
		encoding.Decode(dst, raw)
		floats.AddConst(-128, dst)
	default:
		encoding.Decode(dst, raw)
	}
	floats.Scale(math.Ldexp(1, 1-info.BitDepth), dst)
}
