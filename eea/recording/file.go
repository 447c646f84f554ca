package recording

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"os"

	wav "github.com/tphakala/go-wav"
)

const (
	mostChannels  = 256
	largestSample = 1e20 // so that sums of fourth powers stay finite
)

// A format is a file's samples and what its header says of them.
type format struct {
	channels, rate int
	titles         []string
	// decode fills dst with whole frames, one sample of each channel in turn, and
	// returns how many samples that is. It falls short only at the end.
	decode func(dst []float64) (int, error)
}

// A file is an open recording.
type file struct {
	format
	io.Closer
	path    string
	samples int64 // read so far
}

func open(path string) (*file, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, fileError(path, err)
	case info.IsDir():
		return nil, fileError(path, errors.New("is a folder: name a WAV file or a file of numbers"))
	case !info.Mode().IsRegular():
		return nil, fileError(path, errors.New("is a pipe or a device, and a recording is read more than once: save it to a file"))
	}
	source, err := os.Open(path)
	if err != nil {
		return nil, fileError(path, err)
	}
	f := &file{Closer: source, path: path}
	buffered := bufio.NewReaderSize(source, 64<<10)
	if magic, _ := buffered.Peek(12); wav.Sniff(magic) {
		f.format, err = openWAV(source, info.Size())
	} else {
		f.format, err = openText(buffered)
	}
	if err == nil && f.channels > mostChannels {
		err = fmt.Errorf("has %d channels, and the limit is %d: if each row is a signal, save the transpose", f.channels, mostChannels)
	}
	if err != nil {
		source.Close()
		return nil, fileError(path, err)
	}
	return f, nil
}

// read is decode, with every sample checked.
func (f *file) read(dst []float64) (int, error) {
	n, err := f.decode(dst)
	if err != nil {
		return 0, fileError(f.path, err)
	}
	for i, x := range dst[:n] {
		if !(math.Abs(x) <= largestSample) {
			at := (f.samples+int64(i))/int64(f.channels) + 1
			return 0, fileError(f.path, fmt.Errorf("sample %d is not a number of size at most %g: repair or rescale the recording", at, largestSample))
		}
	}
	if f.samples += int64(n); f.samples == 0 {
		return 0, fileError(f.path, errors.New("holds no samples"))
	}
	return n, nil
}
