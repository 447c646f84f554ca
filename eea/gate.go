package eea

import (
	"bytes"
	"errors"
	"io"

	"eea/eea/report"
)

// watchOutput goes on timing the last call while its answer is made and written, which for a streamed
// table or a system is most of the work. explain adds a suggestion to a refusal.
func (k *timekeeper) watchOutput(answer *report.Answer, explain func(error) error) {
	w := k.last
	isWriting := false
	timed := func(work func() error) error {
		k.resume(w)
		err := k.pause(w, work())
		w.cancel(nil)
		if errors.Is(err, ErrTooLong) {
			return explain(err)
		}
		return err
	}
	t := answer.Table
	if t != nil && t.IsStreamed() {
		rows := t.Rows
		t.Rows = func(emit func(...report.Value) error) error {
			if isWriting {
				return rows(emit)
			}
			return timed(func() error { return rows(emit) })
		}
	} else if answer.System == nil {
		w.cancel(nil)
		return
	}
	answer.Gate = func(out io.Writer, write func(io.Writer) error) error {
		isWriting = true
		defer func() { isWriting = false }()
		g := &gate{keeper: k, watch: w, out: out}
		if err := timed(func() error { return write(g) }); err != nil {
			return err
		}
		return g.flush()
	}
}

// A gate holds output back until the work looks short enough. From then on it is never refused, since
// half a table is of no use, and a slow reader is not the work's fault.
type gate struct {
	keeper *timekeeper
	watch  *watch
	out    io.Writer
	held   bytes.Buffer
	isOpen bool
}

func (g *gate) Write(p []byte) (int, error) {
	if g.isOpen {
		return g.out.Write(p)
	}
	g.held.Write(p)
	if err := g.judge(); err != nil {
		return 0, err
	}
	if g.isOpen {
		return len(p), g.flush()
	}
	return len(p), nil
}

func (g *gate) judge() error {
	const (
		mostHeld = 64 << 20 // bytes, after which the verdict cannot wait
		margin   = 2
	)
	k, w := g.keeper, g.watch
	k.mutex.Lock()
	defer k.mutex.Unlock()
	limit := Seconds(k.limit.Seconds())
	estimate := w.estimate(max(w.fastest, w.last.speedSince(w.first)))
	isFull := g.held.Len() > mostHeld
	if isFull && estimate > margin*limit {
		k.refuse(w, estimate)
	}
	if w.overrun != nil {
		return w.overrun
	}
	// A first glance may be too hopeful, so it must leave a margin.
	isShort := estimate > 0 && (margin*estimate <= limit || w.laps > 0 && estimate <= limit)
	isAtWork := !w.last.at.IsZero()
	g.isOpen = isFull || isShort || !isAtWork
	if g.isOpen {
		delete(k.watches, w)
	}
	return nil
}

func (g *gate) flush() error {
	_, err := g.held.WriteTo(g.out)
	return err
}
