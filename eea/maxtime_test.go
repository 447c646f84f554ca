package eea

import (
	"bytes"
	"errors"
	"math"
	"testing"
	"time"

	"eea/eea/export"
	"eea/eea/model"
	"eea/eea/report"
)

// refusedAt plays a task whose speed, in shares a second, changes with the time. It returns the
// seconds after which that is refused, or +Inf if it ends first.
func refusedAt(limit time.Duration, speed func(seconds float64) float64) float64 {
	const tick = 50 * time.Millisecond
	w := watch{began: time.Unix(1, 0)}
	for elapsed, done := time.Duration(0), 0.0; done < 1; elapsed += tick {
		w.note("task", done, w.began.Add(elapsed))
		if w.isTooLong(limit) {
			return elapsed.Seconds()
		}
		done += speed(elapsed.Seconds()) * tick.Seconds()
	}
	return math.Inf(1)
}

func TestOnlyWorkThatIsTooLongIsRefused(t *testing.T) {
	steady := func(total float64) func(float64) float64 { return func(float64) float64 { return 1 / total } }
	slowed := func(total, factor float64, isSlow func(float64) bool) func(float64) float64 {
		return func(seconds float64) float64 {
			if isSlow(seconds) {
				return 1 / total / factor
			}
			return 1 / total
		}
	}
	never := math.Inf(1)
	for name, c := range map[string]struct {
		limit  time.Duration
		speed  func(float64) float64
		latest float64
	}{
		"years":           {defaultMaxTime, steady(1e9), 2},
		"two days":        {defaultMaxTime, steady(2 * 86400), 6},
		"over a minute":   {time.Minute, steady(90), 8},
		"nearly enough":   {time.Minute, steady(59), never},
		"a stalled hour":  {time.Minute, slowed(30, 1e9, func(s float64) bool { return s > 1 }), 61},
		"a frozen start":  {time.Minute, slowed(50, 1e6, func(s float64) bool { return s < 1.2 }), never},
		"gathering speed": {defaultMaxTime, func(s float64) float64 { return 1e-12 * math.Exp(2*s) }, never},
		"a slow start":    {time.Minute, slowed(50, 3, func(s float64) bool { return s < 3 }), never},
		"a busy spell":    {time.Minute, slowed(30, 100, func(s float64) bool { return 1 < s && s < 25 }), never},
	} {
		if at := refusedAt(c.limit, c.speed); at > c.latest || c.latest == never && at != never {
			t.Errorf("%s is refused after %g s, and should be after at most %g", name, at, c.latest)
		}
	}
}

func TestTheTimeLeftFollowsTheTask(t *testing.T) {
	var p Pace
	for k := range 40 {
		p.track.note("first", float64(k)/400, time.Unix(int64(1+k), 0))
	}
	if left, known := p.Left(); !known || left.String() != "6 min" {
		t.Errorf("361 s are left, and not %v", left)
	}
	p.Report("second", 0.5)
	if left, known := p.Left(); known {
		t.Errorf("a new task has %v left", left)
	}
}

func TestAStreamedTableIsRefusedBeforeAnyOutput(t *testing.T) {
	t.Parallel()
	r := Request{Question: AskCurve, Model: model.New(4), Beta: model.Numbers(0.01), Iterations: 1e8, Stream: true}
	r.MaxTime = 10 * time.Second
	answer, err := Ask(t.Context(), r)
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	err = answer.Write(t.Context(), &out, export.CSV, report.Style{})
	refusal, isRefused := errors.AsType[*Refusal](err)
	if !isRefused || !errors.Is(err, ErrTooLong) || out.Len() > 0 {
		t.Fatalf("got %v, after %d bytes", err, out.Len())
	}
	if next := refusal.Try.Request; next.Iterations >= r.Iterations || next.MaxTime != r.MaxTime {
		t.Errorf("it suggests %s", refusal.Try.Change())
	}
}

func TestAnAnalysisKeepsToItsTime(t *testing.T) {
	t.Parallel()
	a, err := New(model.New(512), Options{Tolerance: 1e-5, MaxTime: 100 * time.Millisecond})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := a.Steady(t.Context(), 1e-4); !errors.Is(err, ErrTooLong) {
		t.Errorf("a steady state gave %v", err)
	}
	if _, err := a.Curve(t.Context(), Constant(1e-4), 1000); !errors.Is(err, ErrTooLong) {
		t.Errorf("a curve gave %v", err)
	}
}
