package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"eea/eea"
	"eea/eea/model"
	"eea/eea/recording"
)

// A job is one run of the program.
type job struct {
	typed    []word // the command line after the command
	request  eea.Request
	output   output
	files    files
	progress progress
	call     *call // nil unless another language asks
}

func (j *job) has(name string) bool {
	return slices.ContainsFunc(j.typed, func(w word) bool { return w.flag == name })
}

// ask turns a command line into a request, and writes its answer.
func (j *job) ask(ctx context.Context, parsed *cli.Context) error {
	if err := j.readRequest(parsed); err != nil {
		return err
	}
	limitHeap(j.request.MaxMemory)
	answer, err := eea.Ask(ctx, j.request)
	if err != nil {
		return err
	}
	if j.call != nil {
		return j.write(ctx, answer)
	}
	if fits, _ := answer.Fact("input_fits"); fits.String() == "true" && !j.has("output") && !j.has("format") {
		j.adviseSaving(answer)
	}
	return j.write(ctx, answer)
}

func (j *job) readRequest(parsed *cli.Context) error {
	r := &j.request
	*r = eea.Request{
		Question: eea.Question(parsed.Command.Name), Model: model.New(0), Stated: []string{}, Stream: true,
	}
	r.Progress = j.progress.report
	for _, name := range parsed.Args().Slice() {
		signal, err := j.recording(name)
		if err != nil {
			return err
		}
		r.Recordings = append(r.Recordings, signal)
	}
	for _, f := range flagsOf(parsed.Command.Name) {
		if !j.has(f.name) {
			continue
		}
		err := j.set(f, parsed.String(f.name))
		if _, isNamed := errors.AsType[usageError](err); isNamed {
			return err
		} else if err != nil {
			return usagef("--%s: %v", f.name, err)
		}
		r.Stated = append(r.Stated, f.fieldName())
	}
	return j.completeOutput()
}

// recording returns the signal that a name stands for, and protects its file.
func (j *job) recording(name string) (recording.Signal, error) {
	signal, err := recording.Find(name)
	if err != nil {
		return signal, usageError{err}
	}
	return signal, j.files.protect(signal.Path)
}

// read passes a file, or standard input for "-", to a parser.
func (j *job) read(path string, parse func(io.Reader) error) error {
	if err := j.files.protect(path); err != nil {
		return err
	}
	file := os.Stdin
	if path != "-" {
		var err error
		if file, err = os.Open(path); err != nil {
			return err
		}
		defer file.Close()
	}
	if err := parse(file); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
