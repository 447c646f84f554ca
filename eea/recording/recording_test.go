package recording

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func save(t *testing.T, content []byte) string {
	path := filepath.Join(t.TempDir(), "signal")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// stereoWAV lays out a file byte by byte, with a silent first channel.
func stereoWAV(bits int, float, extensible bool, samples []float64) []byte {
	order := binary.LittleEndian
	var data []byte
	for _, x := range samples {
		for _, x := range []float64{0, x} {
			word := uint64(int64(math.Ldexp(x, bits-1)))
			switch {
			case bits == 8:
				word += 128
			case float && bits == 32:
				word = uint64(math.Float32bits(float32(x)))
			case float:
				word = math.Float64bits(x)
			}
			data = append(data, order.AppendUint64(nil, word)[:bits/8]...)
		}
	}
	tag := uint16(1)
	if float {
		tag = 3
	}
	header, _ := binary.Append(nil, order, []uint16{tag, 2, 8000, 0, uint16(2000 * bits), uint16(2000 * bits >> 16), uint16(bits / 4), uint16(bits)})
	if extensible {
		order.PutUint16(header, 0xFFFE)
		header, _ = binary.Append(header, order, []uint16{22, uint16(bits), 3, 0, tag, 0, 0, 0x10, 0x80, 0xAA00, 0x3800, 0x719B})
	}
	chunk := func(name string, body []byte) []byte {
		return append(order.AppendUint32([]byte(name), uint32(len(body))), body...)
	}
	return chunk("RIFF", slices.Concat([]byte("WAVE"), chunk("fmt ", header), chunk("data", data)))
}

var steps = slices.Repeat([]float64{0.5, -1, -0.0078125, 0, 0.75}, 1000)

func TestEveryWAVFormat(t *testing.T) {
	for _, f := range []struct {
		bits  int
		float bool
	}{{8, false}, {16, false}, {24, false}, {32, false}, {32, true}, {64, true}} {
		for _, extensible := range []bool{false, true} {
			got, s, err := Load(t.Context(), save(t, stereoWAV(f.bits, f.float, extensible, steps))+":2", len(steps))
			if err != nil || s.Rate != 8000 || !slices.Equal(got, steps) {
				t.Errorf("%+v, extensible %v: %v, %+v", f, extensible, err, s)
			}
		}
	}
}

func TestWAVFromAPipe(t *testing.T) {
	for _, size := range []uint32{0, 0x7FFF0000, 0x7FFFF000, 0x80000000, 0xFFFFFFFE, 0xFFFFFFFF} {
		content := stereoWAV(16, false, false, steps)
		binary.LittleEndian.PutUint32(content[4:], size)
		binary.LittleEndian.PutUint32(content[40:], size)
		if got, _, err := Load(t.Context(), save(t, content)+":2", len(steps)); err != nil || !slices.Equal(got, steps) {
			t.Errorf("size %x: %v", size, err)
		}
	}
}

func TestMuLawFromAPipe(t *testing.T) {
	content := stereoWAV(8, false, false, steps)
	content[20] = 7 // the tag of mu-law
	want, _, err := Load(t.Context(), save(t, content)+":2", len(steps))
	if err != nil || len(want) != len(steps) {
		t.Fatalf("got %d samples: %v", len(want), err)
	}
	binary.LittleEndian.PutUint32(content[40:], 0x7FFFF000)
	got, _, err := Load(t.Context(), save(t, content)+":2", len(steps))
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %d samples: %v", len(got), err)
	}
}

// inFourBytes returns samples in blocks of 32 bits, under a header that claims fewer.
func inFourBytes(bits byte, scale float64) []byte {
	scaled := slices.Clone(steps)
	for i := range scaled {
		scaled[i] *= scale
	}
	content := stereoWAV(32, false, false, scaled)
	content[34] = bits
	return content
}

func TestWAVOf24BitsIn4Bytes(t *testing.T) {
	signed := inFourBytes(24, 1.0/256)
	padded := slices.Clone(signed)
	for top := 44 + 3; top < len(padded); top += 4 {
		padded[top] = 0
	}
	for _, content := range [][]byte{signed, padded} {
		got, _, err := Load(t.Context(), save(t, content)+":2", len(steps))
		if err != nil || !slices.Equal(got, steps) {
			t.Errorf("got %d samples: %v", len(got), err)
		}
	}
}

