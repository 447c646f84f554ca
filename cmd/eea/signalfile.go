package main

import (
	"fmt"
	"io"

	"eea/eea/recording"
	"eea/eea/report"
)

// A signalFile is where a flag sends a signal. A nil one, for a flag not given, does nothing.
type signalFile struct {
	flag, path string
	rate       int
	sink       io.Writer
	writer     *recording.Writer // from the first write on
}

func (j *job) signalFile(flag string, rate int) *signalFile {
	if !j.has(flag) {
		return nil
	}
	path := j.text(flag)
	switch extension(path) {
	case "csv", "txt":
	case "wav":
		if rate == 0 {
			j.invalid(flag, "a WAV file needs a sample rate, and the recordings state none; add --rate, or write a .csv")
		}
	default:
		j.invalid(flag, "the file's name must end in .wav, .csv or .txt")
	}
	return &signalFile{flag: flag, path: path, rate: rate, sink: j.create(flag, path)}
}

// write appends some samples of a signal that has the given length.
func (f *signalFile) write(samples []float64, length int64) (err error) {
	switch {
	case f == nil:
		return nil
	case f.writer != nil:
	case extension(f.path) == "wav":
		f.writer, err = recording.NewWAVWriter(f.sink, f.rate, length)
	default:
		f.writer, err = recording.NewColumnWriter(f.sink, f.flag)
	}
	if err != nil {
		return err
	}
	return f.writer.Write(samples)
}

// close finishes the file, and tells the report of it.
func (f *signalFile) close(r *report.Report) error {
	if f == nil {
		return nil
	}
	r.Add("", f.flag+" file", report.Text(f.path), "")
	if over := f.writer.Overload(); over > 0 {
		r.Note(fmt.Sprintf("%s peaks %.2g dB above full scale. Its samples are floats and none is clipped, but a player will clip them: lower its gain first.", f.path, over))
	}
	return f.writer.Close()
}
