package eea

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"eea/eea/report"
)

// All long work reports its progress, and that is all it need do to be held to MaxTime.

const defaultMaxTime = 24 * time.Hour

// ErrTooLong is matched by an Overrun.
var ErrTooLong = errors.New("longer than `MaxTime` allows")

// An Overrun says that some work would take longer than MaxTime.
type Overrun struct {
	Estimate Seconds // of the whole, or 0 if the time ran out with no estimate
	Limit    Seconds
}

func (o *Overrun) Error() string {
	if o.Estimate == 0 {
		return fmt.Sprintf("the work takes %v (%v)", ErrTooLong, o.Limit)
	}
	return fmt.Sprintf("the work would take about %v, which is %v (%v)", o.Estimate, ErrTooLong, o.Limit)
}

func (o *Overrun) Unwrap() error { return ErrTooLong }

// A timekeeper passes on reports of progress, and stops the work that they show to be too long.
type timekeeper struct {
	limit   time.Duration
	forward func(task string, done float64) // may be nil

	mutex sync.Mutex
	// watches are the calls that are at work. Reports do not say whose they are, so they
	// are judged only while there is one.
	watches map[*watch]bool
	last    *watch
}

// A watch times one call.
type watch struct {
	track
	began   time.Time
	used    time.Duration // when it was last stopped
	cancel  context.CancelCauseFunc
	overrun *Overrun
}

func newTimekeeper(o Options) *timekeeper {
	return &timekeeper{limit: cmp.Or(max(0, o.MaxTime), defaultMaxTime), forward: o.Progress, watches: map[*watch]bool{}}
}

// start returns the context of a call, which stays alive for a streamed table. stop ends the timing, and
// replaces the error of work that was stopped.
func (k *timekeeper) start(ctx context.Context) (_ context.Context, stop func(error) error) {
	w := &watch{}
	ctx, w.cancel = context.WithCancelCause(ctx)
	k.resume(w)
	deadline := time.AfterFunc(k.limit, func() {
		k.mutex.Lock()
		defer k.mutex.Unlock()
		k.refuse(w, w.sureEstimate())
	})
	return ctx, func(err error) error {
		deadline.Stop()
		return k.pause(w, err)
	}
}

func (k *timekeeper) resume(w *watch) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	w.track, w.began = track{}, time.Now().Add(-w.used)
	k.watches[w], k.last = true, w
}

func (k *timekeeper) pause(w *watch, err error) error {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	delete(k.watches, w)
	w.used = time.Since(w.began)
	if w.overrun != nil {
		return w.overrun
	}
	return err
}

// estimate returns the time of the whole call at some speed, or 0 if that is unknown.
func (w *watch) estimate(speed float64) Seconds {
	if !(speed > 0) {
		return 0
	}
	return Seconds(w.last.at.Sub(w.began).Seconds()) + w.leftAt(speed)
}

// sureEstimate takes the fastest of several laps, which neither a slow start nor a busy moment can spoil.
func (w *watch) sureEstimate() Seconds {
	const leastLaps, leastAdvances = 3, 16
	if w.laps < leastLaps || w.advances < leastAdvances {
		return 0
	}
	return w.estimate(w.fastest)
}

// refuse stops a call, if it is still at work. The caller holds the mutex.
func (k *timekeeper) refuse(w *watch, estimate Seconds) {
	if w.overrun != nil || !k.watches[w] {
		return
	}
	w.overrun = &Overrun{Limit: Seconds(k.limit.Seconds())}
	if estimate > w.overrun.Limit {
		w.overrun.Estimate = estimate
	}
	w.cancel(w.overrun)
}

func (k *timekeeper) report(task string, done float64) {
	if k.forward != nil {
		k.forward(task, done)
	}
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if w := k.last; len(k.watches) == 1 && k.watches[w] {
		w.note(task, done, time.Now())
		if w.isTooLong(k.limit) {
			k.refuse(w, w.sureEstimate())
		}
	}
}

// isTooLong gives the work the benefit of a margin, which is wide until the task has been watched for long.
func (w *watch) isTooLong(limit time.Duration) bool {
	const even = 5 * time.Second // after which the margin is a factor of 2
	if w.last.at.Sub(w.began) > limit {
		return true
	}
	doubt := even.Seconds() / w.watched().Seconds()
	return float64(w.sureEstimate()) > (1+doubt*doubt)*limit.Seconds()
}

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
