// Package recording streams samples from and to WAV files and columns of numbers.
package recording

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"eea/eea/columns"
	"eea/eea/model"
)

// A Signal is one channel of a WAV file, scaled so that full scale is 1, or one column
// of a text file, as written. It holds no samples, and can be read any number of times.
type Signal struct {
	Path     string
	Channel  int  // from 0
	Channels int  // in the file
	Chosen   bool // the channel was named, and is not just the first
	Rate     int  // samples a second, or 0 if the file does not say

	Scale float64 // if not 0, multiplies each sample
	Delay int     // so many zeros come first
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
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return &Error{path, err}
}

// Find returns the signal that a name stands for: a file's first channel, or with
// "talk.wav:2" or "log.csv:mic" the one with that number, from 1, or that title.
func Find(name string) (Signal, error) {
	path, channel := name, ""
	if colon := strings.LastIndexByte(name, ':'); colon > 0 && !exists(name) && exists(name[:colon]) {
		path, channel = name[:colon], name[colon+1:]
	}
	f, err := open(path)
	if err != nil {
		return Signal{}, err
	}
	defer f.Close()
	s := Signal{Path: path, Channels: f.channels, Chosen: channel != "", Rate: f.rate}
	if !s.Chosen {
		return s, nil
	}
	if n, err := strconv.Atoi(channel); err == nil {
		s.Channel = n - 1
	} else {
		if s.Channel, err = columns.Titled(f.titles, channel); err != nil {
			return Signal{}, fileError(path, fmt.Errorf("%w, or give its number", err))
		}
	}
	if s.Channel < 0 || s.Channel >= s.Channels {
		choices := fmt.Sprintf("a number from 1 to %d", s.Channels)
		if f.titles != nil {
			choices += ", or one of " + quotedTitles(f.titles)
		}
		return Signal{}, fileError(path, fmt.Errorf("has no channel %s: after the colon give %s", model.Quote(channel), choices))
	}
	return s, nil
}

func quotedTitles(titles []string) string {
	const shown = 8
	var words []string
	for _, title := range titles[:min(shown, len(titles))] {
		words = append(words, model.Quote(title))
	}
	if len(titles) > shown {
		words = append(words, "...")
	}
	return "[" + strings.Join(words, " ") + "]"
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Name returns a name for which Find gives the signal.
func (s Signal) Name() string {
	if !s.Chosen {
		return s.Path
	}
	return fmt.Sprintf("%s:%d", s.Path, s.Channel+1)
}

// String names the file, and the channel if it has several.
func (s Signal) String() string {
	if s.Channels == 1 {
		return s.Path
	}
	return fmt.Sprintf("%s (channel %d of %d)", s.Path, s.Channel+1, s.Channels)
}

// CommonRate returns the sample rate of some signals, or 0 if none of them has one.
func CommonRate(signals ...Signal) (int, error) {
	var known Signal
	for _, s := range signals {
		if known.Rate == 0 {
			known = s
		} else if s.Rate != 0 && s.Rate != known.Rate {
			return 0, fileError(s.Path, fmt.Errorf("is sampled at %d Hz, and %s at %d Hz: resample one of them", s.Rate, known.Path, known.Rate))
		}
	}
	return known.Rate, nil
}
