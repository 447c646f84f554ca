package recording

import (
	"encoding/binary"
	"errors"
	"io"
	"math"
	"strconv"
	"strings"

	wav "github.com/tphakala/go-wav"
	"github.com/tphakala/go-wav/pcm"
)

// A Writer writes one signal or several, and refuses a sample that the file cannot hold.
type Writer struct {
	sink    io.Writer
	encoder *pcm.Encoder // nil for text
	buffer  []byte
	peak    float64
	columns int
}

// NewWAVWriter starts a WAV file of a known length. Its samples are 32-bit floats, so
// that none is clipped.
func NewWAVWriter(sink io.Writer, rate, channels int, samples int64) (*Writer, error) {
	encoder, err := pcm.NewEncoder(sink, pcm.Config{
		SampleRate: rate, Channels: channels, BitDepth: 32, Format: wav.SampleFormatFloat,
		TotalFrames: uint64(samples),
	})
	if err != nil {
		return nil, err
	}
	return &Writer{sink: encoder, encoder: encoder}, nil
}

// NewColumnWriter starts columns of numbers, with all their digits, each under a one-word title.
func NewColumnWriter(sink io.Writer, titles ...string) (*Writer, error) {
	if _, err := io.WriteString(sink, strings.Join(titles, ",")+"\n"); err != nil {
		return nil, err
	}
	return &Writer{sink: sink, columns: len(titles)}, nil
}

// Write appends some samples, which hold one for each channel or column in turn.
func (w *Writer) Write(samples []float64) error {
	w.buffer = w.buffer[:0]
	for i, x := range samples {
		if !(math.Abs(x) <= math.MaxFloat32) {
			return errors.New("a sample is too large to write, or is not a number")
		}
		if w.peak = max(w.peak, math.Abs(x)); w.encoder != nil {
			w.buffer = binary.LittleEndian.AppendUint32(w.buffer, math.Float32bits(float32(x)))
		} else if (i+1)%w.columns != 0 {
			w.buffer = append(strconv.AppendFloat(w.buffer, x, 'g', -1, 64), ',')
		} else {
			w.buffer = append(strconv.AppendFloat(w.buffer, x, 'g', -1, 64), '\n')
		}
	}
	_, err := w.sink.Write(w.buffer)
	return err
}

// Overload returns how many dB a WAV file's peak lies above full scale, where a player
// would clip it, or 0.
func (w *Writer) Overload() float64 {
	if w.encoder == nil || w.peak <= 1 {
		return 0
	}
	return 20 * math.Log10(w.peak)
}

// Close finishes the file, and leaves the sink open.
func (w *Writer) Close() error {
	if w.encoder == nil {
		return nil
	}
	return w.encoder.Close()
}
