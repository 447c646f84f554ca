package eea

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"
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
	limit := cmp.Or(max(0, o.MaxTime), defaultMaxTime) // a negative one is refused later
	return &timekeeper{limit: limit, forward: o.Progress, watches: map[*watch]bool{}}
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
