package recording

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"math"
	"slices"

	"github.com/tphakala/go-flac/pcm"
	"gonum.org/v1/gonum/floats"

	"eea/eea/recording/internal/arrays"
)

var errBadFLAC = errors.New("is FLAC that is cut short or damaged: copy it again, or save it afresh")

// isFLAC looks for the mark, and the type of the block that must follow it.
func isFLAC(head []byte) bool {
	return bytes.HasPrefix(head, []byte("fLaC\x00")) || bytes.HasPrefix(head, []byte("fLaC\x80"))
}

func openFLAC(file *io.SectionReader, _ string) (format, error) {
	decoder, err := pcm.NewDecoder(withoutLastTag(file))
	if err != nil {
		return format{}, flacFault(err)
	}
	info := decoder.Info()
	r := &flacReader{
		decoder:  decoder,
		channels: info.Channels,
		encoding: arrays.Encoding{Kind: arrays.Signed, Size: (info.BitDepth + 7) / 8},
		unit:     math.Ldexp(1, 1-info.BitDepth),
		promised: info.TotalSamples,
	}
	return format{channels: info.Channels, rate: info.SampleRate, decode: r.decode}, nil
}

// withoutLastTag drops an ID3 tag of version 1, which the decoder would take for a damaged frame.
func withoutLastTag(file *io.SectionReader) *io.SectionReader {
	const tagSize = 128
	var mark [3]byte
	start := file.Size() - tagSize
	if _, err := file.ReadAt(mark[:], start); err != nil || string(mark[:]) != "TAG" {
		return file
	}
	return io.NewSectionReader(file, 0, start)
}

func flacFault(err error) error {
	if _, isSystem := errors.AsType[*fs.PathError](err); isSystem {
		return err
	}
	return errBadFLAC
}

type flacReader struct {
	decoder          *pcm.Decoder
	channels         int
	encoding         arrays.Encoding
	unit             float64 // the least step, if full scale is 1
	frames, promised uint64  // read so far, and in the header; 0 if that does not say
	raw              []byte
}

func (r *flacReader) decode(dst []float64) (int, error) {
	size := len(dst) * r.encoding.Size
	r.raw = slices.Grow(r.raw[:0], size)[:size]
	n, err := io.ReadFull(r.decoder, r.raw)
	frames := n / r.encoding.Size / r.channels
	r.frames += uint64(frames)
	atEnd := err == io.EOF || err == io.ErrUnexpectedEOF // the decoder wraps its own
	if err != nil && !atEnd || atEnd && r.frames < r.promised {
		return 0, flacFault(err)
	}
	dst = dst[:frames*r.channels]
	r.encoding.Decode(dst, r.raw)
	floats.Scale(r.unit, dst)
	return len(dst), nil
}
