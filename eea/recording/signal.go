// Package recording reads signals and lists from WAV, FLAC, MATLAB, NumPy and text files, and
// writes signals as WAV or text. A signal is streamed, so its length costs no memory.
package recording

import (
	"errors"
	"fmt"
	"io/fs"

	"eea/eea/columns"
)

// A Signal is one channel of a WAV or FLAC file, scaled so that full scale is 1, or one column
// of an array or a text, as written. It holds no samples, and can be read any number of times.
type Signal struct {
	Path     string
	Variable string // in a .mat or .npz file
	Channel  int    // from 0
	Channels int    // in the file
	Chosen   bool   // the channel was named, and is not just the first
	Rate     int    // samples a second, or 0 if the file does not say

	Scale float64 // if not 0, multiplies each sample
	Delay int     // so many zeros come first, and as many samples are dropped from the end
}

// MostDelay is the limit on a signal's Delay.
const MostDelay = 1 << 24

// An Error says why a file cannot be used as a recording.
type Error struct {
	Path string
	Err  error
}

func (e *Error) Error() string { return e.Path + ": " + e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

func fileError(path string, err error) error {
	if _, isNamed := errors.AsType[*Error](err); isNamed {
		return err
	}
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return &Error{path, err}
}

// Find returns the signal that a name stands for: a file's first channel, or with
// "talk.wav:2" or "log.csv:mic" the one with that number, from 1, or that title.
// "run.mat:x" names a variable, and "run.mat:x:2" a channel of it.
func Find(name string) (Signal, error) {
	path, choice := splitName(name)
	f, err := open(path, variableIn(choice))
	if err != nil {
		return Signal{}, err
	}
	defer f.Close()
	return f.signal(path, choice)
}

// signal returns the channel that a choice names.
func (f format) signal(path, choice string) (Signal, error) {
	channel := f.channelIn(choice)
	s := Signal{Path: path, Variable: f.variable, Channels: f.channels, Chosen: channel != "", Rate: f.rate}
	if !s.Chosen {
		return s, nil
	}
	var err error
	s.Channel, err = columns.Choose("channel", channel, f.channels, f.titles)
	if err != nil {
		return Signal{}, fileError(path, err)
	}
	return s, nil
}

// source names the file, and the variable if there is one.
func (s Signal) source() string {
	if s.Variable == "" {
		return s.Path
	}
	return s.Path + ":" + s.Variable
}

// Name returns a name for which Find gives the signal.
func (s Signal) Name() string {
	if !s.Chosen {
		return s.source()
	}
	return fmt.Sprintf("%s:%d", s.source(), s.Channel+1)
}

// String names the file and the variable, and the channel if there are several.
func (s Signal) String() string {
	if s.Channels == 1 {
		return s.source()
	}
	return fmt.Sprintf("%s (channel %d of %d)", s.source(), s.Channel+1, s.Channels)
}

// CommonRate returns the sample rate of some signals, or 0 if none of them has one.
func CommonRate(signals ...Signal) (int, error) {
	var known Signal
	for _, s := range signals {
		if known.Rate == 0 {
			known = s
		} else if s.Rate != 0 && s.Rate != known.Rate {
			const message = "is sampled at %d Hz, and %s at %d Hz: resample one of them"
			return 0, fileError(s.Path, fmt.Errorf(message, s.Rate, known.Path, known.Rate))
		}
	}
	return known.Rate, nil
}
