// Command eea predicts exactly how an LMS adaptive filter behaves. Run it without
// arguments for its commands, and see README.md for the manual.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"eea/eea"
	"eea/eea/model"
	"eea/eea/recording"
)

// The exit codes.
const (
	exitNoAnswer    = 1
	exitUsage       = 2
	exitInterrupted = 130
	exitBrokenPipe  = 141 // as a shell reports SIGPIPE
)

//go:generate go run . signatures python/eea/_commands.py
//go:generate go run . reference ../../docs/reference.md

func main() { os.Exit(run(os.Args)) }

func run(arguments []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), interrupts()...)
	defer stop()
	signal.Ignore(syscall.SIGPIPE) // a write then fails, and the job can finish or remove its files
	defer runtime.KeepAlive(paceCollector())
	j := new(job)
	defer j.files.discard()
	ended := make(chan error, 1)
	go func() { ended <- j.dispatch(ctx, arguments[1:]) }()
	var err error
	select {
	case err = <-ended:
	case <-ctx.Done():
		select { // some steps, such as a dense factorisation, cannot be stopped
		case err = <-ended:
		case <-time.After(300 * time.Millisecond):
			err = ctx.Err()
		}
	}
	j.progress.stop()
	if err == nil {
		return 0
	}
	if isBrokenPipe(err) {
		return exitBrokenPipe
	}
	code, message := j.explain(err)
	fmt.Fprintln(os.Stderr, "eea:", message)
	return code
}

// interrupts returns the signals that end a job. Under nohup, a hang-up is not one.
func interrupts() []os.Signal {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT}
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	return signals
}

// A usageError is a fault in the command line or in a file that it names.
type usageError struct{ error }

func usagef(format string, arguments ...any) error {
	return usageError{fmt.Errorf(format, arguments...)}
}

func (j *job) explain(err error) (code int, message string) {
	message = j.style().Spell(err.Error())
	if refusal, ok := errors.AsType[*eea.Refusal](err); ok {
		message = refusal.Explain(j.style())
	}
	_, isInvalid := errors.AsType[*model.InvalidError](err)
	_, isBadRecording := errors.AsType[*recording.Error](err)
	_, isBadUsage := errors.AsType[usageError](err)
	switch {
	case isInvalid || isBadRecording || isBadUsage:
		return exitUsage, message
	case errors.Is(err, context.Canceled):
		return exitInterrupted, "interrupted"
	}
	return exitNoAnswer, message
}