func TestFaults(t *testing.T) {
	whole := stereoWAV(16, false, false, steps)
	for want, name := range map[string]string{
		"promises 5000 samples, and it holds 4999":  save(t, whole[:len(whole)-1]),
		"cannot be read as WAV":                     save(t, whole[:30]),
		"uses the highest byte":                     save(t, inFourBytes(24, 1)),
		"blocks of 8 bytes for samples that fill 4": save(t, inFourBytes(16, 1)),
		"promises 5000 samples, and it holds 100":   save(t, inFourBytes(24, 1.0/256)[:844]),
		"more than one column titled":               save(t, []byte("x,x\n.5,.5\n")) + ":x",
		"holds no samples":                          save(t, stereoWAV(16, false, false, nil)),
		"sample 2 is not a number":                  save(t, stereoWAV(32, true, false, []float64{0, math.NaN()})),
		"a number from 1 to 2":                      save(t, whole) + ":3",
		`one of ["x" "d"]`:                          save(t, []byte("x,d\n.5,.5\n")) + ":mic",
		"line 3":                                    save(t, []byte(".1\n.2\nx\n")),
		"transpose":                                 save(t, bytes.Repeat([]byte(strings.Repeat(".5 ", 300)+"\n"), 2)),
		"more than 5000":                            save(t, bytes.Repeat([]byte("1\n"), 5001)),
		"is not WAV, FLAC":                          save(t, []byte("\x7FELF\x00")),
		"folder":                                    t.TempDir(),
	} {
		_, _, err := Load(t.Context(), name, 5000)
		if _, ok := errors.AsType[*Error](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestTimeColumnIsNoChannel(t *testing.T) {
	for header, rate := range map[string]int{"": 0, "Time (s),mic\n": 8000, "time_ms,mic\n": 0} {
		text := []byte(header)
		for k, x := range steps {
			text = fmt.Appendf(text, "%.6f,%v\n", float64(k)/8000, x)
		}
		if got, s, err := Load(t.Context(), save(t, text), len(steps)); err != nil || s.Rate != rate || !slices.Equal(got, steps) {
			t.Errorf("%q: %v, %+v", header, err, s)
		}
	}
}

func TestStreamStopsAtTheShortest(t *testing.T) {
	long, _ := Find(save(t, stereoWAV(16, false, false, slices.Repeat(steps, 3))) + ":2")
	short, _ := Find(save(t, fmt.Appendln(nil, steps)))
	seen := 0
	lengths, err := Stream(t.Context(), []Signal{long, short, long}, func(blocks [][]float64) error {
		if seen += len(blocks[0]); !slices.Equal(blocks[0], blocks[1]) || !slices.Equal(blocks[0], blocks[2]) {
			t.Error("the signals are out of step")
		}
		return nil
	})
	if err != nil || seen != 5000 || !slices.Equal(lengths, []int64{15000, 5000, 15000}) {
		t.Errorf("saw %d of %v: %v", seen, lengths, err)
	}
	if _, err := CommonRate(long, short, Signal{Rate: 16000}); err == nil {
		t.Error("different rates are no error")
	}
}

func TestWritersKeepEverySample(t *testing.T) {
	loud := []float64{0.25, -10, 0x1p-30}
	for _, overload := range []float64{0, 20} {
		var file bytes.Buffer
		w, err := NewColumnWriter(&file, "error")
		if overload > 0 {
			file.Reset()
			w, err = NewWAVWriter(&file, 8000, 1, 3)
		}
		if err != nil {
			t.Fatal(err)
		}
		if w.Write([]float64{math.NaN()}) == nil {
			t.Error("NaN was written")
		}
		if err := errors.Join(w.Write(loud), w.Close()); err != nil {
			t.Fatal(err)
		}
		if got, _, err := Load(t.Context(), save(t, file.Bytes()), 3); err != nil || !slices.Equal(got, loud) || math.Abs(w.Overload()-overload) > 1e-12 {
			t.Errorf("got %v, %v dB over: %v", got, w.Overload(), err)
		}
	}
}
