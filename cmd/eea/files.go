package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"
)

// files are those that a job reads and writes. No output may be an input or another
// output, in whichever order they are named. Each output replaces its target only once
// all are whole, so a failure or an interrupt leaves what was there.
type files struct {
	mutex   sync.Mutex
	inputs  []fs.FileInfo
	outputs []*outputFile
}

// protect notes that the job reads a file, which is standard input for "-".
func (f *files) protect(path string) error {
	info, err := os.Stat(path)
	if path == "-" {
		info, err = os.Stdin.Stat()
	}
	if err != nil || !info.Mode().IsRegular() {
		return nil // nothing can be lost, and the reader will name any fault
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.inputs = append(f.inputs, info)
	return f.clash()
}

// create returns the writer of the output that a flag names, after checking that it can be written.
func (f *files) create(flag, path string) (io.Writer, error) {
	out, err := openOutput(path)
	if err != nil {
		return nil, usagef("--%s: %v", flag, cannotWrite(path, err))
	}
	out.flag = flag
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.outputs = append(f.outputs, out)
	if out.isStream() {
		return forgiving{out, f}, f.clash()
	}
	return out, f.clash()
}

// clash returns an error if an output would replace an input or an earlier output.
func (f *files) clash() error {
	for i, out := range f.outputs {
		for _, input := range f.inputs {
			if os.SameFile(input, out.old) {
				const format = "--%s: %s is an input, and would be lost; choose another name"
				return usagef(format, out.flag, out.path)
			}
		}
		for _, other := range f.outputs[:i] {
			if out.collides(other) {
				const format = "--%s: names the same file as --%s; choose another name"
				return usagef(format, out.flag, other.flag)
			}
		}
	}
	return nil
}

// standardOutput returns the writer of a result that has no file. If its reader leaves,
// as head does, the job goes on for as long as it has files to make.
func (f *files) standardOutput() io.Writer { return forgiving{os.Stdout, f} }

type forgiving struct {
	stream io.Writer
	files  *files
}

func (w forgiving) Write(p []byte) (int, error) {
	n, err := w.stream.Write(p)
	if isBrokenPipe(err) && w.files.anyPending() {
		return len(p), nil
	}
	return n, err
}

func (f *files) anyPending() bool {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for _, out := range f.outputs {
		if !out.isStream() {
			return true
		}
	}
	return false
}

// commit puts every output in its place.
func (f *files) commit() error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for _, step := range []func(*outputFile) error{(*outputFile).close, (*outputFile).rename} {
		for _, out := range f.outputs {
			if err := step(out); err != nil {
				return cannotWrite(out.path, err)
			}
		}
	}
	return nil
}

// discard removes what was not committed.
func (f *files) discard() {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for _, out := range f.outputs {
		out.discard()
	}
}

// cannotWrite names the user's file in place of the one in an error, which may be temporary.
func cannotWrite(path string, err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
