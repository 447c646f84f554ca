package main

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"eea/eea/recording"
	"eea/eea/report"
)

const recordingHelp = "A recording is a WAV file, or columns of numbers. talk.wav:2 names a channel, and log.csv:mic a\ncolumn; the default is the first."

func rateFlag() cli.Flag {
	return option(ownFlags, "rate", "the sample rate in `hertz`, for files that do not state it")
}

// recordings are the signals that a command's arguments name.
type recordings struct {
	signals []recording.Signal
	rate    int // 0 if unknown
}

func (j *job) recordings() (r recordings) {
	if j.cli.NArg() == 0 {
		j.fail(usagef("%s needs a recording, as in\n  %s input.wav desired.wav", j.cli.Command.Name, j.commandLine()))
	}
	for _, name := range j.cli.Args().Slice() {
		s, err := recording.Find(name)
		j.fail(blameFile(err))
		j.fail(j.files.protect(s.Path))
		r.signals = append(r.signals, s)
	}
	stated, err := recording.CommonRate(r.signals...)
	j.fail(blameFile(err))
	if r.rate = j.count("rate", stated, 1, 1e9); stated != 0 && r.rate != stated {
		j.invalid("rate", "is %d, but the recording says %d Hz, and eea does not resample", r.rate, stated)
	}
	return r
}

// blameFile makes a fault in a recording a usage error.
func blameFile(err error) error {
	if _, ok := errors.AsType[*recording.Error](err); ok {
		return usageError{err}
	}
	return err
}

// describe adds the recordings to a report's heading, and a note if they differ in length.
func (r recordings) describe(to *report.Report, lengths []int64) {
	for i, s := range r.signals {
		text := fmt.Sprintf("%v, %d samples", s, lengths[i])
		if r.rate > 0 {
			text += fmt.Sprintf(", %.4g s at %d Hz", float64(lengths[i])/float64(r.rate), r.rate)
		}
		to.Setting = append(to.Setting, report.Fact{Label: []string{"input", "desired"}[i], Value: report.Text(text)})
	}
	shortest := slices.Min(lengths)
	if to.Add("samples", "", report.Int(int(shortest)), ""); shortest != slices.Max(lengths) {
		to.Note(fmt.Sprintf("The recordings differ in length, so only the first %d samples of each were used.", shortest))
	}
}

// moment says when a sample was taken.
func (r recordings) moment(sample int64) string {
	if r.rate == 0 {
		return fmt.Sprint("sample ", sample)
	}
	return fmt.Sprintf("%.3f s (sample %d)", float64(sample)/float64(r.rate), sample)
}

// writeWithNotes is write, and also shows the notes that would otherwise lie unseen in a file.
func (j *job) writeWithNotes(o *output, r *report.Report) error {
	err := j.write(o, r)
	if err == nil && o.path != "" && o.format != "csv" {
		r.WriteSummary(os.Stderr, false)
	}
	return err
}
