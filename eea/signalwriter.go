package eea

import (
	"path/filepath"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"eea/eea/model"
	"eea/eea/recording"
	"eea/eea/report"
)

// A signalWriter sends a signal to a file. One without a file does nothing.
type signalWriter struct {
	field  string
	file   *SignalFile
	rate   int
	writer *recording.Writer // from the first write on
	// fullScale, if not 0, is the value that a WAV file holds as 1.
	fullScale float64
}

func (w *signalWriter) extension() string { return strings.ToLower(filepath.Ext(w.file.Name)) }

func (w *signalWriter) check() error {
	switch {
	case w.file == nil || w.extension() == ".csv" || w.extension() == ".txt":
		return nil
	case w.extension() != ".wav":
		return model.Invalid(w.field, "the file's name must end in .wav, .csv or .txt")
	case w.rate == 0:
		return model.Invalid(w.field,
			"a WAV file needs a sample rate, and the recordings state none; add `Rate`, or write a .csv")
	}
	return nil
}

// write appends some samples of a signal that has the given length and channels. It may change them.
func (w *signalWriter) write(samples []float64, length int64, channels int) (err error) {
	switch {
	case w.file == nil:
		return nil
	case w.writer != nil:
	case w.extension() == ".wav":
		w.writer, err = recording.NewWAVWriter(w.file.Writer, w.rate, channels, length)
	default:
		w.writer, err = recording.NewColumnWriter(w.file.Writer, w.titles(channels)...)
	}
	if err != nil {
		return err
	}
	if w.fullScale != 0 && w.extension() == ".wav" {
		floats.Scale(1/w.fullScale, samples)
	}
	return w.writer.Write(samples)
}

// titles numbers several columns from 1.
func (w *signalWriter) titles(columns int) (titles []string) {
	for i := range columns {
		titles = append(titles, strings.ToLower(w.field)+when(columns > 1, strconv.Itoa(i+1)))
	}
	return titles
}

// close finishes the file, and tells the answer of it.
func (w *signalWriter) close(answer *report.Answer) error {
	if w.file == nil {
		return nil
	}
	answer.Add("", strings.ToLower(w.field)+" file", report.Text(w.file.Name), "")
	if over := w.writer.Overload(); over > 0 {
		answer.Note("overload", "%s peaks %.2g dB above full scale. Its samples are floats and none is clipped, "+
			"but a player will clip them: lower its gain first.", w.file.Name, over)
	}
	return w.writer.Close()
}
