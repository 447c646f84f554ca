package eea

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"eea/eea/model"
	"eea/eea/recording"
	"eea/eea/report"
)

// recordings are an input and perhaps a desired signal.
type recordings struct {
	signals []recording.Signal
	rate    int // 0 if unknown
}

func (r *Request) recordings() (recordings, error) {
	if len(r.Recordings) == 0 || len(r.Recordings) > 2 {
		const format = "%s needs a recording of the input, which one of the desired signal may follow"
		return recordings{}, model.Invalid("", format, r.Question)
	}
	stated, err := recording.CommonRate(r.Recordings...)
	if err == nil && stated != 0 && r.Rate != 0 && r.Rate != stated {
		err = model.Invalid("Rate", "is %d, but the recording says %d Hz, and eea does not resample", r.Rate, stated)
	}
	return recordings{slices.Clone(r.Recordings), max(stated, r.Rate)}, err
}

// hasUnusedChannel reports whether a lone file has a second channel that nobody has ruled out.
func (r recordings) hasUnusedChannel() bool {
	return len(r.signals) == 1 && r.signals[0].Channels > 1 && !r.signals[0].Chosen
}

// describe adds the recordings to an answer's heading, and a note if they differ in length.
func (r recordings) describe(answer *report.Answer, lengths []int64) {
	for i, s := range r.signals {
		duration := when(r.rate > 0, fmt.Sprintf("%.4g s at %d Hz", float64(lengths[i])/float64(r.rate), r.rate))
		label := []string{"input", "desired"}[i]
		answer.Setting = append(answer.Setting, line(label, s.String(), fmt.Sprint(lengths[i], " samples"), duration))
	}
	shortest := slices.Min(lengths)
	answer.Add("samples", "", report.Int(int(shortest)), "")
	if shortest != slices.Max(lengths) {
		answer.Note("unequal_lengths",
			"The recordings differ in length, so only the first %d samples of each were used.", shortest)
	}
}

// moment says when a sample was taken.
func (r recordings) moment(sample int64) string {
	if r.rate == 0 {
		return fmt.Sprint("sample ", sample)
	}
	return fmt.Sprintf("%.3f s (sample %d)", float64(sample)/float64(r.rate), sample)
}

// A signalWriter sends a signal to a file. One without a file does nothing.
type signalWriter struct {
	field  string
	file   *SignalFile
	rate   int
	writer *recording.Writer // from the first write on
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

// write appends some samples of a signal that has the given length.
func (w *signalWriter) write(samples []float64, length int64) (err error) {
	switch {
	case w.file == nil:
		return nil
	case w.writer != nil:
	case w.extension() == ".wav":
		w.writer, err = recording.NewWAVWriter(w.file.Writer, w.rate, length)
	default:
		w.writer, err = recording.NewColumnWriter(w.file.Writer, strings.ToLower(w.field))
	}
	if err != nil {
		return err
	}
	return w.writer.Write(samples)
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
